"""A set of kernels, and what their files say of them."""

import sys
from dataclasses import dataclass

from workers import HERE, Driver, Settings, Worker

SETS = {name: HERE / "kernels" / name for name in ("main", "tuning", "held_out")}


@dataclass(frozen=True)
class Kernel:
    family: str
    name: str
    work: dict[str, float]  # Operations for float and double, and bytes for memory, where they are counted.


def read_kernels(driver: Driver, settings: Settings) -> list[Kernel]:
    """By family, and then by name."""
    worker = Worker(driver, settings)
    kernels = []
    for path in sorted(settings.folder.glob("*.cl")):
        if not (path.stem.isascii() and path.stem.isidentifier()):
            sys.exit(f"bench: {path} is not named after a kernel")
        family, *counts = (worker.ask(f"describe {path.stem}") or sys.exit(f"bench: {worker.failure}")).split()
        work = dict(zip(("float", "double", "memory"), map(float, counts)))
        kernels.append(Kernel(family, path.stem, {kind: count for kind, count in work.items() if count}))
    worker.close()
    return sorted(kernels, key=lambda kernel: kernel.family)
