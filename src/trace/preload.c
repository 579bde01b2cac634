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

struct search {
    const char *name_part;
    size_t skipped;
    const char *path;
};

static int find_library(struct dl_phdr_info *library, size_t size, void *data)
{
    (void)size;
    struct search *search = data;
    search->path = library->dlpi_name;
    return strstr(library->dlpi_name, search->name_part) && search->skipped-- == 0;
}

/* One at a time, since a library cannot be opened while the list is being walked. */
static bool try_libraries_named(const char *name_part)
{
    struct search search = {name_part, 0, NULL};
    for (size_t tried = 1; dl_iterate_phdr(find_library, &search); search.skipped = tried++) {
        void *library = dlopen(search.path, RTLD_LAZY | RTLD_NOLOAD);
        if (!library)
            continue;
        bool is_found = try_library(library);
        dlclose(library);
        if (is_found)
            return true;
    }
    return false;
}

/* A plug-in's loader, as a Python module's, is outside the global scope that RTLD_NEXT searches. */
static bool try_loaders(void)
{
    return try_library(RTLD_NEXT) || try_libraries_named("/libOpenCL");
}

const cl_icd_dispatch *next(void)
{
    /* A loader may also be linked into the plug-in that calls it. */
    if (!have_next && !try_loaders() && !try_libraries_named("/"))
        try_library(dlopen("libOpenCL.so.1", RTLD_LAZY));
    return &next_table;
}

void *preload_substitute(void *library, const char *name, void *found)
{
    for (size_t i = 0; i < HOOK_COUNT; i++) {
        if (strcmp(hooks[i].name, name) != 0)
            continue;
        if (!have_next && !try_loaders())
            try_library(library);
        dlerror(); /* The program's look-up succeeded, whatever became of ours. */
        /* The loader looks up some of the same names in drivers, and must get theirs. */
        return have_next && *entry(&next_table, &hooks[i]) == found ? hooks[i].ours : found;
    }
    return found;
}
