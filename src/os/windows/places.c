#include "os/places.h"

#include "os/path.h"
#include "os/thread.h"
#include "os/windows/error.h"
#include "os/windows/text.h"
#include "util/environment.h"

#include <stdlib.h>
#include <string.h>

static char *temporary_folder, *cache_folder;

static void find_folders(void)
{
    wchar_t path[MAX_PATH + 1];
    DWORD length = GetTempPathW(MAX_PATH + 1, path);
    if (length && length <= MAX_PATH) {
        path[length - 1] = L'\0'; /* a backslash */
        temporary_folder = narrow_path(path);
    }
    const char *variable = environment_text("LOCALAPPDATA");
    wchar_t *wide = variable ? wide_text(variable) : NULL;
    cache_folder = wide ? narrow_path(wide) : NULL;
    free(wide);
}

static struct os_once once;

const char *os_temporary_folder(void)
{
    os_once(&once, find_folders);
    return temporary_folder ? temporary_folder : "C:/Windows/Temp";
}

const char *os_cache_folder(const char **below)
{
    os_once(&once, find_folders);
    *below = "";
    return cache_folder;
}

bool os_path_is_absolute(const char *path)
{
    return path[0] == '/' || path[0] == '\\' || (path[0] && path[1] == ':');
}

char *os_working_folder(void)
{
    DWORD count = GetCurrentDirectoryW(0, NULL);
    wchar_t *wide = checked(count > 0) ? calloc(count, sizeof *wide) : NULL;
    char *folder = wide && GetCurrentDirectoryW(count, wide) < count ? narrow_path(wide) : NULL;
    free(wide);
    return folder;
}
