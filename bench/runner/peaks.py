"""The machine's peaks: the best rates that any of the drivers reaches with a right result."""

import json
import subprocess
from dataclasses import dataclass, replace

from kernels import Kernel
from measures import Contest
from workers import HERE, Driver, Settings

STREAMS = ("stream_copy", "stream_sum")
STREAM_STEP = 8192  # The bytes that a work-group of stream_copy touches.
LONGEST_STREAM = 2**29  # Past the caches, more bytes do not change the rate.
STREAM_TURN_SECONDS = 0.02


@dataclass(frozen=True)
class Limit:
    """What bounds a kernel: float, double or memory. The work is in operations or bytes."""

    kind: str
    work: float
    peak_per_second: float

    @property
    def seconds(self) -> float:
        return self.work / self.peak_per_second


class Peaks:
    """Each is measured when a kernel first needs it, and is 0 if no driver can."""

    def __init__(self, drivers: list[Driver], settings: Settings) -> None:
        self.drivers, self.settings = drivers, settings
        self.streams = Contest(drivers, replace(settings, folder=HERE / "kernels/streams"), STREAM_TURN_SECONDS)
        self.arithmetic: dict[str, float] = {}
        self.memory: dict[int, float] = {}

    def limit(self, kernel: Kernel) -> Limit | None:
        limits = [Limit(kind, work, self.peak(kind, work)) for kind, work in kernel.work.items()]
        if not limits or not all(limit.peak_per_second for limit in limits):
            return None
        return max(limits, key=lambda limit: limit.seconds)

    def peak(self, kind: str, work: float) -> float:
        if kind != "memory":
            if kind not in self.arithmetic:
                self.arithmetic[kind] = max(self.operation_rate(driver, kind) for driver in self.drivers)
            return self.arithmetic[kind]
        size = max(1, round(min(work, LONGEST_STREAM) / STREAM_STEP)) * STREAM_STEP
        if size not in self.memory:
            results = [result for stream in STREAMS for result in self.streams.run(stream, size).values()]
            self.memory[size] = max((size / result.values[0] for result in results if result.counts), default=0)
        return self.memory[size]

    def operation_rate(self, driver: Driver, kind: str) -> float:
        command = [str(HERE.parent / "bin/clarion"), "bench", "--json", "--device", self.settings.device]
        command += ["--only", f"arithmetic.{kind}", *(["--quick"] if self.settings.tiny else [])]
        printed = subprocess.run(command, env=driver.environment, capture_output=True, check=False).stdout
        results = [device["results"][0] for device in json.loads(printed or "{}").get("devices", [])]
        return max((float(result["max"]) * 1e9 for result in results if result["status"] == "ok"), default=0)

    def close(self) -> None:
        self.streams.close()
