#include "os/windows/pipe.h"

#include "os/clock.h"
#include "os/windows/error.h"
#include "util/numbers.h"

#include <stdatomic.h>
#include <stdio.h>

#define BUFFER_BYTES (256 * KIB)
#define MOST_BYTES_AT_ONCE MIB

/* Only a pipe with a name can be waited for. It takes one client, so if another comes first, this fails. */
bool pipe_create(HANDLE ends[2], bool is_for_c_library)
{
    static _Atomic unsigned count;
    char name[80];
    snprintf(name, sizeof name, "\\\\.\\pipe\\clarion-%lu-%u-%llx", GetCurrentProcessId(), count++,
             clock_nanoseconds());
    ends[0] = CreateNamedPipeA(name, PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
                               PIPE_REJECT_REMOTE_CLIENTS, 1, BUFFER_BYTES, BUFFER_BYTES, 0, NULL);
    if (!checked(ends[0] != INVALID_HANDLE_VALUE))
        return false;
    ends[1] = CreateFileA(name, GENERIC_READ | GENERIC_WRITE, 0, NULL, OPEN_EXISTING,
                          is_for_c_library ? 0 : FILE_FLAG_OVERLAPPED, NULL);
    if (checked(ends[1] != INVALID_HANDLE_VALUE))
        return true;
    CloseHandle(ends[0]);
    return false;
}

/* With one transfer at a time, the pipe itself tells of its end, and no event is needed. */
static bool transfer(HANDLE pipe, char *data, size_t size, bool sends)
{
    DWORD count = 0;
    for (size_t done = 0; done < size; done += count) {
        OVERLAPPED request = {0};
        DWORD wanted = (DWORD)min_size(size - done, MOST_BYTES_AT_ONCE);
        bool is_started = (sends ? WriteFile(pipe, data + done, wanted, NULL, &request)
                                 : ReadFile(pipe, data + done, wanted, NULL, &request)) ||
                          GetLastError() == ERROR_IO_PENDING;
        if (!checked(is_started && GetOverlappedResult(pipe, &request, &count, TRUE)))
            return false;
    }
    return true;
}

bool pipe_send(HANDLE pipe, const void *data, size_t size)
{
    return transfer(pipe, (char *)data, size, true);
}

bool pipe_receive(HANDLE pipe, void *data, size_t size)
{
    return transfer(pipe, data, size, false);
}

DWORD pipe_count(HANDLE pipe)
{
    DWORD count = 0;
    return PeekNamedPipe(pipe, NULL, 0, NULL, &count, NULL) ? count : 0;
}

bool pipe_is_broken(HANDLE pipe)
{
    return !PeekNamedPipe(pipe, NULL, 0, NULL, NULL, NULL);
}

/* A read of no bytes ends when there are some. */
bool pipe_await(const HANDLE *pipes, unsigned pipe_count, const HANDLE *others, unsigned other_count,
                unsigned milliseconds)
{
    OVERLAPPED requests[MOST_AWAITED] = {0};
    HANDLE awaited[MOST_AWAITED];
    char nothing;
    unsigned started = 0;
    for (; started < pipe_count; started++) {
        if (ReadFile(pipes[started], &nothing, 0, NULL, &requests[started]) || GetLastError() != ERROR_IO_PENDING)
            break;
        awaited[started] = pipes[started];
    }
    for (unsigned index = 0; index < other_count; index++)
        awaited[pipe_count + index] = others[index];
    bool has_news = started < pipe_count ||
                    WaitForMultipleObjects(pipe_count + other_count, awaited, FALSE, milliseconds) != WAIT_TIMEOUT;
    while (started--) {
        DWORD count;
        CancelIoEx(pipes[started], &requests[started]);
        GetOverlappedResult(pipes[started], &requests[started], &count, TRUE);
    }
    return has_news;
}
