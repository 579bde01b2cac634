#include "os/windows/text.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

#define LONG_PREFIX L"\\\\?\\"
#define LONG_NETWORK_PREFIX LONG_PREFIX L"UNC\\"
#define LENGTH(literal) (sizeof(literal) / sizeof(wchar_t) - 1)
/* A folder's path must leave room for a short name. */
#define MOST_PLAIN_LENGTH (MAX_PATH - 13)

wchar_t *wide_text(const char *text)
{
    UINT page = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, NULL, 0) ? CP_UTF8 : CP_ACP;
    int count = MultiByteToWideChar(page, 0, text, -1, NULL, 0);
    wchar_t *wide = calloc((size_t)count + 1, sizeof *wide);
    if (wide)
        MultiByteToWideChar(page, 0, text, -1, wide, count);
    return wide;
}

char *narrow_text(const wchar_t *text)
{
    int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
    char *narrow = calloc((size_t)size + 1, 1);
    if (narrow)
        WideCharToMultiByte(CP_UTF8, 0, text, -1, narrow, size, NULL, NULL);
    return narrow;
}

static bool starts_with(const wchar_t *text, const wchar_t *start)
{
    return wcsncmp(text, start, wcslen(start)) == 0;
}

/* The system takes a path with the prefix as it is, so it must be full, and have no "..". */
static wchar_t *with_long_prefix(const wchar_t *path, DWORD full_count)
{
    wchar_t *result = calloc(LENGTH(LONG_NETWORK_PREFIX) + full_count, sizeof *result);
    if (!result)
        return NULL;
    wchar_t *full = result + LENGTH(LONG_NETWORK_PREFIX);
    GetFullPathNameW(path, full_count, full, NULL);
    bool is_on_network = starts_with(full, L"\\\\");
    const wchar_t *prefix = is_on_network ? LONG_NETWORK_PREFIX : LONG_PREFIX, *rest = is_on_network ? full + 2 : full;
    wmemmove(result + wcslen(prefix), rest, wcslen(rest) + 1);
    /* NOLINTNEXTLINE(bugprone-not-null-terminated-result): the rest follows */
    return wmemcpy(result, prefix, wcslen(prefix));
}

wchar_t *wide_path(const char *path)
{
    wchar_t *wide = wide_text(path);
    if (!wide)
        return NULL;
    for (wchar_t *slash = wide; (slash = wcschr(slash, L'/'));)
        *slash = L'\\';
    DWORD full_count = GetFullPathNameW(wide, 0, NULL, NULL);
    if (full_count <= MOST_PLAIN_LENGTH || starts_with(wide, LONG_PREFIX))
        return wide;
    wchar_t *prefixed = with_long_prefix(wide, full_count);
    free(wide);
    return prefixed;
}

char *narrow_path(const wchar_t *path)
{
    bool is_on_network = starts_with(path, LONG_NETWORK_PREFIX);
    if (is_on_network)
        path += LENGTH(LONG_NETWORK_PREFIX) - 2;
    else if (starts_with(path, LONG_PREFIX))
        path += LENGTH(LONG_PREFIX);
    char *narrow = narrow_text(path);
    if (narrow && is_on_network)
        narrow[0] = '/';
    for (char *slash = narrow; slash && (slash = strchr(slash, '\\'));)
        *slash = '/';
    return narrow;
}
