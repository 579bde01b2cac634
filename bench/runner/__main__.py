"""Times this build of Clarion beside other OpenCL drivers, and checks their results against each other."""

import argparse
import json
import sys
import tempfile
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path

from chart import draw_chart
from kernels import SETS, Kernel, read_kernels
from measures import Contest, measure_cores, measure_memory, measure_threads
from peaks import Peaks
from programs import PROGRAMS, NotInstalled, measure_program
from report import Report
from workers import HERE, Driver, Settings, Worker, from_icd_file, register

INSTALLED = Path("/etc/OpenCL/vendors")
MEASURES = {"memory": measure_memory, "cores": measure_cores, "threads": measure_threads}


def named_path(argument: str) -> tuple[str, Path]:
    name, _, path = argument.partition("=")
    if not name or not path or not Path(path).expanduser().exists():
        raise argparse.ArgumentTypeError(f"{argument} is not NAME=PATH with a folder or .icd file that exists")
    return name, Path(path).expanduser().resolve()


def set_name(argument: str) -> str:
    if argument not in SETS and not any(Path(argument).glob("*.cl")):
        raise argparse.ArgumentTypeError(f"{argument} is not {', '.join(SETS)}, or a folder with .cl files")
    return argument


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    add = parser.add_argument
    add("drivers", nargs="*", type=named_path, metavar="NAME=PATH", help="vendors folders or .icd files")
    add("--device", choices=["cpu", "gpu"], default="cpu", help="its type; a GPU gets larger sizes")
    add("--set", type=set_name, default="main", help=f"the kernels: {', '.join(SETS)}, or a folder of your own")
    add("--only", action="append", metavar="PATTERN", help="a kernel, a family, a program or a measure")
    add("--rounds", type=int, default=3, help="the turns that each driver gets")
    add("--tiny", action="store_true", help="sizes that only test for right results")
    add("--json", action="store_true", help="print JSON, and the tables on standard error")
    add("--svg", type=Path, metavar="FILE", help="write a chart of the kernels' ratios")
    arguments = parser.parse_intermixed_args()
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    if len(dict(arguments.drivers)) < len(arguments.drivers):
        parser.error("two drivers have the same name")
    return arguments


def find_drivers(named: dict[str, Path], settings: Settings) -> dict[Driver, str]:
    """Each driver that has a device, with that device. This build comes first, unless another is named clarion."""
    paths = named or {path.stem: path for path in sorted(INSTALLED.glob("*.icd")) if path.stem != "clarion"}
    drivers = {"clarion": register("clarion", str(HERE.parent / "lib/libclarion.so"), settings.scratch)}
    for name, path in paths.items():
        drivers[name] = Driver(name, path) if path.is_dir() else from_icd_file(name, path, settings.scratch)
    devices = {}
    for driver in drivers.values():
        worker = Worker(driver, settings)
        if device := worker.ask("device"):
            devices[driver] = device
        elif named or driver.name == "clarion":
            sys.exit(f"bench: {driver.name}: {worker.failure or f'it has no {settings.device} device'}")
        worker.close()
    return devices


def select(patterns: list[str], driver: Driver, settings: Settings) -> tuple[list[Kernel], list[str]]:
    """The kernels, and the other measures."""
    kernels = read_kernels(driver, settings)
    measures = [name for name in MEASURES if name != "cores" or settings.device == "cpu"]
    choices: list[tuple[Kernel | str, list[str]]] = [(each, ["kernels", each.family, each.name]) for each in kernels]
    choices += [(name, [name]) for name in measures]
    if patterns != ["*"] and settings.device == "cpu":  # They take minutes, so they run only when they are named.
        measures += PROGRAMS
        choices += [(name, ["programs", name]) for name in PROGRAMS]
    for pattern in patterns:
        if not any(fnmatchcase(name, pattern) for _, names in choices for name in names):
            sys.exit(f"bench: --only {pattern} matches none of: {', '.join(names[-1] for _, names in choices)}")
    chosen = [choice for choice, names in choices if any(fnmatchcase(n, p) for n in names for p in patterns)]
    return [kernel for kernel in kernels if kernel in chosen], [name for name in measures if name in chosen]


def run(arguments: argparse.Namespace, settings: Settings) -> Report:
    def show(text: str) -> None:
        print(text, file=sys.stderr if arguments.json else sys.stdout, flush=True)

    devices = find_drivers(dict(arguments.drivers), settings)
    drivers = list(devices)
    kernels, parts = select(arguments.only or ["*"], drivers[0], settings)
    if arguments.svg and (len(drivers) < 2 or not kernels):
        sys.exit("bench: a chart needs a second driver, and at least one kernel")
    report = Report(settings.device, settings.tiny, arguments.set, {each.name: devices[each] for each in drivers})
    show("\n".join(f"{name}: {device}" for name, device in report.devices.items()))
    if kernels:
        show(report.kernel_heading())
        contest, peaks = Contest(drivers, settings), Peaks(drivers, settings)
        for kernel in kernels:
            report.kernels[kernel.name] = contest.run(kernel.name)
            if limit := peaks.limit(kernel):
                report.limits[kernel.name] = limit
            show(report.kernel_line(kernel.name))
        contest.close()
        peaks.close()
        show(report.mean_line())
        for kind, peak in peaks.arithmetic.items():
            show(f"Peak for {kind}: {f'{peak / 1e9:.1f} GFLOP/s' if peak else 'no driver could measure it'}")
    for part in parts:
        try:
            measure = MEASURES.get(part, partial(measure_program, part))
            report.parts[part] = measure(drivers, settings)
            show(report.part_lines(part))
        except NotInstalled as reason:
            show(f"\n{part} is left out: {reason}")
    for name, driver, result in report.faults():
        show(f"{name} on {driver}: {result.failure or result.status}")
    return report


def main() -> int:
    arguments = parse_arguments()
    folder = SETS.get(arguments.set, Path(arguments.set).resolve())
    with tempfile.TemporaryDirectory(prefix="clarion-bench-") as scratch:
        report = run(arguments, Settings(arguments.device, arguments.tiny, arguments.rounds, folder, Path(scratch)))
    if arguments.json:
        print(json.dumps(report.as_json(), indent=2))
    if arguments.svg:
        arguments.svg.write_text(draw_chart(report), "utf-8")
    return any(driver == report.contender for _, driver, _ in report.faults())


if __name__ == "__main__":
    try:
        sys.exit(int(main()))
    except OSError as error:
        sys.exit(f"bench: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
