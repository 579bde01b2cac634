/* Each test makes a healthy system root, breaks one thing, and looks at the finding. */
#include "cli/support/command.h"

#include <elf.h>
#include <sys/stat.h>
#include <unistd.h>

#define ICD "root/etc/OpenCL/vendors/board.icd"
#define GPU "root/sys/bus/pci/devices/0000:01:00.0"

static void copy_file(const char *from, const char *name)
{
    size_t size;
    const char *bytes = read_bytes(from, &size);
    write_bytes(name, bytes, size);
}

static void make_healthy_root(void)
{
    ASSERT_EXIT(RUN("rm", "-rf", "root"), 0);
    write_text("root/etc/os-release", "NAME=Mint\nID=linuxmint\nID_LIKE=\"ubuntu debian\"\n");
    write_text("root/usr/include/CL/cl.h", "");
    write_text(ICD, "libboard.so\n");
    /* Only the driver is loaded, so any library of this architecture will do for the others. */
    copy_file(DRIVERS "/libembedded.so", "root/usr/lib/libboard.so");
    copy_file(DRIVERS "/libembedded.so", "root/usr/lib/libOpenCL.so.1");
    copy_file(DRIVERS "/libembedded.so", "root/usr/lib/libOpenCL.so");
}

static struct outcome examine_with(const char *variable)
{
    return RUN("OCL_ICD_VENDORS=", variable, COMMAND_PATH, "doctor", "--json", "--root", "root");
}

/* Returns the finding's message, details and fixes as one text. */
static const char *finding_in(struct outcome outcome, const char *check, const char *level)
{
    json_t *finding = NULL, *findings = at(outcome.json, "findings"), *entry;
    size_t i;
    json_array_foreach (findings, i, entry) {
        if (strcmp(TEXT_AT(entry, "check"), check) == 0 && strcmp(TEXT_AT(entry, "level"), level) == 0)
            finding = entry;
    }
    if (!finding)
        FAIL("no %s from the check %s in\n%s", level, check, outcome.out);
    ASSERT_EXIT(outcome, NUMBER_AT(outcome.json, "faults") > 0);
    const char *details = json_string_value(json_object_get(finding, "details"));
    const char *text = formatted("%s\n%s", TEXT_AT(finding, "message"), details ? details : "");
    assert_true(strcmp(level, "ok") == 0 || json_array_size(at(finding, "fixes")) > 0);
    json_array_foreach (at(finding, "fixes"), i, entry)
        text = formatted("%s\n%s", text, json_string_value(entry));
    return text;
}

static const char *fault(const char *check)
{
    return finding_in(examine_with("LD_LIBRARY_PATH="), check, "fault");
}

static const char *warning(const char *check)
{
    return finding_in(examine_with("LD_LIBRARY_PATH="), check, "warning");
}

HOST_TEST(a_healthy_system_has_no_fault_and_is_left_unchanged)
{
    make_healthy_root();
    const char *before = RUN("ls", "-lR", "--full-time", "root").out;
    struct outcome outcome = examine_with("LD_LIBRARY_PATH=");
    ASSERT_EXIT(outcome, 0);
    ASSERT_CONTAINS(outcome.out, "A kernel runs on device 1: Clarion");
    assert_string_equal(RUN("ls", "-lR", "--full-time", "root").out, before);
}

HOST_TEST(pocl_runs_a_kernel)
{
    ASSERT_CONTAINS(CLARION_WITH(POCL_ICD, "doctor").out,
                    "ok       A kernel runs on device 0: Portable Computing Language");
}

HOST_TEST(loader_and_development_files)
{
    make_healthy_root();
    unlink(scratch("root/usr/lib/libOpenCL.so"));
    unlink(scratch("root/usr/include/CL/cl.h"));
    ASSERT_CONTAINS(warning("no-link"), "cc program.c -l:libOpenCL.so.1");
    ASSERT_CONTAINS(warning("no-headers"), "apt install ocl-icd-opencl-dev");
    unlink(scratch("root/usr/lib/libOpenCL.so.1"));
    ASSERT_CONTAINS(fault("no-loader"), "apt install ocl-icd-libopencl1");
    write_text("root/etc/os-release", "ID=fedora\n");
    ASSERT_CONTAINS(fault("no-loader"), "dnf install OpenCL-ICD-Loader");
    write_text("root/etc/os-release", "ID=rocky\nID_LIKE=\"rhel centos fedora\"\n");
    ASSERT_CONTAINS(fault("no-loader"), "dnf install ocl-icd");
    write_text("root/etc/os-release", "ID=homemade\n");
    ASSERT_CONTAINS(fault("no-loader"), "install the ICD loader");
}

HOST_TEST(icd_files)
{
    make_healthy_root();
    write_text(ICD, "libboard.so\r\n");
    ASSERT_CONTAINS(fault("icd-malformed"), "CRLF");
    write_text(ICD, "\xef\xbb\xbflibboard.so\n");
    ASSERT_CONTAINS(fault("icd-malformed"), "echo libboard.so | ");
    write_text(ICD, "\n");
    ASSERT_CONTAINS(fault("icd-empty"), formatted("rm '%s'", scratch(ICD)));
    write_text(ICD, "/opt/old/libboard.so\n");
    ASSERT_CONTAINS(fault("library-missing"), "echo /usr/lib/libboard.so | ");
    unlink(scratch(ICD));
    ASSERT_CONTAINS(fault("no-icd-files"), "clarion run -- PROGRAM");
}

HOST_TEST(libraries_that_do_not_load)
{
    make_healthy_root();
    Elf32_Ehdr header = {.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS32}, .e_machine = EM_386};
    write_bytes("root/usr/lib/libboard.so", &header, sizeof header);
    ASSERT_CONTAINS(fault("library-architecture"), "is for 32-bit x86");
    write_text("root/usr/lib/libboard.so", "");
    ASSERT_CONTAINS(fault("library-damaged"), "not a shared library");
    copy_file(DRIVERS "/runtime1/libruntime.so", "root/usr/lib/libboard.so");
    ASSERT_CONTAINS(fault("driver-unusable"), "is not an OpenCL driver");

    copy_file(DRIVERS "/libdependent.so", "root/usr/lib/libboard.so");
    ASSERT_CONTAINS(fault("dependency-missing"), "install the package that provides libruntime.so");
    ASSERT_CONTAINS(finding_in(examine_with("LD_LIBRARY_PATH=" DRIVERS "/runtime1"), "dependency-too-old", "fault"),
                    "needs RUNTIME_2, and " DRIVERS "/runtime1/libruntime.so is too old");
    ASSERT_EXIT(examine_with("LD_LIBRARY_PATH=" DRIVERS "/runtime2"), 0);
}

HOST_TEST(drivers_that_misbehave)
{
    make_healthy_root();
    copy_file(DRIVERS "/libcrashing.so", "root/usr/lib/libboard.so");
    ASSERT_CONTAINS(fault("driver-crashed"), "board: probing the bus");
    copy_file(DRIVERS "/librefusing.so", "root/usr/lib/libboard.so");
    ASSERT_CONTAINS(fault("driver-refuses"), "CL_INVALID_VALUE (-30)");
    copy_file(DRIVERS "/libstuck.so", "root/usr/lib/libboard.so");
    struct outcome outcome = CLARION_WITH("", "doctor", "--json", "--root", "root", "--timeout", "2");
    ASSERT_CONTAINS(finding_in(outcome, "kernel", "fault"), "the driver gave no answer in 2 s");
}

HOST_TEST(a_container_with_a_library_and_no_icd_file)
{
    make_healthy_root();
    write_text("root/.dockerenv", "");
    write_text("root/etc/ld.so.conf.d/nvidia.conf", "# from the host\n/usr/local/nvidia/lib64\n");
    copy_file(DRIVERS "/libembedded.so", "root/usr/local/nvidia/lib64/libnvidia-opencl.so.1");
    ASSERT_CONTAINS(fault("driver-unregistered"), "echo /usr/local/nvidia/lib64/libnvidia-opencl.so.1 | ");
}

/* The fake GPU runs no kernel, so only the processor is tried. */
HOST_TEST(nvidias_driver_is_not_needed_once_programs_find_the_gpu_through_clarion)
{
    make_healthy_root();
    copy_file(DRIVERS "/libembedded.so", "root/usr/lib/libnvidia-opencl.so.1");
#define EXAMINE(variable)                                                                                              \
    RUN("OCL_ICD_VENDORS=", "LD_LIBRARY_PATH=" TEST_BUILD_DIR "/tests/cuda/fake", variable, COMMAND_PATH, "doctor",    \
        "--json", "--root", "root", "--device", "cpu")
    finding_in(EXAMINE("OCL_ICD_FILENAMES="), "driver-unregistered", "fault");
    struct outcome outcome = EXAMINE("OCL_ICD_FILENAMES=" TEST_BUILD_DIR "/lib/libclarion.so");
    ASSERT_CONTAINS(finding_in(outcome, "driver-unregistered", "warning"), "through Clarion");
    ASSERT_EXIT(outcome, 0);
}

HOST_TEST(gpus_on_the_bus)
{
    make_healthy_root();
    write_text(GPU "/class", "0x040300\n");
    write_text(GPU "/vendor", "0x1002\n");
    ASSERT_EXIT(examine_with("LD_LIBRARY_PATH="), 0);
    write_text(GPU "/class", "0x030000\n");
    ASSERT_CONTAINS(fault("gpu-no-kernel-driver"), "modprobe amdgpu");
    assert_int_equal(symlink("../../../bus/pci/drivers/amdgpu", scratch(GPU "/driver")), 0);
    ASSERT_CONTAINS(fault("gpu-no-driver"), "The AMD GPU at 0000:01:00.0 has no OpenCL driver");
    write_text(GPU "/class", "0x120000\n");
    write_text("root/etc/OpenCL/vendors/rusticl.icd", "libRusticlOpenCL.so.1\n");
    ASSERT_CONTAINS(fault("gpu-no-driver"), "export RUSTICL_ENABLE=radeonsi");
    write_text("root/.dockerenv", "");
    ASSERT_CONTAINS(warning("gpu-outside-container"), "--device /dev/kfd");
}

HOST_TEST(cudas_own_error_replaces_the_advice_to_install_a_driver)
{
    make_healthy_root();
    copy_file(DRIVERS "/libcuda-stub.so", "root/usr/lib/libcuda.so.1");
    ASSERT_CONTAINS(warning("cuda"), "CUDA_ERROR_STUB_LIBRARY (34)");
    write_text(GPU "/class", "0x030200\n");
    write_text(GPU "/vendor", "0x10de\n");
    assert_int_equal(symlink("../../../bus/pci/drivers/nvidia", scratch(GPU "/driver")), 0);
    struct outcome outcome = examine_with("LD_LIBRARY_PATH=");
    ASSERT_CONTAINS(finding_in(outcome, "cuda", "fault"), "the toolkit's stub");
    assert_null(strstr(outcome.out, "gpu-no-driver"));

    copy_file(TEST_BUILD_DIR "/tests/cuda/fake/libcuda.so.1", "root/usr/lib/libcuda.so.1");
    write_text("root/etc/os-release", "ID=debian\n");
    outcome = examine_with("LD_LIBRARY_PATH=");
    ASSERT_CONTAINS(finding_in(outcome, "cuda", "ok"), "CUDA sees ");
    ASSERT_CONTAINS(finding_in(outcome, "gpu-no-driver", "fault"), "from non-free");
    ASSERT_CONTAINS(finding_in(outcome, "gpu-left-out", "warning"), "Fake GPU 1: its compute capability is 6.7");
    ASSERT_CONTAINS(examine_with("FAKE_CUDA_OLD_DRIVER=1").out, "Fake GPU 0: its driver is for CUDA 11.4");
}

HOST_TEST(a_board_needs_an_image_that_is_built_offline)
{
    make_healthy_root();
    ASSERT_CONTAINS(warning("kernel"), "built offline");
    write_text(GPU "/class", "0x120000\n");
    write_text(GPU "/vendor", "0x10ee\n");
    ASSERT_CONTAINS(warning("accelerator-no-driver"), "XRT");
}

HOST_TEST(the_cache)
{
    make_healthy_root();
    ASSERT_CONTAINS(finding_in(examine_with("CLARION_CACHE=1"), "cache", "ok"), "keeps compiled kernels in /");
    ASSERT_CONTAINS(finding_in(examine_with("CLARION_CACHE=0"), "cache", "warning"), "unset CLARION_CACHE");
    const char *variable = formatted("CLARION_CACHE_DIR=%s/cache", write_text("a file", ""));
    ASSERT_CONTAINS(finding_in(examine_with(variable), "cache", "warning"), "Not a directory");
}

/* The system's loader is ocl-icd. */
HOST_TEST(a_variable_that_the_loader_ignores)
{
    write_text("no vendors/README", "");
    struct outcome outcome =
        RUN(formatted("OCL_ICD_VENDORS=%s", scratch("no vendors")),
            "OCL_ICD_FILENAMES=" TEST_BUILD_DIR "/lib/libclarion.so", COMMAND_PATH, "doctor", "--json");
    ASSERT_CONTAINS(finding_in(outcome, "hidden-by-loader", "fault"),
                    "export OCL_ICD_VENDORS=" TEST_BUILD_DIR "/lib/libclarion.so");
}

HOST_TEST(a_device_node_that_cannot_be_opened)
{
    make_healthy_root();
    chmod(write_text("root/dev/dri/renderD128", ""), 0);
    /* Root can open anything, until it gives that right up. */
    struct outcome outcome =
        geteuid() ? examine_with("LD_LIBRARY_PATH=")
                  : RUN("setpriv", "--bounding-set=-dac_override", COMMAND_PATH, "doctor", "--json", "--root", "root");
    ASSERT_CONTAINS(finding_in(outcome, "device-node", "fault"), "renderD128: Permission denied");
}

HOST_TEST(wsl)
{
    make_healthy_root();
    write_text("root/proc/version", "Linux version 5.15.167.4-microsoft-standard-WSL2\n");
    ASSERT_CONTAINS(warning("wsl"), "there is no /dev/dxg");
}

HOST_TEST(variables_that_hide_drivers)
{
    make_healthy_root();
    ASSERT_CONTAINS(finding_in(examine_with("OCL_ICD_VENDORS=/no/such/folder"), "environment", "fault"),
                    "unset OCL_ICD_VENDORS");
    ASSERT_CONTAINS(
        finding_in(examine_with("OCL_ICD_VENDORS=" TEST_BUILD_DIR "/lib/libclarion.so"), "environment", "warning"),
        "hides the system's board.icd");
    ASSERT_CONTAINS(finding_in(examine_with("CUDA_VISIBLE_DEVICES="), "environment", "warning"),
                    "hides all NVIDIA GPUs");
    ASSERT_CONTAINS(finding_in(examine_with("CUDA_VISIBLE_DEVICES=all"), "environment", "warning"), "only indices");
    ASSERT_CONTAINS(finding_in(examine_with("OPENCL_LAYERS=/no/layer.so"), "environment", "warning"), "/no/layer.so");
}

HOST_TEST(clarions_own_compiler_missing)
{
    make_healthy_root();
    copy_file(COMMAND_PATH, "partial/bin/clarion");
    copy_file(TEST_BUILD_DIR "/lib/libclarion.so", "partial/lib/libclarion.so");
    chmod(scratch("partial/bin/clarion"), 0755);
    struct outcome outcome = RUN("OCL_ICD_VENDORS=", "partial/bin/clarion", "doctor", "--json", "--root", "root");
    ASSERT_CONTAINS(finding_in(outcome, "own-compiler", "fault"), "libexec/clarion/clarion-cc");
}
