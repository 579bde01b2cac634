#include "os/shared_file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

bool os_shared_file_open(struct os_file *file, const char *path)
{
    int descriptor = open(path, O_RDWR | O_CLOEXEC);
    file->number = descriptor;
    if (descriptor < 0 || TEMP_FAILURE_RETRY(flock(descriptor, LOCK_EX)) == 0)
        return descriptor >= 0;
    close(descriptor);
    return false;
}

void os_shared_file_close(struct os_file file)
{
    flock((int)file.number, LOCK_UN); /* Closing would not unlock it: a mapping keeps the file open. */
    close((int)file.number);
}

void os_shared_file_overwrite(struct os_file file, uint64_t offset, const void *data, size_t size)
{
    (void)!pwrite((int)file.number, data, size, (off_t)offset);
}

/* The blocks are allocated now, since a full disk would raise SIGBUS later. */
void *os_shared_file_extend(struct os_file file, uint64_t offset, size_t size)
{
    struct rlimit allowed;
    bool is_allowed = getrlimit(RLIMIT_FSIZE, &allowed) != 0 || offset + size <= allowed.rlim_cur;
    errno = is_allowed ? posix_fallocate((int)file.number, (off_t)offset, (off_t)size) : EFBIG;
    if (errno)
        return NULL;
    void *start = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, (int)file.number, (off_t)offset);
    return start == MAP_FAILED ? NULL : start;
}

void os_shared_file_unmap(void *start, size_t size)
{
    munmap(start, size);
}
