"""Lists a program's sub-tests, and runs one in a process of its own."""

import json
import os
import signal
import subprocess
import tempfile
import time
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from programs import Program
from results import Outcome, Result, Results

CASES_PER_PROCESS = 19


def list_tests(suite: Path, program: Program) -> list[str]:
    if program.numbered_cases:
        starts = range(0, program.numbered_cases, CASES_PER_PROCESS)
        return [f"{start}+{CASES_PER_PROCESS}" for start in starts]
    try:
        listing = subprocess.run([suite / program.path, "--list"], capture_output=True, text=True, check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        raise SystemExit(f"cannot list the sub-tests of {program.name}: {error}") from error
    return [test for test in listing.stdout.split() if any(fnmatchcase(test, pattern) for pattern in program.only)]


def judge(status: int, report_path: Path) -> tuple[Outcome, str]:
    """A pass needs both the exit status and the program's own report to say so."""
    if status < 0:
        return "failed", f"crashed: {signal.strsignal(-status)}"
    try:
        verdicts = set(json.loads(report_path.read_text(encoding="utf-8"))["results"].values())
    except (OSError, KeyError, ValueError):
        verdicts = set()
    if "fail" in verdicts:
        return "failed", "reported a failure"
    if status != 0 or not verdicts:
        return "failed", f"ended with status {status}" + ("" if verdicts else " and no report")
    return ("passed" if "pass" in verdicts else "skipped"), ""


def judge_output(status: int, log_path: Path) -> tuple[Outcome, str]:
    """For a program that writes no report."""
    if status != 0:
        return "failed", f"ended with status {status}"
    output = log_path.read_text(encoding="utf-8", errors="replace").rstrip()
    return ("passed" if output.endswith("PASSED 1 of 1 test suites.") else "skipped"), ""


@dataclass
class Runner:
    suite: Path
    results: Results
    time_limit: float
    deadline: float  # on time.monotonic's clock
    extra_arguments: list[str]

    def run(self, program: Program, test: str) -> Result | None:
        """Saves and returns the result, unless the deadline comes first. Only a failure keeps its log."""
        start = time.monotonic()
        if start >= self.deadline:
            return None
        arguments = [*self.extra_arguments, *program.arguments]
        log_path = self.results.log_path(program.name, test)
        log_path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory() as scratch:
            report_path = Path(scratch) / "report.json"
            selection = test.split("+") if program.numbered_cases else [test]
            words = [*selection, *arguments] if program.arguments_last else [*arguments, *selection]
            status = self._execute([str(self.suite / program.path), *words], log_path, report_path)
            if status is None and time.monotonic() >= self.deadline:
                return None
            outcome: Outcome = "failed"
            cause = f"took more than {self.time_limit:g} s"
            if status is not None:
                outcome, cause = judge(status, report_path) if program.writes_report else judge_output(status, log_path)
        if outcome != "failed":
            log_path.unlink()
        result = Result(program.name, test, outcome, cause, arguments, round(time.monotonic() - start, 2))
        self.results.add(result)
        return result

    def _execute(self, command: list[str], log_path: Path, report_path: Path) -> int | None:
        """Returns the exit status, or None if time ran out."""
        environment = {**os.environ, "CL_CONFORMANCE_RESULTS_FILENAME": str(report_path)}
        limit = time.monotonic() + self.time_limit
        with log_path.open("w", encoding="utf-8") as log:
            print(*command, file=log, flush=True)
            # Some programs read files from their own folder.
            process = subprocess.Popen(
                command,
                cwd=Path(command[0]).parent,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
        # An interrupt moves the deadline, so look at it again and again.
        while time.monotonic() < min(limit, self.deadline):
            try:
                return process.wait(timeout=0.2)
            except subprocess.TimeoutExpired:
                continue
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        return None
