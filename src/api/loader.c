#include "api/loader.h"

#include "core/device.h"
#include "os/library.h"
#include "os/memory.h"
#include "util/environment.h"
#include "util/numbers.h"

#include <string.h>

/* A part of ocl-icd's record of a platform. It has the counts written straight into that, and no other sign tells its
 * questions from a program's. A version with another layout would get true answers. */
struct loader_record {
    const void *earlier_fields[3]; /* one is its copy of the platform's suffix; which one depends on the version */
    cl_platform_id platform;
    cl_uint gpu_count, cpu_count, device_count;
};

static bool names_our_suffix(const struct loader_record *record)
{
    char suffix[sizeof ICD_SUFFIX];
    for (size_t i = 0; i < ARRAY_LENGTH(record->earlier_fields); i++)
        if (os_copy_if_readable(suffix, (uintptr_t)record->earlier_fields[i], sizeof suffix) &&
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
    return os_copy_if_readable(&record, (uintptr_t)count - offset, sizeof record) && record.platform == &the_platform &&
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
    if (!vendors || !libraries || strcmp(vendors, libraries) != 0)
        return;
    /* If it could be unloaded, its next life's first visit would look like a second. */
    const void *visitor = os_library_pin(caller);
    is_second_visit = visitor && visitor == last_visitor;
    last_visitor = visitor;
}

bool loader_take_second_visit(void)
{
    bool was_second = is_second_visit;
    is_second_visit = false;
    return was_second;
}
