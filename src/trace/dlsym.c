/* A program that opens libOpenCL itself looks functions up there alone, past any preloaded library, so dlsym is
 * replaced too. Sanitisers call it before they have started, so this file is built without them. */
#include "trace/hooks.h"

#include <dlfcn.h>
#include <stdatomic.h>

typedef void *dlsym_function(void *, const char *);

static dlsym_function *original(void)
{
    static dlsym_function *_Atomic function;
    if (!function)
        function = (dlsym_function *)dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34");
    return function;
}

void *real_dlsym(void *library, const char *name)
{
    return original()(library, name);
}

EXPORT void *dlsym(void *restrict handle, const char *restrict name)
{
    /* This must be a tail call: RTLD_NEXT and RTLD_DEFAULT depend on the return address. */
    if (handle == RTLD_NEXT || handle == RTLD_DEFAULT || name[0] != 'c' || name[1] != 'l')
        return original()(handle, name);
    void *found = original()(handle, name);
    return found ? preload_substitute(handle, name, found) : NULL;
}
