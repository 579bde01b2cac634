/* Finds the program's OpenCL library when this one was preloaded in front of it. */
#include "trace/hooks.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>
#include <string.h>

static const struct hook {
    const char *name;
    size_t offset;
    void *ours;
} hooks[] = {
#define HOOK(name) {#name, offsetof(cl_icd_dispatch, name), (void *)(name)},
    TRACED_FUNCTIONS(HOOK)};
enum { HOOK_COUNT = sizeof hooks / sizeof *hooks };

static cl_icd_dispatch next_table;
static atomic_bool have_next;

static void **entry(cl_icd_dispatch *table, const struct hook *hook)
{
    return (void **)((char *)table + hook->offset);
}

bool next_offer(const cl_icd_dispatch *table)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    bool first = !have_next;
    if (first) {
        next_table = *table;
        have_next = true;
    }
    pthread_mutex_unlock(&lock);
    return first;
}

/* Returns whether there is a next table now. */
static bool try_library(void *library)
{
    void *sample = real_dlsym(library, "clCreateContext");
    Dl_info owner;
    if (!sample || sample == (void *)clCreateContext || !dladdr(sample, &owner))
        return have_next;
    dlopen(owner.dli_fname, RTLD_LAZY | RTLD_NOLOAD); /* The table must outlive the program's dlclose. */
    cl_icd_dispatch table = {0};
    for (size_t i = 0; i < HOOK_COUNT; i++)
        *entry(&table, &hooks[i]) = real_dlsym(library, hooks[i].name);
    next_offer(&table);
    return true;
}

static int find_loader(struct dl_phdr_info *library, size_t size, void *path)
{
    (void)size;
    if (!strstr(library->dlpi_name, "/libOpenCL"))
        return 0;
    *(const char **)path = library->dlpi_name;
    return 1;
}

/* A plug-in's loader, as a Python module's, is outside the global scope that RTLD_NEXT searches. */
static bool try_loaded_libraries(void)
{
    const char *path = NULL;
    return try_library(RTLD_NEXT) ||
           (dl_iterate_phdr(find_loader, (void *)&path) && try_library(dlopen(path, RTLD_LAZY)));
}

const cl_icd_dispatch *next(void)
{
    if (!have_next && !try_loaded_libraries())
        try_library(dlopen("libOpenCL.so.1", RTLD_LAZY));
    return &next_table;
}

void *preload_substitute(void *library, const char *name, void *found)
{
    for (size_t i = 0; i < HOOK_COUNT; i++) {
        if (strcmp(hooks[i].name, name) != 0)
            continue;
        if (!have_next && !try_loaded_libraries())
            try_library(library);
        dlerror(); /* The program's look-up succeeded, whatever became of ours. */
        /* The loader looks up some of the same names in drivers, and must get theirs. */
        return have_next && *entry(&next_table, &hooks[i]) == found ? hooks[i].ours : found;
    }
    return found;
}
