#include "api/loader.h"

#include "core/device.h"
#include "util/environment.h"
#include "util/numbers.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* A part of ocl-icd's record of a platform. It has the counts written straight into that, and no other sign tells its
 * questions from a program's. A version with another layout would get true answers. */
struct loader_record {
    const void *earlier_fields[3]; /* one is its copy of the platform's suffix; which one depends on the version */
    cl_platform_id platform;
    cl_uint gpu_count, cpu_count, device_count;
};

/* Through a pipe, so that a bad address is only an error. A sanitiser would take the library's write for an access. */
static bool copy_if_readable(void *to, uintptr_t from, size_t size)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC | O_NONBLOCK) != 0)
        return false;
    bool is_copied = syscall(SYS_write, ends[1], from, size) == (long)size && read(ends[0], to, size) == (ssize_t)size;
    close(ends[0]);
    close(ends[1]);
    return is_copied;
}

static bool names_our_suffix(const struct loader_record *record)
{
    char suffix[sizeof ICD_SUFFIX];
    for (size_t i = 0; i < ARRAY_LENGTH(record->earlier_fields); i++)
        if (copy_if_readable(suffix, (uintptr_t)record->earlier_fields[i], sizeof suffix) &&
            memcmp(suffix, ICD_SUFFIX, sizeof suffix) == 0)
            return true;
    return false;
}

bool is_loader_ranking(cl_device_type type, const cl_uint *count)
{
    if (type != CL_DEVICE_TYPE_GPU && type != CL_DEVICE_TYPE_ALL)
        return false;
    size_t offset = type == CL_DEVICE_TYPE_GPU ? offsetof(struct loader_record, gpu_count)
                                               : offsetof(struct loader_record, device_count);
    struct loader_record record;
    return copy_if_readable(&record, (uintptr_t)count - offset, sizeof record) && record.platform == &the_platform &&
           !record.gpu_count && !record.device_count && names_our_suffix(&record);
}

/* A loader makes all its visits on one thread. */
static _Thread_local const void *last_visitor;
static _Thread_local bool is_second_visit;

/* Of the loaders, only ocl-icd looks up clGetPlatformInfo, once at the start of each visit. */
void loader_note_lookup(const char *function_name, const void *caller)
{
    if (strcmp(function_name, "clGetPlatformInfo") != 0)
        return;
    const char *vendors = environment_text("OCL_ICD_VENDORS"), *libraries = environment_text("OCL_ICD_FILENAMES");
    Dl_info loader;
    if (!vendors || !libraries || strcmp(vendors, libraries) != 0 || !dladdr(caller, &loader))
        return;
    /* If it could be unloaded, its next life's first visit would look like a second. */
    void *handle = dlopen(loader.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
    if (handle)
        dlclose(handle);
    is_second_visit = handle && loader.dli_fbase == last_visitor;
    last_visitor = loader.dli_fbase;
}

bool loader_take_second_visit(void)
{
    bool was_second = is_second_visit;
    is_second_visit = false;
    return was_second;
}
