#include "os/library.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>

const char os_cuda_library[] = "libcuda.so.1", os_vulkan_library[] = "libvulkan.so.1";

static void *without_error(void *result)
{
    if (!result)
        dlerror();
    return result;
}

void *os_library_open(const char *name, unsigned manner, const char **reason)
{
    int binding = manner & OS_LIBRARY_LAZY ? RTLD_LAZY : RTLD_NOW;
    void *library = dlopen(name, binding | (manner & OS_LIBRARY_GLOBAL ? RTLD_GLOBAL : RTLD_LOCAL));
    const char *error = library ? NULL : dlerror();
    if (reason)
        *reason = error;
    return library;
}

void *os_library_if_loaded(const char *name)
{
    return without_error(dlopen(name, RTLD_LAZY | RTLD_NOLOAD));
}

struct search {
    const char *part;
    size_t skipped;
    const char *path;
};

static int find_library(struct dl_phdr_info *library, __attribute__((unused)) size_t size, void *data)
{
    struct search *search = data;
    search->path = library->dlpi_name;
    return strstr(library->dlpi_name, search->part) && search->skipped-- == 0;
}

/* One at a time, since a library cannot be opened while the list is being walked. */
bool os_try_loaded_libraries(const char *part, bool (*accepts)(void *library, void *data), void *data)
{
    struct search search = {part, 0, NULL};
    for (size_t tried = 1; dl_iterate_phdr(find_library, &search); search.skipped = tried++) {
        void *library = os_library_if_loaded(search.path);
        if (!library)
            continue;
        bool is_accepted = accepts(library, data);
        dlclose(library);
        if (is_accepted)
            return true;
    }
    return false;
}

void os_library_close(void *library)
{
    dlclose(library);
}

const char *os_library_path(void *library)
{
    struct link_map *object = NULL;
    return dlinfo(library, RTLD_DI_LINKMAP, (void *)&object) == 0 ? object->l_name : "";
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
