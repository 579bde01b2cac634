"""Runs an already built OpenCL-CTS on the driver that OCL_ICD_VENDORS names, and tallies it.

Sub-tests that already have a result in the results folder do not run again.
"""

import argparse
import math
import os
import shlex
import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor, as_completed
from fnmatch import fnmatchcase
from pathlib import Path

from programs import LONG_PROGRAMS, PROGRAMS, SLOW_TESTS, Program
from results import Results, tally
from runner import Runner, list_tests


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="conformance", description=__doc__)
    parser.add_argument("suite", type=Path, help="the suite's build folder")
    parser.add_argument("results", type=Path, help="a folder for the results, and the logs of failures")
    parser.add_argument("select", nargs="*", default=["*"], metavar="PROGRAM[:TEST]", help="patterns: 'api:get_*'")
    parser.add_argument("--device", choices=["cpu", "gpu"], help="its type; without this, the platform's default")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)), help="processes side by side")
    parser.add_argument("--time-limit", type=float, default=600, metavar="SECONDS", help="for one sub-test")
    parser.add_argument("--deadline", type=float, default=math.inf, metavar="SECONDS", help="stop after this long")
    parser.add_argument("--rerun", choices=["failed", "all"], help="only the failures, or everything again")
    parser.add_argument("--arguments", type=shlex.split, default=[], help="more for each program, as in --arguments=-m")
    parser.add_argument("--tally", action="store_true", help="run nothing")
    options = parser.parse_intermixed_args()
    if options.jobs < 1:
        parser.error("--jobs must be at least 1")
    return options


def select_programs(selections: list[str]) -> dict[Program, list[str]]:
    """Gives each program that is selected its patterns of sub-tests."""
    selected: dict[Program, list[str]] = {program: [] for program in PROGRAMS}
    for selection in selections:
        program_pattern, _, test_pattern = selection.partition(":")
        matches = [program for program in PROGRAMS if fnmatchcase(program.name, program_pattern)]
        if not matches:
            names = " ".join(program.name for program in PROGRAMS)
            raise SystemExit(f"no program matches {program_pattern}. There are: {names}")
        for program in matches:
            selected[program].append(test_pattern or "*")
    return {program: patterns for program, patterns in selected.items() if patterns}


def matches_any(test: str, patterns: list[str] | tuple[str, ...]) -> bool:
    return any(fnmatchcase(test, pattern) for pattern in patterns)


def is_due(results: Results, program: Program, test: str, rerun: str | None) -> bool:
    result = results.get(program.name, test)
    if rerun == "failed":
        return result is not None and result.outcome == "failed"
    return (result is None or rerun == "all") and not matches_any(test, program.left_out)


def in_running_order(tests: dict[Program, list[str]]) -> list[tuple[Program, str]]:
    """The long programs come last and advance together, so that a deadline leaves a sample of each.

    Slow sub-tests come first, so that the run does not end with most cores idle.
    """
    progress = {
        (program, test): (program in LONG_PROGRAMS, not matches_any(test, SLOW_TESTS), index / len(names))
        for program, names in tests.items()
        for index, test in enumerate(names)
    }
    return sorted(progress, key=progress.__getitem__)


def run_all(runner: Runner, work: list[tuple[Program, str]], jobs: int) -> None:
    def stop(*_: object) -> None:
        runner.deadline = 0

    signal.signal(signal.SIGINT, stop)
    signal.signal(signal.SIGTERM, stop)
    with ThreadPoolExecutor(jobs) as pool, ThreadPoolExecutor(1) as queue:
        futures = [
            (queue if program.fills_memory and jobs > 1 else pool).submit(runner.run, program, test)
            for program, test in work
        ]
        for count, future in enumerate(as_completed(futures), 1):
            if result := future.result():
                line = f"[{count}/{len(work)}] {result.outcome} {result.program}:{result.test} {result.seconds:.1f} s"
                print(line, result.cause, file=sys.stderr)


def main() -> int:
    options = parse_arguments()
    if options.device:
        os.environ["CL_DEVICE_TYPE"] = options.device
    deadline = time.monotonic() + options.deadline
    suite = options.suite.resolve() / "test_conformance"
    tests = {
        program: [test for test in list_tests(suite, program) if matches_any(test, patterns)]
        for program, patterns in select_programs(options.select).items()
    }
    selected = in_running_order(tests)
    if not selected:
        raise SystemExit("no sub-test matches")

    results = Results(options.results.resolve())
    if not options.tally:
        work = [(program, test) for program, test in selected if is_due(results, program, test, options.rerun)]
        run_all(Runner(suite, results, options.time_limit, deadline, options.arguments), work, options.jobs)
    print(tally(results, {program.name: names for program, names in tests.items()}), end="")
    outcomes = [result.outcome for program, test in selected if (result := results.get(program.name, test))]
    return 1 if "failed" in outcomes else 0


if __name__ == "__main__":
    sys.exit(main())
