"""The results as text and as JSON."""

import os
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from statistics import geometric_mean

from measures import HOST_THREADS, Result, Results
from peaks import Limit
from programs import PROGRAMS

NAME_WIDTH = 22


@dataclass(frozen=True)
class Part:
    """A measure other than the kernels: its JSON fields, and its rows as functions of the values."""

    title: str
    fields: list[str]
    rows: dict[str, Callable[[list[float]], float]]


PARTS = {
    "memory": Part("A small program, warm", ["peak_bytes"], {"peak memory, MiB": lambda v: v[0] / 2**20}),
    "cores": Part(
        f"Arithmetic on 1 core and on {len(os.sched_getaffinity(0))}",
        ["one_core_seconds", "all_cores_seconds"],
        {"one core, ms": lambda v: v[0] * 1e3, "all, ms": lambda v: v[1] * 1e3, "speed-up": lambda v: v[0] / v[1]},
    ),
    "threads": Part(
        f"One load from 1 host thread and from {HOST_THREADS}",
        ["one_thread_seconds", "many_threads_seconds"],
        {"one thread, ms": lambda v: v[0] * 1e3, "many, ms": lambda v: v[1] * 1e3, "many / one": lambda v: v[1] / v[0]},
    ),
} | {
    name: Part(name, ["first_seconds", "seconds"], {"first, s": lambda v: v[0], "steady, ms": lambda v: v[1] * 1e3})
    for name in PROGRAMS
}


@dataclass
class Report:
    device_type: str
    tiny: bool
    set_name: str
    devices: dict[str, str]  # By driver, with the contender first.
    kernels: dict[str, Results] = field(default_factory=dict)
    limits: dict[str, Limit] = field(default_factory=dict)  # By kernel, where its work is counted.
    parts: dict[str, Results] = field(default_factory=dict)

    @property
    def contender(self) -> str:
        return next(iter(self.devices))

    @property
    def peers(self) -> list[str]:
        return list(self.devices)[1:]

    def ratio(self, kernel: str, peer: str) -> float | None:
        """How many times as fast as the peer the contender is."""
        ours, theirs = self.kernels[kernel][self.contender], self.kernels[kernel][peer]
        return theirs.values[0] / ours.values[0] if ours.counts and theirs.counts else None

    def share(self, kernel: str, driver: str) -> float | None:
        """Of the peak that bounds the kernel."""
        limit, result = self.limits.get(kernel), self.kernels[kernel][driver]
        return limit.seconds / result.values[0] if limit and result.counts else None

    def mean(self, peer: str) -> float | None:
        ratios = [ratio for kernel in self.kernels if (ratio := self.ratio(kernel, peer))]
        return geometric_mean(ratios) if ratios else None

    def faults(self) -> list[tuple[str, str, Result]]:
        measures = (self.kernels | self.parts).items()
        return [(name, driver, result) for name, row in measures for driver, result in row.items() if not result.counts]

    def line(self, name: str, cells: list[str]) -> str:
        width = max(10, 5 + max(map(len, self.devices)))
        return name.ljust(NAME_WIDTH) + "".join(cell.rjust(width) for cell in cells)

    def kernel_heading(self) -> str:
        cells = [*self.devices, *(f"vs {peer}" for peer in self.peers)]
        return "\n" + self.line("Kernel, ms", cells) + "   Share of peak, by driver"

    def kernel_line(self, kernel: str) -> str:
        times = [cell(result, lambda v: v[0] * 1e3, 3) for result in self.kernels[kernel].values()]
        line = self.line(kernel, times + [ratio_cell(self.ratio(kernel, peer)) for peer in self.peers])
        if kernel not in self.limits:
            return line
        shares = [f"{share:.0%}" if (share := self.share(kernel, driver)) else "-" for driver in self.devices]
        return f"{line}   {self.limits[kernel].kind:6}" + "".join(share.rjust(5) for share in shares)

    def mean_line(self) -> str:
        if not self.peers:
            return "With one driver, these outputs are not checked."
        return self.line("geometric mean", [""] * len(self.devices) + [ratio_cell(self.mean(p)) for p in self.peers])

    def part_lines(self, name: str) -> str:
        part, results = PARTS[name], self.parts[name]
        rows = [self.line(row, [cell(result, part.rows[row], 2) for result in results.values()]) for row in part.rows]
        return "\n".join(["", part.title, self.line("", list(results)), *rows])

    def as_json(self) -> dict[str, object]:
        return {
            "format": "clarion-benchmark",
            "version": 1,
            "device_type": self.device_type,
            "tiny": self.tiny,
            "set": self.set_name,
            "core_count": len(os.sched_getaffinity(0)),
            "drivers": self.devices,
            "kernels": {kernel: results_as_json(results, ["seconds"]) for kernel, results in self.kernels.items()},
            "limits": {
                kernel: asdict(limit) | {"shares": {driver: self.share(kernel, driver) for driver in self.devices}}
                for kernel, limit in self.limits.items()
            },
            "geometric_means": {peer: self.mean(peer) for peer in self.peers},
        } | {name: results_as_json(results, PARTS[name].fields) for name, results in self.parts.items()}


def cell(result: Result, figure: Callable[[list[float]], float], places: int) -> str:
    return f"{figure(result.values):.{places}f}" if result.counts else result.status


def ratio_cell(ratio: float | None) -> str:
    return f"{ratio:.2f}x" if ratio else "-"


def results_as_json(results: Results, fields: list[str]) -> dict[str, object]:
    return {
        driver: {"status": result.status, "failure": result.failure} | dict(zip(fields, result.values))
        for driver, result in results.items()
    }
