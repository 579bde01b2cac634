"""The measurements. Each gives a result for every driver, by name."""

import os
import time
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

from workers import Driver, Settings, Worker

TURN_SECONDS = 0.1
REST_SECONDS = 0.02  # Lets the previous driver's threads stop spinning.
ITEMS_FOR_A_CORE = 32768
HOST_THREADS = 8
SHARED_LAUNCHES = 128


@dataclass
class Result:
    """The status is right, wrong, disputed, unchecked or failed. The values are seconds or bytes."""

    status: str
    values: list[float]
    failure: str | None = None

    @property
    def counts(self) -> bool:
        return self.status in ("right", "unchecked")


Results = dict[str, Result]


def race(workers: list[Worker], commands: list[str], settings: Settings, seconds: float) -> list[float]:
    """Prepares the workers side by side, then times them by turns, and gives each one's best."""
    for worker, command in zip(workers, commands):
        worker.send(command)
    for worker in workers:
        worker.receive()
    best = [float("inf")] * len(workers)
    for round_number in range(settings.rounds):
        for turn in range(len(workers)):
            index = (round_number + turn) % len(workers)
            if not settings.tiny:
                time.sleep(REST_SECONDS)
            if reply := workers[index].ask(f"time {0 if settings.tiny else seconds}"):
                best[index] = min(best[index], float(reply))
    return best


def judge(kernel: str, finished: list[int], referee: Worker) -> dict[int, str]:
    """An output is right if another driver's agrees with it, and wrong if only the others agree."""
    agreed: set[int] = set()
    for pair in combinations(finished, 2):
        if not agreed.issuperset(pair) and referee.ask(f"compare {kernel} {pair[0]} {pair[1]}") == "1":
            agreed.update(pair)
    otherwise = "wrong" if agreed else "disputed" if len(finished) > 1 else "unchecked"
    return {index: "right" if index in agreed else otherwise for index in finished}


class Contest:
    """Runs kernels of one folder on every driver. A worker starts when first needed, and again after a failure."""

    def __init__(self, drivers: list[Driver], settings: Settings, turn_seconds: float = TURN_SECONDS) -> None:
        self.drivers, self.settings, self.turn_seconds = drivers, settings, turn_seconds
        self.workers: dict[int, Worker] = {}

    def run(self, kernel: str, first_size: int = 0) -> Results:
        for index, driver in enumerate([*self.drivers, self.drivers[0]]):
            if index not in self.workers or self.workers[index].failure:
                self.workers[index] = Worker(driver, self.settings)
        *workers, referee = self.workers.values()
        commands = [f"kernel {kernel} {index} {first_size}" for index in range(len(workers))]
        times = race(workers, commands, self.settings, self.turn_seconds)
        finished = [index for index, worker in enumerate(workers) if worker.ask("save") is not None]
        statuses = judge(kernel, finished, referee)
        results: Results = {}
        for index, worker in enumerate(workers):
            (self.settings.scratch / str(index)).unlink(missing_ok=True)
            values = [] if worker.failure else [times[index]]
            results[worker.driver.name] = Result(statuses.get(index, "failed"), values, worker.failure)
        return results

    def close(self) -> None:
        for worker in self.workers.values():
            worker.close()


def conclude_load(workers: list[Worker], values: list[float]) -> Result:
    verdicts = [worker.ask("check") for worker in workers]
    for worker in workers:
        worker.close()
    if failure := next((worker.failure for worker in workers if worker.failure), None):
        return Result("failed", [], failure)
    return Result("wrong" if "0" in verdicts else "right", values)


def measure_memory(drivers: list[Driver], settings: Settings) -> Results:
    """The first of two runs fills the driver's cache."""
    results: Results = {}
    for driver in drivers * 2:
        worker = Worker(driver, settings)
        worker.ask("load 1024 1 1")
        results[driver.name] = conclude_load([worker], [int(worker.ask("peak") or 0)])
    return results


def race_pairs(entries: list[tuple[Worker, str]], settings: Settings) -> Results:
    """Each driver has two entries in a row."""
    workers = [worker for worker, _ in entries]
    times = race(workers, [command for _, command in entries], settings, TURN_SECONDS)
    pairs = [slice(first, first + 2) for first in range(0, len(entries), 2)]
    return {workers[pair.start].driver.name: conclude_load(workers[pair], times[pair]) for pair in pairs}


def load_items(settings: Settings) -> int:
    return 1024 if settings.tiny else ITEMS_FOR_A_CORE * len(os.sched_getaffinity(0))


def measure_cores(drivers: list[Driver], settings: Settings) -> Results:
    cores = os.sched_getaffinity(0)
    openmp = Driver("OpenMP", Path(os.devnull))
    entries = [
        (Worker(driver, settings, mask), f"load {load_items(settings)} 1 {0 if driver is openmp else 1}")
        for driver in [*drivers, openmp]
        for mask in ({min(cores)}, cores)
    ]
    return race_pairs(entries, settings)


def measure_threads(drivers: list[Driver], settings: Settings) -> Results:
    entries = [
        (Worker(driver, settings), f"load {load_items(settings) // 32} {SHARED_LAUNCHES} {threads}")
        for driver in drivers
        for threads in (1, HOST_THREADS)
    ]
    return race_pairs(entries, settings)
