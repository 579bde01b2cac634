/* Each driver is loaded as an ICD loader would load it, but alone. Loaders differ in whether they can be told to load
 * one driver, none says why a driver failed to load, and there may be no loader at all. */
#include "cli/opencl/api.h"

#include "cli/opencl/child.h"
#include "cli/opencl/errors.h"
#include "cli/support/program.h"
#include "os/library.h"
#include "os/opencl.h"
#include "os/shell.h"

#include <stdlib.h>
#include <string.h>

struct api cl;

/* Set when the driver is libOpenCL itself. Its objects then need not start with a dispatch table. */
static void *system_library;

/* With every installed driver hidden from it, libOpenCL has platforms only if it is a vendor's driver, as on boards. */
static __typeof__(clGetPlatformIDs) *load_system_library(void)
{
    offer_only_driver(os_null_device);
    system_library = os_open_loader();
    return system_library ? os_library_symbol(system_library, "clGetPlatformIDs") : NULL;
}

static __typeof__(clGetPlatformIDs) *load_client_driver(const char *path)
{
    if (!*path)
        child_fail("is empty or cannot be read");
    const char *reason;
    void *library = os_library_open(path, OS_LIBRARY_LAZY, &reason);
    if (!library)
        child_fail("cannot be loaded: %s", reason);
    __typeof__(clGetExtensionFunctionAddress) *find = os_library_symbol(library, "clGetExtensionFunctionAddress");
    void *entry = find ? find("clIcdGetPlatformIDsKHR") : NULL;
    if (!entry)
        child_fail("is not an OpenCL driver: it has no clIcdGetPlatformIDsKHR");
    return entry;
}

cl_uint api_load(const char *library, cl_platform_id platforms[MAX_PLATFORMS])
{
    __typeof__(clGetPlatformIDs) *list = library ? load_client_driver(library) : load_system_library();
    cl_uint count = 0;
    cl_int error = list ? list(0, NULL, &count) : CL_PLATFORM_NOT_FOUND_KHR;
    if (error == CL_PLATFORM_NOT_FOUND_KHR || (!error && !count))
        return 0;
    count = count < MAX_PLATFORMS ? count : MAX_PLATFORMS;
    child_check(error ? error : list(count, platforms, NULL), "clGetPlatformIDs");
    return count;
}

void api_bind(cl_platform_id platform)
{
    const cl_icd_dispatch *table = system_library ? NULL : *(const cl_icd_dispatch **)platform;
#define FIND(name) (table ? (void *)table->cl##name : os_library_symbol(system_library, "cl" #name))
    cl.GetPlatformInfo = FIND(GetPlatformInfo);
    char *text = platform_text(platform, CL_PLATFORM_VERSION);
    int platform_version = parse_version(text);
    free(text);
    /* An older driver's table ends sooner. */
#define BIND(name, version) cl.name = (version) <= platform_version ? FIND(name) : NULL;
    API_FUNCTIONS(BIND)
}

static cl_int ask(cl_platform_id platform, cl_device_id device, cl_uint query, size_t size, void *bytes, size_t *needed)
{
    return device ? cl.GetDeviceInfo(device, query, size, bytes, needed)
                  : cl.GetPlatformInfo(platform, query, size, bytes, needed);
}

void *query_bytes(cl_platform_id platform, cl_device_id device, cl_uint query, size_t *size, cl_int *error)
{
    *size = 0;
    *error = ask(platform, device, query, 0, NULL, size);
    void *bytes = allocate(*error ? 1 : *size + 1, 1);
    if (!*error && *size)
        *error = ask(platform, device, query, *size, bytes, NULL);
    return bytes;
}

static char *query_text(cl_platform_id platform, cl_device_id device, cl_uint query)
{
    size_t size;
    cl_int error;
    char *raw = query_bytes(platform, device, query, &size, &error), *text = string_printable(error ? "" : raw);
    free(raw);
    return string_trim(text);
}

char *platform_text(cl_platform_id platform, cl_platform_info query)
{
    return query_text(platform, NULL, query);
}

char *device_text(cl_device_id device, cl_device_info query)
{
    return query_text(NULL, device, query);
}

cl_ulong device_number(cl_device_id device, cl_device_info query)
{
    union {
        cl_ulong wide;
        cl_uint narrow;
    } value = {0};
    size_t size = 0;
    if (cl.GetDeviceInfo(device, query, sizeof value, &value, &size) != CL_SUCCESS)
        return 0;
    return size == sizeof value.narrow ? value.narrow : value.wide;
}

int parse_version(const char *text)
{
    const char *digits = text + strcspn(text, "0123456789");
    if (!string_starts_with(text, "OpenCL ") || strlen(digits) < 3 || digits[1] != '.')
        return 100;
    return (digits[0] - '0') * 100 + (digits[2] - '0') * 10;
}
