"""Which of the suite's programs run, and with what arguments."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Program:
    name: str
    path: str  # under the built suite's test_conformance folder
    arguments: tuple[str, ...] = ()
    left_out: tuple[str, ...] = ()  # patterns of sub-tests, which count as not run
    only: tuple[str, ...] = ("*",)  # patterns of the sub-tests that the arguments are meant for
    numbered_cases: int = 0  # for a program with one sub-test, which takes a first case and a count
    arguments_last: bool = False  # after the sub-test's name
    fills_memory: bool = False  # no two such sub-tests run at once
    writes_report: bool = True  # otherwise the last line of its output is the verdict


def plain(name: str, *arguments: str, left_out: tuple[str, ...] = ()) -> Program:
    return Program(name, f"{name}/test_{name}", arguments, left_out)


def extension(name: str) -> Program:
    return Program(name, f"extensions/{name}/test_{name}")


def image_runs(name: str, path: str, *variations: str) -> list[Program]:
    """The program as it is, and then with each variation."""
    return [Program(name, f"images/{path}")] + [
        Program(f"{name}-{variation}", f"images/{path}", (variation,)) for variation in variations
    ]


def kernel_images(name: str, arguments: str, only: tuple[str, ...] = ("[123]D*",)) -> Program:
    path = "images/kernel_read_write/test_image_streams"
    return Program(f"image_kernel-{name}", path, tuple(arguments.split()), only=only)


def filtered_reads(name: str) -> list[Program]:
    """Every format on one type of image, then every type on chosen formats. Each takes every sampler."""
    read = f"read CL_FILTER_{name.upper()}"
    return [
        kernel_images(f"{name}-formats", f"{read} small_images", only=("1D",)),
        kernel_images(name, f"{read} CL_RGBA"),
        kernel_images(f"{name}-use_pitches", f"{read} use_pitches local_samplers CL_R CL_FLOAT"),
        kernel_images(f"{name}-depth", f"{read} CL_DEPTH CL_UNORM_INT16", only=("2D*",)),
        kernel_images(f"{name}-max_images", f"{read} max_images CL_RGBA CL_FLOAT no_offsets"),
    ]


MUTABLE_DISPATCH = "cl_khr_command_buffer_mutable_dispatch/test_cl_khr_mutable_dispatch"
C11_ATOMICS = "c11_atomics/test_c11_atomics"

# Without these, one sub-test compiles up to 4,000 kernels.
FEWER_ATOMIC_CASES = ("-noGlobalVariables", "-noGenericAddressSpace", "-internalIterations", "100")

# Each of these has a quick_ twin that does the same on fewer values.
LONG_INTEGER_TESTS = tuple(f"{sign}{size}_*" for sign in ("", "u") for size in ("char", "short", "int", "long"))

# The suite's quick list for a CPU, without its runs for extensions that Clarion lacks, and with the programs for
# conversions, vector layout and contexts of several devices.
SHORT_PROGRAMS = [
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
    extension("cl_ext_buffer_device_address"),
    extension("cl_ext_cxx_for_opencl"),
    extension("cl_khr_kernel_clock"),
    extension("cl_khr_command_buffer"),
    Program("cl_khr_mutable_dispatch", f"extensions/cl_khr_command_buffer/{MUTABLE_DISPATCH}"),
    kernel_images("extensions", "", only=("[!123]*",)),
]

LONG_PROGRAMS = [
    plain("select", "-w"),
    plain("half", "-m", "-w"),
    plain("integer_ops", "-m", left_out=LONG_INTEGER_TESTS),
    Program("c11_atomics", C11_ATOMICS, ("-t", "4", *FEWER_ATOMIC_CASES), arguments_last=True),
    Program("c11_atomics-whole", C11_ATOMICS, only=("atomic_init", "atomic_load", "atomic_store", "atomic_fetch_add")),
    Program("spir", "spir/test_spir", left_out=("conversions*",), writes_report=False),  # The suite lacks their data.
    plain("thread_dimensions", left_out=("full_*",)),
    Program("math_brute_force", "math_brute_force/test_bruteforce", ("-m", "-w", "-[256]")),
    Program("conversions", "conversions/test_conversions", ("-m", "-w"), numbered_cases=1045),
    Program("allocations-single", "allocations/test_allocations", ("single", "5"), fills_memory=True),
    Program("allocations-multiple", "allocations/test_allocations", ("multiple", "5"), fills_memory=True),
    *image_runs("image_info", "clGetInfo/test_cl_get_info"),
    *image_runs("image_methods", "kernel_image_methods/test_kernel_image_methods"),
    *image_runs(
        "image_read_write", "clReadWriteImage/test_cl_read_write_images", "use_pitches", "max_images", "test_mipmaps"
    ),
    *image_runs("image_fill", "clFillImage/test_cl_fill_images", "use_pitches", "max_images"),
    *image_runs("image_copy", "clCopyImage/test_cl_copy_images", "max_images", "test_mipmaps"),
    *image_runs("image_samplerless", "samplerlessReads/test_samplerless_reads", "use_pitches", "max_images"),
    *filtered_reads("nearest"),
    *filtered_reads("linear"),
    kernel_images("write", "write"),
    kernel_images("write-use_pitches", "write use_pitches"),
    kernel_images("write-max_images", "write max_images CL_RGBA"),
    kernel_images("mipmaps", "test_mipmaps CL_FILTER_NEAREST"),
    kernel_images("read_write", "read_write CL_RGBA"),
]

# Sub-tests of the short programs that take many times as long as the others.
SLOW_TESTS = ("async_*copy_*", "astype", "vload_*", "vstore_*", "vector_*", "progvar_prog_scope_*init", "imagedim_*")

PROGRAMS = SHORT_PROGRAMS + LONG_PROGRAMS
