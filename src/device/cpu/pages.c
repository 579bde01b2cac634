#include "device/cpu/pages.h"

#include "toolchain/files.h"
#include "util/numbers.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define RUNNABLE (PROT_READ | PROT_EXEC)

char *pages_allocate(size_t size, size_t alignment)
{
    size_t page = (size_t)getpagesize(), spare = alignment > page ? alignment - page : 0;
    size = round_up(size, page);
    char *block = mmap(NULL, size + spare, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (block == MAP_FAILED)
        return NULL;
    size_t before = round_up((uintptr_t)block, alignment) - (uintptr_t)block;
    pages_free(block, before);
    pages_free(block + before + size, spare - before);
    return block + before;
}

void pages_free(char *start, size_t size)
{
    if (size)
        munmap(start, size);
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
    return mprotect(start, size, RUNNABLE) == 0 ||
           map_over(start, size, create_memory_file("clarion-kernel", start, size, 0));
}

/* perf notes the file that is mapped at an address, but not that other pages are then moved there. To keep the file
 * mapped would not do: cutting a file short discards even the private copies of its pages. */
static bool protect_as_file(char *start, size_t size, const char *path)
{
    char *copy = pages_allocate(size, 1);
    if (!copy)
        return false;
    memcpy(copy, start, size);
    if (protect(copy, size)) {
        map_over(start, size, open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
        if (mremap(copy, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, start) != MAP_FAILED)
            return true;
    }
    pages_free(copy, size);
    return false;
}

bool pages_make_code(char *start, size_t size, const char *path)
{
    if (!(path ? protect_as_file(start, size, path) : protect(start, size)))
        return false;
    __builtin___clear_cache(start, start + size);
    return true;
}
