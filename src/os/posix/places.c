#include "os/places.h"

#include "util/environment.h"

static const char *absolute_path_variable(const char *name)
{
    const char *value = environment_text(name);
    return value && value[0] == '/' ? value : NULL;
}

const char *os_temporary_folder(void)
{
    const char *folder = absolute_path_variable("TMPDIR");
    return folder ? folder : "/tmp";
}

const char *os_cache_folder(const char **below)
{
    const char *folder = absolute_path_variable("XDG_CACHE_HOME");
    *below = folder ? "" : "/.cache";
    return folder ? folder : absolute_path_variable("HOME");
}
