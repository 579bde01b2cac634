#include "os/posix/handles.h"

#include <fcntl.h>
#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct os_handle *open_handles;

void handles_lock(void)
{
    pthread_mutex_lock(&mutex);
}

void handles_unlock(void)
{
    pthread_mutex_unlock(&mutex);
}

int above_standard_streams(int descriptor)
{
    if (descriptor < 0 || descriptor > STDERR_FILENO)
        return descriptor;
    int moved = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(descriptor);
    return moved;
}

bool handle_adopt(struct os_handle *handle, int descriptor)
{
    struct stat status;
    descriptor = above_standard_streams(descriptor);
    if (descriptor < 0 || fstat(descriptor, &status) != 0)
        return false;
    *handle = (struct os_handle){true, descriptor, status.st_dev, status.st_ino, open_handles};
    open_handles = handle;
    return true;
}

int handle_descriptor(const struct os_handle *handle)
{
    struct stat status;
    bool is_ours = handle->is_open && fstat(handle->number, &status) == 0 && status.st_dev == handle->device &&
                   status.st_ino == handle->inode;
    return is_ours ? handle->number : -1;
}

void handle_drop(struct os_handle *handle)
{
    if (!handle->is_open)
        return;
    int descriptor = handle_descriptor(handle);
    if (descriptor >= 0)
        close(descriptor);
    struct os_handle **link = &open_handles;
    while (*link != handle)
        link = &(*link)->next;
    *link = handle->next;
    handle->is_open = false;
}

void os_handle_close(struct os_handle *handle)
{
    handles_lock();
    handle_drop(handle);
    handles_unlock();
}

static void drop_all_in_child(void)
{
    while (open_handles)
        handle_drop(open_handles);
    handles_unlock();
}

__attribute__((constructor)) static void watch_forks(void)
{
    pthread_atfork(handles_lock, handles_unlock, drop_all_in_child);
}
