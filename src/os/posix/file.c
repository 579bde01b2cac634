#include "os/file.h"

#include "os/posix/handles.h"
#include "os/posix/status.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

static bool is_own_file(int descriptor)
{
    struct stat status;
    return fstat(descriptor, &status) == 0 && status.st_uid == geteuid() && status.st_nlink == 1;
}

bool os_file_open(struct os_file *file, const char *path, enum os_file_use use)
{
    static const int flags[] = {
        [OS_FILE_READ] = O_RDONLY | O_NONBLOCK,
        [OS_FILE_APPEND] = O_WRONLY | O_CREAT | O_APPEND,
        [OS_FILE_APPEND_TO_OWN] = O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_NONBLOCK,
        [OS_FILE_WRITE_IN_PLACE] = O_WRONLY | O_CREAT,
        [OS_FILE_WRITE_NEW] = O_WRONLY | O_CREAT | O_EXCL,
    };
    int descriptor = open(path, flags[use] | O_CLOEXEC | O_NOCTTY, use == OS_FILE_APPEND ? 0666 : 0600);
    file->number = descriptor = above_standard_streams(descriptor);
    if (descriptor < 0 || use != OS_FILE_APPEND_TO_OWN || is_own_file(descriptor))
        return descriptor >= 0;
    close(descriptor);
    errno = EACCES;
    return false;
}

bool os_file_close(struct os_file file)
{
    return close((int)file.number) == 0;
}

bool os_file_read(struct os_file file, uint64_t offset, void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = pread((int)file.number, (char *)data + done, size - done, (off_t)(offset + done));
        if (count > 0)
            done += (size_t)count;
        else if (count == 0 || errno != EINTR)
            return false;
    }
    return true;
}

/* Writing beyond the process's limit would raise SIGXFSZ, which ends the host. Files in memory count too. */
static bool may_write(int descriptor, size_t size)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return true;
    off_t position = lseek(descriptor, 0, fcntl(descriptor, F_GETFL) & O_APPEND ? SEEK_END : SEEK_CUR);
    return position < 0 || (rlim_t)position + size <= limit.rlim_cur;
}

bool os_file_write(struct os_file file, const void *data, size_t size)
{
    if (!may_write((int)file.number, size)) {
        errno = EFBIG;
        return false;
    }
    for (size_t done = 0; done < size;) {
        ssize_t count = write((int)file.number, (const char *)data + done, size - done);
        if (count > 0)
            done += (size_t)count;
        else if (count == 0 || errno != EINTR)
            return false;
    }
    return true;
}

static uint64_t to_nanoseconds(struct timespec time)
{
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

struct os_file_status status_from_stat(const struct stat *status)
{
    enum os_file_kind other_kind = S_ISDIR(status->st_mode) ? OS_FOLDER : OS_SPECIAL_FILE;
    return (struct os_file_status){
        .kind = S_ISREG(status->st_mode) ? OS_ORDINARY_FILE : other_kind,
        .size = (uint64_t)status->st_size,
        .read_at = to_nanoseconds(status->st_atim),
        .written_at = to_nanoseconds(status->st_mtim),
        .changed_at = to_nanoseconds(status->st_ctim),
    };
}

bool os_file_status(struct os_file file, struct os_file_status *status)
{
    struct stat found;
    if (fstat((int)file.number, &found) != 0)
        return false;
    *status = status_from_stat(&found);
    return true;
}

bool os_path_status(const char *path, struct os_file_status *status)
{
    struct stat found;
    if (stat(path, &found) != 0)
        return false;
    *status = status_from_stat(&found);
    return true;
}
