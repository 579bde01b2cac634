/* Finds the program's OpenCL library when this one was preloaded in front of it. */
#include "os/interposer.h"
#include "os/library.h"
#include "trace/hooks.h"
#include "util/lock.h"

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
    static struct lock lock;
    lock_acquire(&lock);
    bool first = !have_next;
    if (first) {
        next_table = *table;
        have_next = true;
    }
    lock_release(&lock);
    return first;
}

/* Returns whether there is a next table now. */
static bool try_library(void *library, __attribute__((unused)) void *unused)
{
    void *sample = os_true_symbol(library, "clCreateContext");
    if (!sample || sample == (void *)clCreateContext)
        return have_next;
    os_library_pin(sample); /* The table must outlive the program's dlclose. */
    cl_icd_dispatch table = {0};
    for (size_t i = 0; i < HOOK_COUNT; i++)
        *entry(&table, &hooks[i]) = os_true_symbol(library, hooks[i].name);
    next_offer(&table);
    return true;
}

/* A plug-in's loader, as a Python module's, is outside the global scope. */
static bool try_loaders(void)
{
    return try_library(os_later_libraries(), NULL) || os_try_loaded_libraries("/libOpenCL", try_library, NULL);
}

const cl_icd_dispatch *next(void)
{
    /* A loader may also be linked into the plug-in that calls it. */
    if (!have_next && !try_loaders() && !os_try_loaded_libraries("/", try_library, NULL))
        try_library(os_library_open("libOpenCL.so.1", OS_LIBRARY_LAZY, NULL), NULL);
    return &next_table;
}

void *interposed_symbol(void *library, const char *name, void *found)
{
    for (size_t i = 0; i < HOOK_COUNT; i++) {
        if (strcmp(hooks[i].name, name) != 0)
            continue;
        if (!have_next && !try_loaders())
            try_library(library, NULL);
        /* The loader looks up some of the same names in drivers, and must get theirs. */
        return have_next && *entry(&next_table, &hooks[i]) == found ? hooks[i].ours : found;
    }
    return found;
}
