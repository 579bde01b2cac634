#include "os/install.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdlib.h>
#include <sys/auxv.h>

const char os_program_suffix[] = "";
const bool os_paths_have_backslashes = false;

static char own_file[PATH_MAX];

/* The name may be relative to a folder that the process will leave. */
__attribute__((constructor)) static void find_own_file(void)
{
    Dl_info symbol;
    struct link_map *object = NULL;
    dladdr1(own_file, &symbol, (void **)&object, RTLD_DL_LINKMAP);
    if (!realpath(object && object->l_name[0] ? object->l_name : (const char *)getauxval(AT_EXECFN), own_file))
        own_file[0] = '\0';
}

const char *os_own_file(void)
{
    return own_file;
}
