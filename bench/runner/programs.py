"""Runs the outside programs of bench/programs, each once on every driver, with an empty cache."""

import json
import subprocess
import sys
import tempfile
from math import isclose
from pathlib import Path

from measures import Result, Results
from workers import HERE, Driver, Settings

PROGRAMS = {path.stem: path for path in sorted((HERE / "programs").glob("*_*.py"))}
NOT_INSTALLED = 77
LIMIT_SECONDS = 600
TOLERANCE = 1e-3  # Of the largest number in a result.


class NotInstalled(Exception):
    pass


def run_once(program: Path, driver: Driver, settings: Settings) -> tuple[Result, list[float]]:
    home = tempfile.mkdtemp(dir=settings.scratch)
    environment = driver.environment | {"HOME": home, "XDG_CACHE_HOME": home, "XDG_DATA_HOME": home}
    command = [sys.executable, "-B", str(program), "tiny" if settings.tiny else "full"]
    try:
        finished = subprocess.run(
            command, capture_output=True, errors="replace", env=environment, timeout=LIMIT_SECONDS, check=False
        )
    except subprocess.TimeoutExpired:
        return Result("failed", [], f"no result in {LIMIT_SECONDS} s"), []
    if finished.returncode == NOT_INSTALLED:
        raise NotInstalled(finished.stderr.strip())
    if finished.returncode:
        return Result("failed", [], finished.stderr.strip()[-500:] or f"exit status {finished.returncode}"), []
    reply = json.loads(finished.stdout.splitlines()[-1])
    return Result("unchecked", [reply["first"], reply["steady"]]), reply["result"]


def agree(one: list[float], other: list[float]) -> bool:
    allowed = TOLERANCE * max((abs(number) for number in one), default=0)
    return allowed > 0 and len(one) == len(other) and all(isclose(a, b, abs_tol=allowed) for a, b in zip(one, other))


def measure_program(name: str, drivers: list[Driver], settings: Settings) -> Results:
    runs = {driver.name: run_once(PROGRAMS[name], driver, settings) for driver in drivers}
    outputs = {driver: output for driver, (result, output) in runs.items() if result.counts}
    agreed = {one for one in outputs for other in outputs if one != other and agree(outputs[one], outputs[other])}
    for driver in outputs if len(outputs) > 1 else []:
        runs[driver][0].status = "right" if driver in agreed else "wrong" if agreed else "disputed"
    return {driver: result for driver, (result, _) in runs.items()}
