"""Which of the suite's programs run, and with what arguments."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Program:
    name: str
    path: str  # under the built suite's test_conformance folder
    arguments: tuple[str, ...] = ()
    left_out: tuple[str, ...] = ()  # patterns of sub-tests, which count as not run
    numbered_cases: int = 0  # for a program with one sub-test, which takes a first case and a count
    fills_memory: bool = False  # no two such sub-tests run at once


def plain(name: str, *arguments: str, left_out: tuple[str, ...] = ()) -> Program:
    return Program(name, f"{name}/test_{name}", arguments, left_out)


def image_runs(name: str, path: str, variations: list[str], *arguments: str) -> list[Program]:
    """The program as it is, and then with each variation."""
    return [Program(name, f"images/{path}", arguments)] + [
        Program(f"{name}-{variation}", f"images/{path}", (variation, *arguments)) for variation in variations
    ]


PITCHES_AND_SIZES = ["use_pitches", "max_images"]

# Each of these has a quick_ twin that does the same on fewer values.
LONG_INTEGER_TESTS = tuple(f"{sign}{size}_*" for sign in ("", "u") for size in ("char", "short", "int", "long"))

# The suite's quick list for a CPU, without its runs for extensions that Clarion lacks, and with the programs for
# conversions, vector layout and contexts of several devices. The longest come last, where a deadline cuts them off.
PROGRAMS = [
    plain("computeinfo"),
    plain("api"),
    plain("basic"),
    plain("compiler"),
    plain("buffers"),
    plain("events"),
    plain("profiling"),
    plain("printf"),
    plain("mem_host_flags"),
    plain("device_partition"),
    plain("device_timer"),
    Program("multiple_device_context", "multiple_device_context/test_multiples"),
    Program("svm", "SVM/test_svm"),
    plain("pipes"),
    plain("device_execution"),
    plain("generic_address_space"),
    plain("spirv_new"),
    plain("atomics"),
    plain("workgroups"),
    plain("non_uniform_work_group", "ignored"),  # It takes its first argument for its own name.
    plain("subgroups"),
    plain("vectors"),
    plain("commonfns"),
    plain("geometrics"),
    plain("relationals"),
    plain("contractions"),
    plain("select", "-w"),
    plain("half", "-w"),
    plain("integer_ops", "-w", left_out=LONG_INTEGER_TESTS),
    plain("c11_atomics"),
    plain("thread_dimensions", left_out=("full_*",)),
    Program("allocations-single", "allocations/test_allocations", ("single", "5"), fills_memory=True),
    Program("allocations-multiple", "allocations/test_allocations", ("multiple", "5"), fills_memory=True),
    *image_runs("image_info", "clGetInfo/test_cl_get_info", []),
    *image_runs("image_methods", "kernel_image_methods/test_kernel_image_methods", []),
    *image_runs("image_read_write", "clReadWriteImage/test_cl_read_write_images", PITCHES_AND_SIZES),
    *image_runs("image_fill", "clFillImage/test_cl_fill_images", PITCHES_AND_SIZES),
    *image_runs("image_copy", "clCopyImage/test_cl_copy_images", ["max_images"]),
    *image_runs("image_samplerless", "samplerlessReads/test_samplerless_reads", PITCHES_AND_SIZES),
    Program("math_brute_force", "math_brute_force/test_bruteforce", ("-w",)),
    Program("conversions", "conversions/test_conversions", ("-w",), numbered_cases=1045),
    *image_runs("image_nearest", "kernel_read_write/test_image_streams", PITCHES_AND_SIZES, "CL_FILTER_NEAREST"),
    *image_runs("image_linear", "kernel_read_write/test_image_streams", PITCHES_AND_SIZES, "CL_FILTER_LINEAR"),
]
