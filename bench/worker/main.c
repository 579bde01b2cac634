/* Does what the runner asks on one driver: a command on each line of the input, and a line in reply. Any error ends the
 * program with a message.
 *
 *     worker cpu|gpu tiny|full FOLDER_OF_KERNELS
 *
 *     describe NAME                 its family, its float and double operations, and its bytes
 *     device                        the device's name and its driver's version, or nothing if there is none
 *     kernel NAME FILE SIZE         prepares it, with that first size unless 0, and writes its outputs to the file
 *     save                          adds another launch's outputs to that file, and releases the kernel
 *     compare NAME FILE FILE        1 if they agree, or 0
 *     load ITEMS LAUNCHES THREADS   prepares it
 *     check                         1 if the load's results are right, or 0
 *     time SECONDS                  runs the kernel or load for about that long, and gives the best time
 *     peak                          this process's peak resident memory in bytes
 */
#include "load.h"
#include "outputs.h"
#include "workload.h"

#include <err.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_PLATFORMS = 16, MOST_WORDS = 4 };

static FILE *replies, *outputs;
static const char *folder;
static cl_device_type device_type;
static enum scale scale;
static struct sample sample;
static struct job job;
static struct load load;

static cl_device_id find_device(void)
{
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint count = 0;
    cl_device_id device;
    clGetPlatformIDs(MOST_PLATFORMS, platforms, &count);
    for (cl_uint i = 0; i < count && i < MOST_PLATFORMS; i++)
        if (clGetDeviceIDs(platforms[i], device_type, 1, &device, NULL) == CL_SUCCESS)
            return device;
    return NULL;
}

/* Its queue has no profiling, which would cost time. */
static const struct sample *opened_sample(void)
{
    if (sample.device)
        return &sample;
    cl_int status;
    sample.device = find_device();
    sample.context = clCreateContext(NULL, 1, &sample.device, NULL, NULL, &status);
    check(status, "creating the context");
    sample.queue = clCreateCommandQueue(sample.context, sample.device, 0, &status);
    check(status, "creating the queue");
    return &sample;
}

static struct description description_of(const char *name, int first_size)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s.cl", folder, name);
    struct description description = read_description(path, scale, first_size);
    bool has_output = false;
    for (int i = 0; i < description.argument_count; i++)
        has_output |= description.arguments[i].role == ROLE_WRITE;
    bool needs_function = !description.argument_count && find_workload(name);
    if (!needs_function && (!description.range[0] || !has_output))
        errx(EXIT_FAILURE, "%s has no line '//: %s'", path, has_output ? "range" : "write");
    return description;
}

static void describe_kernel(const char *name)
{
    struct description description = description_of(name, 0);
    fprintf(replies, "%s %.17g %.17g %.17g", description.family.text, description.float_operations,
            description.double_operations, description.bytes);
    free(description.source);
}

static void describe_device(void)
{
    cl_device_id device = find_device();
    char name[256], version[256];
    if (!device)
        return;
    check(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL), "naming the device");
    check(clGetDeviceInfo(device, CL_DRIVER_VERSION, sizeof version, version, NULL), "finding the version");
    fprintf(replies, "%s, driver %s", name, version);
}

static void open_kernel(const char *name, const char *path, int first_size)
{
    struct description description = description_of(name, first_size);
    job = job_open(opened_sample(), &description, name);
    if (!description.argument_count)
        find_workload(name)->prepare(&job);
    free(description.source);
    outputs = fopen(path, "wb");
    save_outputs(&job, outputs);
}

static void close_kernel(void)
{
    save_outputs(&job, outputs);
    fclose(outputs);
    job_close(&job);
}

static void compare(const char *name, const char *first_path, const char *second_path)
{
    struct description description = description_of(name, 0);
    fprintf(replies, "%d", outputs_agree(&description, first_path, second_path));
    free(description.source);
}

static void open_load(char **words)
{
    load.items = (int)strtol(words[0], NULL, 10);
    load.launches = (int)strtol(words[1], NULL, 10);
    load.thread_count = (int)strtol(words[2], NULL, 10);
    load_open(&load, load.thread_count ? opened_sample() : NULL);
}

static double best_time(double seconds)
{
    double best = INFINITY, end = now() + seconds;
    do {
        double start = now();
        if (load.items)
            load_run(&load);
        else
            job_run(&job);
        best = fmin(best, now() - start);
    } while (now() < end);
    return best;
}

/* getrusage would count the memory that the runner had when it forked. */
static long peak_memory(void)
{
    static const char label[] = "VmHWM:";
    char line[256];
    long kibibytes = 0;
    FILE *status = fopen("/proc/self/status", "r");
    if (!status)
        err(EXIT_FAILURE, "cannot read /proc/self/status");
    while (!kibibytes && fgets(line, sizeof line, status))
        if (strncmp(line, label, strlen(label)) == 0)
            kibibytes = strtol(line + strlen(label), NULL, 10);
    fclose(status);
    return kibibytes * 1024;
}

static void obey(char **words)
{
#define IS(command) (strcmp(words[0], command) == 0)
    if (IS("describe"))
        describe_kernel(words[1]);
    else if (IS("device"))
        describe_device();
    else if (IS("kernel"))
        open_kernel(words[1], words[2], (int)strtol(words[3], NULL, 10));
    else if (IS("save"))
        close_kernel();
    else if (IS("compare"))
        compare(words[1], words[2], words[3]);
    else if (IS("load"))
        open_load(words + 1);
    else if (IS("check"))
        fprintf(replies, "%d", load_is_right(&load));
    else if (IS("time"))
        fprintf(replies, "%.9f", best_time(strtod(words[1], NULL)));
    else if (IS("peak"))
        fprintf(replies, "%ld", peak_memory());
    else
        errx(EXIT_FAILURE, "there is no command %s", words[0]);
}

int main(int argc, char **argv)
{
    if (argc != 4)
        errx(EXIT_FAILURE, "this is a part of the benchmark; run its folder with python3");
    folder = argv[3];
    bool is_gpu = strcmp(argv[1], "gpu") == 0;
    device_type = is_gpu ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU;
    if (strcmp(argv[2], "tiny") != 0)
        scale = is_gpu ? SCALE_GPU : SCALE_CPU;

    /* What a driver prints must not pass for a reply. */
    int descriptor = dup(STDOUT_FILENO);
    replies = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    if (!replies || dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
        err(EXIT_FAILURE, "cannot open the output");
    for (char line[PATH_MAX]; fgets(line, sizeof line, stdin);) {
        char *words[MOST_WORDS], *rest = line;
        for (int i = 0; i < MOST_WORDS; i++)
            words[i] = rest ? strsep(&rest, " \n") : "";
        obey(words);
        fputc('\n', replies);
        fflush(replies);
    }
    return 0;
}
