/* clarion-register: offers the driver beside it to every program on this machine, or takes that back. */
#include "os/install.h"
#include "os/inventory.h"
#include "os/path.h"
#include "os/places.h"
#include "os/windows/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

#define ENVIRONMENT_KEY L"SYSTEM\\CurrentControlSet\\Control\\Session Manager\\Environment"

enum { BROADCAST_MILLISECONDS = 2000 };

static void *needed(void *memory)
{
    if (!memory) {
        fputs("clarion-register: out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    return memory;
}

static void check(LSTATUS error)
{
    if (error == ERROR_ACCESS_DENIED)
        fputs("clarion-register: only an administrator may do this\n", stderr);
    else if (error)
        fprintf(stderr, "clarion-register: the registry refuses, with error %ld\n", error);
    if (error)
        exit(EXIT_FAILURE);
}

static char *joined(const char *folder, const char *name)
{
    char *path;
    return needed(asprintf(&path, "%s/%s", folder, name) < 0 ? NULL : path);
}

static wchar_t *own_path(const char *part)
{
    char *prefix = needed(strdup(os_own_file()));
    for (int level = 0; level < 2 && strchr(prefix, '/'); level++)
        *strrchr(prefix, '/') = '\0';
    char *path = joined(prefix, part);
    wchar_t *wide = needed(wide_path(path));
    free(path);
    free(prefix);
    return wide;
}

static bool remove_key_if_empty(const char *name)
{
    HKEY key;
    DWORD keys = 1, values = 1;
    if (RegOpenKeyExA(HKEY_LOCAL_MACHINE, name, 0, KEY_READ, &key))
        return false;
    RegQueryInfoKeyA(key, NULL, NULL, NULL, &keys, NULL, NULL, &values, NULL, NULL, NULL, NULL);
    RegCloseKey(key);
    return !keys && !values && !RegDeleteKeyA(HKEY_LOCAL_MACHINE, name);
}

static void set_registered(bool is_wanted)
{
    wchar_t *driver = own_path(OWN_DRIVER);
    if (is_wanted) {
        check(RegSetKeyValueW(HKEY_LOCAL_MACHINE, L"" OS_VENDORS_KEY, driver, REG_DWORD, &(DWORD){0}, sizeof(DWORD)));
        return;
    }
    LSTATUS error = RegDeleteKeyValueW(HKEY_LOCAL_MACHINE, L"" OS_VENDORS_KEY, driver);
    check(error == ERROR_FILE_NOT_FOUND ? ERROR_SUCCESS : error);
    char key[] = OS_VENDORS_KEY;
    while (strchr(key, '\\') && remove_key_if_empty(key))
        *strrchr(key, '\\') = '\0';
}

/* Takes one separator with each entry, and leaves all else as it was. */
static void remove_entry(wchar_t *list, const wchar_t *folder)
{
    for (wchar_t *entry = list; *entry;) {
        size_t length = wcscspn(entry, L";");
        wchar_t *rest = entry + length + (entry[length] == L';');
        if (length != wcslen(folder) || _wcsnicmp(entry, folder, length) != 0)
            entry = rest;
        else if (!entry[length] && entry > list)
            *--entry = L'\0';
        else
            wmemmove(entry, rest, wcslen(rest) + 1);
    }
}

/* Not in the installer's script, whose strings would cut a long PATH short. */
static void set_on_path(bool is_wanted)
{
    const DWORD kinds = RRF_RT_REG_SZ | RRF_RT_REG_EXPAND_SZ | RRF_NOEXPAND;
    wchar_t *folder = own_path("bin");
    DWORD type = REG_EXPAND_SZ, size = 0;
    LSTATUS error = RegGetValueW(HKEY_LOCAL_MACHINE, ENVIRONMENT_KEY, L"Path", kinds, NULL, NULL, &size);
    wchar_t *list = needed(calloc(size / sizeof *list + wcslen(folder) + 2, sizeof *list));
    if (error != ERROR_FILE_NOT_FOUND)
        check(error ? error : RegGetValueW(HKEY_LOCAL_MACHINE, ENVIRONMENT_KEY, L"Path", kinds, &type, list, &size));
    remove_entry(list, folder);
    if (is_wanted)
        wcscat(wcscat(list, *list ? L";" : L""), folder);
    size = (DWORD)((wcslen(list) + 1) * sizeof *list);
    check(RegSetKeyValueW(HKEY_LOCAL_MACHINE, ENVIRONMENT_KEY, L"Path", type, list, size));
    free(list);
    SendMessageTimeoutW(HWND_BROADCAST, WM_SETTINGCHANGE, 0, (LPARAM)L"Environment", SMTO_ABORTIFHUNG,
                        BROADCAST_MILLISECONDS, NULL);
}

/* A link is left alone, since it may lead to what is not ours. */
static void empty_and_remove(const char *folder, os_path_visitor *remove_item)
{
    wchar_t *wide = needed(wide_path(folder));
    if (!(GetFileAttributesW(wide) & FILE_ATTRIBUTE_REPARSE_POINT) &&
        os_list_folder(folder, remove_item, (void *)folder))
        RemoveDirectoryW(wide);
}

static void remove_file(const char *name, void *folder)
{
    DeleteFileW(needed(wide_path(joined(folder, name))));
}

static void remove_shelf(const char *name, void *cache)
{
    if (strlen(name) == 2 && strspn(name, "0123456789abcdef") == 2)
        empty_and_remove(joined(cache, name), remove_file);
}

static void remove_cache(void)
{
    const char *below, *caches = os_cache_folder(&below);
    if (caches)
        empty_and_remove(joined(caches, "clarion"), remove_shelf);
}

int main(int argc, char **argv)
{
    bool removes = false, changes_path = false, removes_cache = false;
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--remove") == 0) {
            removes = true;
        } else if (strcmp(argv[i], "--path") == 0) {
            changes_path = true;
        } else if (strcmp(argv[i], "--remove-cache") == 0) {
            removes = removes_cache = true;
        } else {
            puts("Usage: clarion-register [--remove | --remove-cache] [--path]\n\n"
                 "Offers this copy of Clarion's driver to every program. It needs an administrator.\n\n"
                 "  --remove        take that back\n"
                 "  --remove-cache  the same, and delete this user's compiled kernels\n"
                 "  --path          also add this folder to the system's PATH, or take it off");
            return strcmp(argv[i], "--help") == 0 ? EXIT_SUCCESS : 2;
        }
    }
    set_registered(!removes);
    if (changes_path)
        set_on_path(!removes);
    if (removes_cache)
        remove_cache();
    return EXIT_SUCCESS;
}
