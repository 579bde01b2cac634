"""Applies each fix that `clarion profile` advises, on the first device that programs find, and measures the gain."""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
HABITS = HERE / "habits"
CLARION = HERE.parent.parent / "bin" / "clarion"
LEAST_GAIN = 1.1


def output_of(*command: str | Path) -> str:
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{result.stderr}")
    return result.stdout


def seconds_of(name: str, form: str) -> float:
    return float(output_of(HABITS, name, form).split()[-1])


def is_advised(name: str, kind: str) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        report = output_of(CLARION, "profile", "--json", "-o", f"{folder}/run", "--", HABITS, name, "habit")
    return any(advice["kind"] == kind for advice in json.loads(report)["advice"])


def main() -> int:
    kinds = dict(line.split() for line in output_of(HABITS).splitlines())
    parser = argparse.ArgumentParser(prog="advice", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of {', '.join(kinds)}; all by default")
    names = parser.parse_args().names or list(kinds)
    if unknown := set(names) - set(kinds):
        parser.error(f"there is no fix called {unknown.pop()}")

    print("| Fix | Kind | Advised | Before, ms | After, ms | Gain |\n|---|---|---|---:|---:|---:|")
    wasted = []
    for name in names:
        before, after, advised = seconds_of(name, "habit"), seconds_of(name, "mended"), is_advised(name, kinds[name])
        cells = [name, kinds[name], "yes" if advised else "no", f"{before * 1e3:.2f}", f"{after * 1e3:.2f}"]
        print(f"| {' | '.join(cells)} | {before / after:.1f} |", flush=True)
        if advised and before / after < LEAST_GAIN:
            wasted.append(name)
    if wasted:
        print(f"\nAdvised, and gained under {LEAST_GAIN - 1:.0%}: {', '.join(wasted)}")
    return 1 if wasted else 0


sys.exit(main())
