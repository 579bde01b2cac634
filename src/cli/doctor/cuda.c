/* What CUDA says. Both Clarion's GPU device and NVIDIA's OpenCL stand on it. */
#include "cli/doctor/doctor.h"

#include "abi/gpu_launch.h"
#include "cli/opencl/child.h"
#include "os/library.h"

enum { CUDA_SECONDS = 60 }; /* A GPU that nothing keeps awake is slow to start. */

static const struct {
    int error;
    const char *fix;
} remedies[] = {
    {34, "this libcuda is the toolkit's stub, which is only for linking: take its folder out of LD_LIBRARY_PATH"},
    {100, "see that `nvidia-smi` lists a GPU, and that CUDA_VISIBLE_DEVICES does not hide it"},
    {802, "start NVIDIA's fabric manager"},
    {803, "restart the machine, since the kernel module and libcuda are of different releases"},
    {804, "take CUDA's compat folder out of the library path, since this GPU needs the installed driver's libcuda"},
};

static json_t *list_gpus(void *library, int count)
{
    enum { CAPABILITY_MAJOR = 75, CAPABILITY_MINOR };
    int (*find)(int *, int) = (int (*)(int *, int))os_library_symbol(library, "cuDeviceGet");
    int (*get_name)(char *, int, int) = (int (*)(char *, int, int))os_library_symbol(library, "cuDeviceGetName");
    int (*ask)(int *, int, int) = (int (*)(int *, int, int))os_library_symbol(library, "cuDeviceGetAttribute");
    json_t *gpus = json_array();
    for (int ordinal = 0; ordinal < count && find && get_name && ask; ordinal++) {
        int gpu, major, minor;
        char name[128] = "";
        if (!find(&gpu, ordinal) && !get_name(name, sizeof name - 1, gpu) && !ask(&major, CAPABILITY_MAJOR, gpu) &&
            !ask(&minor, CAPABILITY_MINOR, gpu))
            json_array_append_new(
                gpus, json_pack("{s:o, s:i, s:i}", "name", json_text(name), "major", major, "minor", minor));
    }
    return gpus;
}

static void ask_cuda(void *path)
{
    void *library = os_library_open(*(char **)path, OS_LIBRARY_INSTALLED, NULL);
    if (!library)
        return;
    int (*initialise)(unsigned) = (int (*)(unsigned))os_library_symbol(library, "cuInit");
    int (*count_devices)(int *) = (int (*)(int *))os_library_symbol(library, "cuDeviceGetCount");
    int (*name_error)(int, const char **) = (int (*)(int, const char **))os_library_symbol(library, "cuGetErrorName");
    if (!initialise || !count_devices)
        child_fail("lacks cuInit");
    int count = 0, error = initialise(0);
    error = error ? error : count_devices(&count);
    const char *name = NULL;
    if (error && name_error)
        name_error(error, &name);
    int (*get_version)(int *) = (int (*)(int *))os_library_symbol(library, "cuDriverGetVersion"), version = 0;
    if (get_version)
        get_version(&version);
    child_send(json_pack("{s:i, s:o, s:i, s:i, s:o}", "error", error, "name", json_text(name ? name : "an error"),
                         "count", count, "version", version, "gpus", list_gpus(library, count)));
}

static const char *remedy_for(long long error)
{
    for (size_t i = 0; i < ARRAY_LENGTH(remedies); i++)
        if (remedies[i].error == error)
            return remedies[i].fix;
    return "run `nvidia-smi`; if that fails too, reinstall NVIDIA's driver and restart";
}

static void explain_absences(struct doctor *doctor, const json_t *answer)
{
    const json_t *gpus = json_object_get(answer, "gpus");
    long long version = member_integer(answer, "version");
    for (size_t i = 0; i < json_array_size(gpus); i++) {
        const json_t *gpu = json_array_get(gpus, i);
        const char *name = member_text(gpu, "name");
        if (member_integer(gpu, "major") < OLDEST_GPU_MAJOR) {
            finding(doctor, LEVEL_WARNING, "gpu-left-out",
                    "Clarion leaves out %s: its compute capability is %lld.%lld, below %d.0.", name,
                    member_integer(gpu, "major"), member_integer(gpu, "minor"), OLDEST_GPU_MAJOR);
            fix(doctor, "use NVIDIA's own OpenCL driver for that GPU");
        } else if (version < OLDEST_CUDA_VERSION) {
            finding(doctor, LEVEL_WARNING, "gpu-left-out",
                    "Clarion leaves out %s: its driver is for CUDA %lld.%lld, before %d.%d.", name, version / 1000,
                    version % 1000 / 10, OLDEST_CUDA_VERSION / 1000, OLDEST_CUDA_VERSION % 1000 / 10);
            fix(doctor, "install a newer release of NVIDIA's driver");
        }
    }
}

void check_cuda(struct doctor *doctor)
{
    const char *path = find_cuda(doctor);
    if (!path)
        return;
    json_t *result =
        child_run(&(struct child){.work = ask_cuda, .context = CARGO(path, carry_text), .seconds = CUDA_SECONDS});
    const json_t *failure = json_object_get(result, "failure"),
                 *answer = json_array_get(json_object_get(result, "records"), 0);
    long long error = member_integer(answer, "error"), count = member_integer(answer, "count");
    enum level level = has_nvidia_gpu(doctor) ? LEVEL_FAULT : LEVEL_WARNING;
    doctor->cuda_fails = failure || error;
    if (failure)
        finding(doctor, level, "cuda", "CUDA cannot start: %s %s.", os_cuda_library, member_text(failure, "reason"));
    else if (error)
        finding(doctor, level, "cuda", "CUDA cannot start: it gives %s (%lld).", member_text(answer, "name"), error);
    else if (answer)
        finding(doctor, LEVEL_OK, "cuda", "CUDA sees %lld GPU%s", count, plural((size_t)count));
    if (doctor->cuda_fails) {
        detail(doctor, "Until it can, neither Clarion nor NVIDIA's OpenCL has an NVIDIA GPU.");
        fix(doctor, "%s", remedy_for(error));
    }
    explain_absences(doctor, answer);
    json_decref(result);
}
