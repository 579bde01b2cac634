#include "os/library.h"

#include "os/windows/text.h"

#include <stdlib.h>
#include <string.h>
#include <windows.h>

#include <psapi.h> /* It needs windows.h first. */

#define MOST_PATH_CHARACTERS 32768
#define MOST_LIBRARIES 2048

const char os_cuda_library[] = "nvcuda.dll", os_vulkan_library[] = "vulkan-1.dll";

static const char *words_for(DWORD error)
{
    static _Thread_local char words[256];
    wchar_t wide[sizeof words / 3] = L"";
    FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK, NULL,
                   error, 0, wide, sizeof wide / sizeof *wide, NULL);
    int length = WideCharToMultiByte(CP_UTF8, 0, wide, -1, words, sizeof words, NULL, NULL) - 1;
    while (length > 0 && strchr(" .", words[length - 1]))
        words[--length] = '\0';
    return length > 0 ? words : "the system cannot load it";
}

/* A library that is given by its path may need others from its own folder. */
static DWORD search_for(const wchar_t *name, unsigned manner)
{
    if (manner & OS_LIBRARY_INSTALLED)
        return LOAD_LIBRARY_SEARCH_DEFAULT_DIRS;
    return name[0] && (name[1] == L':' || name[1] == L'\\') ? LOAD_WITH_ALTERED_SEARCH_PATH : 0;
}

void *os_library_open(const char *name, unsigned manner, const char **reason)
{
    wchar_t *wide = basename(name) == name ? wide_text(name) : wide_path(name);
    DWORD mode; /* A failure would else open a dialogue. */
    SetThreadErrorMode(SEM_FAILCRITICALERRORS | SEM_NOOPENFILEERRORBOX, &mode);
    HMODULE library = wide ? LoadLibraryExW(wide, NULL, search_for(wide, manner)) : NULL;
    if (reason)
        *reason = library ? NULL : words_for(wide ? GetLastError() : ERROR_OUTOFMEMORY);
    SetThreadErrorMode(mode, NULL);
    free(wide);
    return library;
}

void *os_library_if_loaded(const char *name)
{
    HMODULE library = NULL;
    wchar_t *wide = basename(name) == name ? wide_text(name) : wide_path(name);
    if (wide)
        GetModuleHandleExW(0, wide, &library);
    free(wide);
    return library;
}

bool os_try_loaded_libraries(const char *part, bool (*accepts)(void *library, void *data), void *data)
{
    HMODULE *list = (HMODULE *)calloc(MOST_LIBRARIES, sizeof(HMODULE)), library;
    DWORD size;
    bool is_accepted = false;
    if (list && EnumProcessModules(GetCurrentProcess(), list, MOST_LIBRARIES * sizeof(HMODULE), &size))
        for (size_t index = 0; !is_accepted && index < MOST_LIBRARIES && list[index]; index++)
            if (GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, (const wchar_t *)list[index], &library)) {
                is_accepted = strcasestr(os_library_path(library), part) && accepts(library, data);
                FreeLibrary(library);
            }
    free((void *)list);
    return is_accepted;
}

void os_library_close(void *library)
{
    FreeLibrary(library);
}

const char *os_library_path(void *library)
{
    static _Thread_local char *path;
    free(path);
    wchar_t *wide = calloc(MOST_PATH_CHARACTERS, sizeof *wide);
    path = wide && GetModuleFileNameW(library, wide, MOST_PATH_CHARACTERS) ? narrow_path(wide) : NULL;
    free(wide);
    return path ? path : "";
}

void *os_library_symbol(void *library, const char *name)
{
    return (void *)GetProcAddress(library, name);
}

const void *os_library_pin(const void *address)
{
    HMODULE library = NULL;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN, address, &library);
    return library;
}

/* A program's file has the names only of what it exports. */
void *os_executable_variable(const char *name)
{
    return os_library_symbol(GetModuleHandleW(NULL), name);
}
