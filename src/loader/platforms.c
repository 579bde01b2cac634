#include "loader/loader.h"
#include "loader/search.h"

#include "os/install.h"
#include "os/library.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PLATFORMS = 16 };

static struct platform *platforms, **list_end = &platforms;

static void add_platform(struct platform found)
{
    __typeof__(clGetPlatformInfo) *ask = found.id ? table_of(found.id)->icd.clGetPlatformInfo : NULL;
    struct platform *platform = ask ? malloc(sizeof *platform) : NULL;
    if (!platform)
        return;
    *platform = found;
    ask(found.id, CL_PLATFORM_ICD_SUFFIX_KHR, sizeof platform->suffix - 1, platform->suffix, NULL);
    *list_end = platform;
    list_end = &platform->next;
}

static bool has_platform_of(const void *library)
{
    for (const struct platform *platform = platforms; platform; platform = platform->next)
        if (platform->library == library)
            return true;
    return false;
}

/* A driver is never unloaded, since it may have started threads. */
static void add_driver(const char *path, const char *icd_file, void *data)
{
    (void)icd_file, (void)data;
    struct platform found = {.library = *path ? os_library_open(path, 0, NULL) : NULL};
    if (!found.library || has_platform_of(found.library))
        return;
    found.find_function = os_library_symbol(found.library, "clGetExtensionFunctionAddress");
    if (!found.find_function || found.find_function == clGetExtensionFunctionAddress) /* It would wait for itself. */
        return;
    __typeof__(clGetPlatformIDs) *list = found.find_function("clIcdGetPlatformIDsKHR");
    cl_platform_id ids[MOST_PLATFORMS] = {0};
    cl_uint count = 0;
    if (!list || list(0, NULL, &count) != CL_SUCCESS || !count)
        return;
    count = count < MOST_PLATFORMS ? count : MOST_PLATFORMS;
    if (list(count, ids, NULL) != CL_SUCCESS)
        return;
    for (cl_uint i = 0; i < count; i++) {
        found.id = ids[i];
        add_platform(found);
    }
}

static bool has_clarion(void)
{
    for (const struct platform *platform = platforms; platform; platform = platform->next) {
        char name[sizeof "Clarion"] = "";
        table_of(platform->id)->icd.clGetPlatformInfo(platform->id, CL_PLATFORM_NAME, sizeof name, name, NULL);
        if (memcmp(name, "Clarion", sizeof name) == 0)
            return true;
    }
    return false;
}

/* So that an archive works where it was unpacked. It comes last, and takes no program away from its GPU. */
static void add_own_driver(void)
{
    const char *loader = os_own_file();
    char *path;
    if (has_clarion() || asprintf(&path, "%.*s../" OWN_DRIVER, (int)(basename(loader) - loader), loader) < 0)
        return;
    add_driver(path, NULL, NULL);
    free(path);
}

void load_drivers(void)
{
    if (search_drivers(NULL, add_driver, NULL) == SEARCHED_SYSTEM)
        add_own_driver();
}

const struct platform *loaded_platforms(void)
{
    return platforms;
}
