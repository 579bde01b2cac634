#include "os/service.h"
#include "os/windows/handles.h"
#include "os/windows/pipe.h"

bool os_channel_send(const struct os_handle *channel, const void *data, size_t size)
{
    return pipe_send(system_handle(channel), data, size);
}

bool os_channel_receive(const struct os_handle *channel, void *data, size_t size)
{
    return pipe_receive(system_handle(channel), data, size);
}

bool os_channel_is_abandoned(const struct os_handle *channel)
{
    return pipe_is_broken(system_handle(channel));
}

bool os_channel_await(const struct os_handle *channel, unsigned milliseconds)
{
    return pipe_await((HANDLE[]){system_handle(channel)}, 1, NULL, 0, milliseconds);
}
