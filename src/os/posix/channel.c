#include "os/posix/handles.h"
#include "os/service.h"

#include <errno.h>
#include <poll.h>
#include <sys/socket.h>

bool os_channel_send(const struct os_handle *channel, const void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = send(handle_descriptor(channel), (const char *)data + done, size - done, MSG_NOSIGNAL);
        if (count > 0)
            done += (size_t)count;
        else if (count == 0 || errno != EINTR)
            return false;
    }
    return true;
}

bool os_channel_receive(const struct os_handle *channel, void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = recv(handle_descriptor(channel), (char *)data + done, size - done, 0);
        if (count > 0)
            done += (size_t)count;
        else if (count == 0 || errno != EINTR)
            return false;
    }
    return true;
}

bool os_channel_is_abandoned(const struct os_handle *channel)
{
    return poll(&(struct pollfd){.fd = handle_descriptor(channel), .events = POLLRDHUP}, 1, 0) > 0;
}

bool os_channel_await(const struct os_handle *channel, unsigned milliseconds)
{
    struct pollfd wanted = {.fd = handle_descriptor(channel), .events = POLLIN};
    int count = wanted.fd < 0 ? 1 : poll(&wanted, 1, (int)milliseconds);
    return count > 0 || (count < 0 && errno != EINTR);
}
