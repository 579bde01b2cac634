#include "os/memory.h"

#include "os/file.h"
#include "util/numbers.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#define RUNNABLE (PROT_READ | PROT_EXEC)
#define STACK_GUARD_BYTES (64 * KIB)

void *os_pages_allocate(size_t size, size_t alignment, unsigned wishes)
{
    size_t page = (size_t)getpagesize(), spare = alignment > page ? alignment - page : 0;
    size = round_up(size, page);
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | (wishes & OS_PAGES_SPARSE ? MAP_NORESERVE : 0);
    char *block = mmap(NULL, size + spare, PROT_READ | PROT_WRITE, flags, -1, 0);
    if (block == MAP_FAILED)
        return NULL;
    size_t before = round_up((uintptr_t)block, alignment) - (uintptr_t)block;
    os_pages_free(block, before);
    os_pages_free(block + before + size, spare - before);
    if (wishes & (OS_PAGES_HUGE | OS_PAGES_SMALL))
        madvise(block + before, size, wishes & OS_PAGES_HUGE ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
    return block + before;
}

void os_pages_free(void *start, size_t size)
{
    if (size)
        munmap(start, size);
}

/* Returns a descriptor, or -1. */
static int copy_to_file(const char *start, size_t size)
{
    int file = memfd_create("clarion-kernel", MFD_CLOEXEC);
    if (file < 0 || os_file_write((struct os_file){file}, start, size))
        return file;
    close(file);
    return -1;
}

static bool map_over(char *start, size_t size, int file)
{
    if (file < 0)
        return false;
    bool is_mapped = mmap(start, size, RUNNABLE, MAP_PRIVATE | MAP_FIXED, file, 0) != MAP_FAILED;
    close(file);
    return is_mapped;
}

/* systemd's MemoryDenyWriteExecute and SELinux can forbid running pages that were writable, but allow a file's. */
static bool protect(char *start, size_t size)
{
    return mprotect(start, size, RUNNABLE) == 0 || map_over(start, size, copy_to_file(start, size));
}

/* perf notes the file that is mapped at an address, but not that other pages are then moved there. To keep the file
 * mapped would not do: cutting a file short discards even the private copies of its pages. */
static bool protect_as_file(char *start, size_t size, const char *path)
{
    char *copy = os_pages_allocate(size, 1, 0);
    if (!copy)
        return false;
    memcpy(copy, start, size);
    if (protect(copy, size)) {
        map_over(start, size, open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
        if (mremap(copy, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, start) != MAP_FAILED)
            return true;
    }
    os_pages_free(copy, size);
    return false;
}

bool os_pages_make_code(char *start, size_t size, const char *path)
{
    if (!(path ? protect_as_file(start, size, path) : protect(start, size)))
        return false;
    __builtin___clear_cache(start, start + size);
    return true;
}

char *os_stack_allocate(size_t size)
{
    char *block = mmap(NULL, STACK_GUARD_BYTES + size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    if (block == MAP_FAILED)
        return NULL;
    char *limit = block + STACK_GUARD_BYTES;
    if (mprotect(limit, size, PROT_READ | PROT_WRITE) == 0)
        return limit;
    os_stack_free(limit, size);
    return NULL;
}

void os_stack_free(char *limit, size_t size)
{
    munmap(limit - STACK_GUARD_BYTES, STACK_GUARD_BYTES + size);
}

size_t os_address_limit(void)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_AS, &limit) == 0 ? saturating_size(limit.rlim_cur) : SIZE_MAX;
}

void *os_aligned_allocate(size_t alignment, size_t size)
{
    return aligned_alloc(alignment, size);
}

void os_aligned_free(void *block)
{
    free(block);
}

struct os_mapping os_mapping_at(uint64_t address)
{
    FILE *list = fopen("/proc/self/maps", "re");
    if (!list)
        return (struct os_mapping){0, UINT64_MAX, true};
    struct os_mapping found = {0};
    char *line = NULL, *rest;
    for (size_t capacity = 0; !found.size && getline(&line, &capacity, list) > 0;) {
        uint64_t start = strtoull(line, &rest, 16), end = strtoull(rest + 1, &rest, 16);
        if (start <= address && address < end && rest[1] == 'r')
            found = (struct os_mapping){start, end - start, rest[2] == 'w'};
    }
    free(line);
    fclose(list);
    return found;
}

/* Through a pipe, so that a bad address is only an error. A sanitiser would take the library's write for an access. */
bool os_copy_if_readable(void *to, uintptr_t from, size_t size)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC | O_NONBLOCK) != 0)
        return false;
    bool is_copied = syscall(SYS_write, ends[1], from, size) == (long)size && read(ends[0], to, size) == (ssize_t)size;
    close(ends[0]);
    close(ends[1]);
    return is_copied;
}
