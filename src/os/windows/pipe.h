/* Pipes that can be waited for with a limit on time. A failure gives false, with errno set. */
#ifndef CLARION_OS_WINDOWS_PIPE_H
#define CLARION_OS_WINDOWS_PIPE_H

#include <stdbool.h>
#include <windows.h>

/* Each end reads and writes. The functions below take the first, and the second unless it is for the C library. */
bool pipe_create(HANDLE ends[2], bool is_for_c_library);

/* These move every byte, or fail because the other end is closed. */
bool pipe_send(HANDLE pipe, const void *data, size_t size);
bool pipe_receive(HANDLE pipe, void *data, size_t size);

/* How many bytes wait to be received. */
DWORD pipe_count(HANDLE pipe);
bool pipe_is_broken(HANDLE pipe);

enum { MOST_AWAITED = 8 };

/* Waits until a pipe has bytes or is broken, or one of the other objects is signalled. False if the time ran out. */
bool pipe_await(const HANDLE *pipes, unsigned pipe_count, const HANDLE *others, unsigned other_count,
                unsigned milliseconds);

#endif
