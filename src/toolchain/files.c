#include "toolchain/files.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

/* Writing beyond the process's limit would raise SIGXFSZ, which ends the host. Files in memory count too. */
static bool may_write(int descriptor, size_t size)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY ||
           (rlim_t)lseek(descriptor, 0, SEEK_CUR) + size <= limit.rlim_cur;
}

bool write_all(int descriptor, const void *data, size_t size)
{
    if (!may_write(descriptor, size)) {
        errno = EFBIG;
        return false;
    }
    for (size_t done = 0; done < size;) {
        ssize_t count = write(descriptor, (const char *)data + done, size - done);
        if (count > 0)
            done += (size_t)count;
        else if (count == 0 || errno != EINTR)
            return false;
    }
    return true;
}

int create_memory_file(const char *name, const void *data, size_t size, int lowest)
{
    if (lowest <= STDERR_FILENO)
        lowest = STDERR_FILENO + 1;
    int descriptor = memfd_create(name, MFD_CLOEXEC);
    if (descriptor >= 0 && descriptor < lowest) {
        int moved = fcntl(descriptor, F_DUPFD_CLOEXEC, lowest);
        close(descriptor);
        descriptor = moved;
    }
    if (descriptor >= 0 && !(write_all(descriptor, data, size) && lseek(descriptor, 0, SEEK_SET) == 0)) {
        close(descriptor);
        return -1;
    }
    return descriptor;
}
