/* A program that opens libOpenCL itself looks functions up there alone, past any preloaded library, so dlsym is
 * replaced too. Sanitisers call it before they have started, so this file is built without them. */
#include "os/interposer.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stddef.h>

/* The first, which every later glibc has too. */
#if defined(__x86_64__)
#define DLSYM_VERSION "GLIBC_2.2.5"
#elif defined(__aarch64__)
#define DLSYM_VERSION "GLIBC_2.17"
#elif defined(__arm__)
#define DLSYM_VERSION "GLIBC_2.4"
#else
#define DLSYM_VERSION "GLIBC_2.34"
#endif

typedef void *dlsym_function(void *, const char *);

static dlsym_function *original(void)
{
    static dlsym_function *_Atomic function;
    if (!function)
        function = (dlsym_function *)dlvsym(RTLD_NEXT, "dlsym", DLSYM_VERSION);
    return function;
}

void *os_true_symbol(void *library, const char *name)
{
    return original()(library, name);
}

void *os_later_libraries(void)
{
    return RTLD_NEXT;
}

__attribute__((visibility("default"))) void *dlsym(void *restrict handle, const char *restrict name)
{
    /* This must be a tail call: RTLD_NEXT and RTLD_DEFAULT depend on the return address. */
    if (handle == RTLD_NEXT || handle == RTLD_DEFAULT || name[0] != 'c' || name[1] != 'l')
        return original()(handle, name);
    void *found = original()(handle, name);
    if (!found)
        return NULL;
    found = interposed_symbol(handle, name, found);
    dlerror(); /* The program's look-up succeeded, whatever became of ours. */
    return found;
}
