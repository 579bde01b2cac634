#include "os/path.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <windows.h>

#include <psapi.h> /* It needs windows.h first. */

int setenv(const char *name, const char *value, int overwrites)
{
    return overwrites || !getenv(name) ? _putenv_s(name, value) : 0;
}

int unsetenv(const char *name)
{
    return _putenv_s(name, "");
}

void errx(int status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    exit(status);
}

int rand_r(unsigned *seed)
{
    *seed = *seed * 747796405U + 2891336453U;
    return (int)((*seed ^ *seed >> 16) * 277803737U >> 1);
}

int32_t jrand48(unsigned short state[3])
{
    uint64_t bits = 0;
    memcpy(&bits, state, 3 * sizeof *state);
    bits = bits * 0x5deece66d + 11;
    memcpy(state, &bits, 3 * sizeof *state);
    return (int32_t)(bits >> 16);
}

int vasprintf_by_position(char **text, const char *format, va_list arguments)
{
    if (!strstr(format, "%1$"))
        return __mingw_vasprintf(text, format, arguments);
    enum { ROOM = 1 << 16 };
    int (*print)(char *, size_t, const char *, va_list) =
        (void *)GetProcAddress(GetModuleHandleA("msvcrt.dll"), "_vsprintf_p");
    *text = malloc(ROOM);
    return *text ? print(*text, ROOM, format, arguments) : -1;
}

int memfd_create(const char *name, __attribute__((unused)) unsigned flags)
{
    char folder[MAX_PATH], path[MAX_PATH];
    return GetTempPathA(sizeof folder, folder) && GetTempFileNameA(folder, name, 0, path)
               ? open(path, O_RDWR | O_BINARY | O_TEMPORARY)
               : -1;
}

int posix_memalign(void **block, size_t alignment, size_t size)
{
    *block = _aligned_malloc(size, alignment);
    return *block ? 0 : ENOMEM;
}

static DWORD protection_for(int protection)
{
    if (protection & PROT_WRITE)
        return PAGE_READWRITE;
    return protection ? PAGE_READONLY : PAGE_NOACCESS;
}

void *mmap(void *start, size_t size, int protection, int flags, int file, long offset)
{
    (void)flags, (void)file, (void)offset;
    return VirtualAlloc(start, size, MEM_RESERVE | MEM_COMMIT, protection_for(protection));
}

int mprotect(void *start, size_t size, int protection)
{
    return VirtualProtect(start, size, protection_for(protection), &(DWORD){0}) ? 0 : -1;
}

int munmap(void *start, __attribute__((unused)) size_t size)
{
    return VirtualFree(start, 0, MEM_RELEASE) ? 0 : -1;
}

int mincore(void *start, size_t size, unsigned char *is_resident)
{
    for (size_t page = 0; page < size / getpagesize(); page++) {
        PSAPI_WORKING_SET_EX_INFORMATION facts = {.VirtualAddress = (char *)start + page * getpagesize()};
        if (!QueryWorkingSetEx(GetCurrentProcess(), &facts, sizeof facts))
            return -1;
        is_resident[page] = facts.VirtualAttributes.Valid;
    }
    return 0;
}

int sched_getaffinity(__attribute__((unused)) int thread, __attribute__((unused)) size_t size, cpu_set_t *cores)
{
    GROUP_AFFINITY group = {0};
    bool is_known = GetThreadGroupAffinity(GetCurrentThread(), &group);
    *cores = group.Mask;
    return is_known ? 0 : -1;
}

int fnmatch(const char *pattern, const char *name, int flags)
{
    if (*pattern == '*')
        return fnmatch(pattern + 1, name, flags) && (!*name || fnmatch(pattern, name + 1, flags));
    return *pattern != *name || (*name && fnmatch(pattern + 1, name + 1, flags));
}

struct search {
    const char *folder, *part, *rest;
    glob_t *found;
};

static void try_name(const char *name, void *data)
{
    const struct search *search = data;
    char *path;
    if (fnmatch(search->part, name, 0) == 0 && asprintf(&path, "%s%s%s", search->folder, name, search->rest) > 0) {
        glob(path, 1, NULL, search->found);
        free(path);
    }
}

/* Any flag makes it add to what it has found. */
int glob(const char *pattern, int flags, __attribute__((unused)) void *on_error, glob_t *found)
{
    if (!flags)
        *found = (glob_t){0};
    const char *star = strchr(pattern, '*');
    if (star) {
        const char *slash = memrchr(pattern, '/', (size_t)(star - pattern)), *rest = strchrnul(star, '/');
        const char *start = slash ? slash + 1 : pattern;
        char *folder = strndup(pattern, (size_t)(start - pattern)), *part = strndup(start, (size_t)(rest - start));
        os_list_folder(slash ? folder : ".", try_name, &(struct search){folder, part, rest, found});
        free(folder);
        free(part);
    } else if (os_path_exists(pattern)) {
        char **paths = realloc(found->gl_pathv, (found->gl_pathc + 1) * sizeof *paths);
        if (!paths)
            abort();
        found->gl_pathv = paths;
        found->gl_pathv[found->gl_pathc++] = strdup(pattern);
    }
    return !found->gl_pathc;
}

void globfree(glob_t *found)
{
    while (found->gl_pathc)
        free(found->gl_pathv[--found->gl_pathc]);
    free(found->gl_pathv);
}
