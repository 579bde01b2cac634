/* Windows does not say which library it could not find. */
#include "os/inventory.h"

#include "os/library.h"
#include "os/path.h"
#include "os/windows/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

enum { LONGEST_PATH = 32768, DEEPEST_NEED = 8 };

static bool search(const wchar_t *folders, const wchar_t *name, wchar_t *found)
{
    DWORD length = *folders ? SearchPathW(folders, name, NULL, LONGEST_PATH, found, NULL) : 0;
    return length && length < LONGEST_PATH;
}

char *os_find_system_library(const char *name)
{
    wchar_t *wide = wide_text(name), *folders = calloc(2 * LONGEST_PATH, sizeof *folders);
    wchar_t *found = wide && folders ? folders + LONGEST_PATH : NULL;
    bool is_found =
        found && ((GetSystemDirectoryW(folders, LONGEST_PATH) && search(folders, wide, found)) ||
                  (GetWindowsDirectoryW(folders, LONGEST_PATH) && search(folders, wide, found)) ||
                  (GetEnvironmentVariableW(L"PATH", folders, LONGEST_PATH) && search(folders, wide, found)));
    char *path = is_found ? narrow_path(found) : NULL;
    free(folders);
    free(wide);
    return path;
}

static char *find_missing(const char *path, const char *driver, unsigned depth);

static char *find_missing_for(const char *name, const char *driver, unsigned depth)
{
    char *path;
    if (asprintf(&path, "%.*s%s", (int)(basename(driver) - driver), driver, name) < 0)
        return NULL;
    if (!os_path_exists(path)) {
        free(path);
        if (os_library_open(name, 0, NULL))
            return NULL;
        path = os_find_system_library(name);
    }
    char *missing = path ? find_missing(path, driver, depth + 1) : strdup(name);
    free(path);
    return missing;
}

static char *find_missing(const char *path, const char *driver, unsigned depth)
{
    wchar_t *wide = depth < DEEPEST_NEED && !os_library_open(path, 0, NULL) ? wide_path(path) : NULL;
    HMODULE mapped = wide ? LoadLibraryExW(wide, NULL, DONT_RESOLVE_DLL_REFERENCES) : NULL;
    free(wide);
    if (!mapped)
        return NULL;
    const char *image = (const char *)mapped;
    const IMAGE_NT_HEADERS *headers = (const void *)(image + ((const IMAGE_DOS_HEADER *)mapped)->e_lfanew);
    DWORD table = headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress;
    char *missing = NULL;
    for (const IMAGE_IMPORT_DESCRIPTOR *need = (const void *)(image + table); table && need->Name && !missing; need++)
        missing = find_missing_for(image + need->Name, driver, depth);
    FreeLibrary(mapped);
    return missing;
}

char *os_find_missing_library(const char *path)
{
    return find_missing(path, path, 0);
}
