#include "os/library.h"

#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

static void *without_error(void *result)
{
    if (!result)
        dlerror();
    return result;
}

void *os_library_open(const char *name)
{
    return without_error(dlopen(name, RTLD_NOW | RTLD_LOCAL));
}

void *os_library_if_loaded(const char *name)
{
    return without_error(dlopen(name, RTLD_LAZY | RTLD_NOLOAD));
}

struct search {
    const char *start_of_name;
    char *path;
};

static int match_name(struct dl_phdr_info *library, __attribute__((unused)) size_t size, void *argument)
{
    struct search *search = argument;
    const char *slash = strrchr(library->dlpi_name, '/');
    if (slash && strncmp(slash + 1, search->start_of_name, strlen(search->start_of_name)) == 0)
        search->path = strdup(library->dlpi_name);
    return search->path != NULL;
}

void *os_library_loaded_as(const char *start_of_name)
{
    struct search search = {start_of_name, NULL};
    dl_iterate_phdr(match_name, &search);
    void *library = search.path ? os_library_if_loaded(search.path) : NULL;
    free(search.path);
    return library;
}

void os_library_close(void *library)
{
    dlclose(library);
}

void *os_library_symbol(void *library, const char *name)
{
    return without_error(dlsym(library, name));
}

const void *os_library_pin(const void *address)
{
    Dl_info found;
    if (!dladdr(address, &found))
        return NULL;
    void *library = without_error(dlopen(found.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE));
    if (!library)
        return NULL;
    dlclose(library);
    return found.dli_fbase;
}
