"""The outcomes so far, saved as each one arrives, and their tally."""

import json
import threading
from collections import Counter
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

FORMAT_VERSION = 1

Outcome = Literal["passed", "failed", "skipped"]


@dataclass(frozen=True)
class Result:
    program: str
    test: str
    outcome: Outcome
    cause: str  # of a failure
    arguments: list[str]
    seconds: float


class Results:
    """A file with a line of JSON for each run. The latest line about a sub-test counts."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._path = folder / "results.jsonl"
        self._lock = threading.Lock()
        self._latest: dict[tuple[str, str], Result] = {}
        folder.mkdir(parents=True, exist_ok=True)
        lines = self._path.read_text(encoding="utf-8-sig").splitlines() if self._path.exists() else []
        for number, line in enumerate(lines, 1):
            try:
                fields = json.loads(line)
                if fields.pop("version") != FORMAT_VERSION:
                    raise ValueError("it has another version")
                result = Result(**fields)
            except (AttributeError, KeyError, TypeError, ValueError) as error:
                raise SystemExit(f"{self._path}:{number}: cannot read this result: {error}") from error
            self._latest[result.program, result.test] = result

    def get(self, program: str, test: str) -> Result | None:
        return self._latest.get((program, test))

    def add(self, result: Result) -> None:
        with self._lock, self._path.open("a", encoding="utf-8") as file:
            file.write(json.dumps({"version": FORMAT_VERSION, **asdict(result)}) + "\n")
            self._latest[result.program, result.test] = result

    def log_path(self, program: str, test: str) -> Path:
        return self.folder / "logs" / program / f"{test}.log"


def table_row(*cells: object) -> str:
    return "| " + " | ".join(str(cell).replace("|", "\\|") for cell in cells) + " |"


def tally(results: Results, tests_by_program: dict[str, list[str]]) -> str:
    """A Markdown table with a row for each program, and a list of the failures."""
    columns = ["passed", "failed", "skipped", "not run"]
    lines = [table_row("Program", "Arguments", *(column.capitalize() for column in columns), "Seconds")]
    lines.append(table_row("---", "---", *["---:"] * (len(columns) + 1)))
    total: Counter[str] = Counter()
    failures = []
    for program, tests in tests_by_program.items():
        found = [result for test in tests if (result := results.get(program, test))]
        counts: Counter[str] = Counter(result.outcome for result in found)
        counts["not run"] = len(tests) - len(found)
        counts["seconds"] = round(sum(result.seconds for result in found))
        total.update(counts)
        arguments = ", ".join(sorted({f"`{' '.join(result.arguments)}`" for result in found if result.arguments}))
        lines.append(table_row(program, arguments, *(counts[column] for column in columns), counts["seconds"]))
        failures += [f"- {program} `{result.test}`: {result.cause}" for result in found if result.outcome == "failed"]
    lines.append(table_row("**Total**", "", *(total[column] for column in columns), total["seconds"]))
    return "\n".join(lines + (["", "Failed:", "", *failures] if failures else [])) + "\n"
