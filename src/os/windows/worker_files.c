/* A file in memory is a pipe that workers write to, and what has come out of it. */
#include "os/worker.h"

#include "os/clock.h"
#include "os/windows/pipe.h"
#include "os/windows/service.h"
#include "util/numbers.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NANOSECONDS_PER_MILLISECOND 1000000

static struct file {
    HANDLE ends[2];
    char *bytes;
    size_t size, capacity;
    bool is_full;
} files[MOST_FILES];

/* Null if memory has run out. */
static char *extend(struct file *file, size_t size)
{
    if (file->size + size > file->capacity) {
        char *larger = realloc(file->bytes, 2 * (file->size + size));
        file->is_full |= !larger;
        if (!larger)
            return NULL;
        file->bytes = larger;
        file->capacity = 2 * (file->size + size);
    }
    file->size += size;
    return file->bytes + file->size - size;
}

static struct file *collected(int number)
{
    struct file *file = &files[number];
    size_t count = file->ends[0] ? pipe_count(file->ends[0]) : 0;
    char *room = count ? extend(file, count) : NULL;
    if (room)
        pipe_receive(file->ends[0], room, count);
    return file;
}

void files_collect(const HANDLE ends[2], unsigned milliseconds)
{
    HANDLE pipes[MOST_FILES];
    unsigned count = 0;
    for (int number = 0; number < MOST_FILES; number++)
        if (files[number].ends[0])
            pipes[count++] = files[number].ends[0];
    uint64_t end = clock_nanoseconds() / NANOSECONDS_PER_MILLISECOND + milliseconds;
    for (uint64_t now; (now = clock_nanoseconds() / NANOSECONDS_PER_MILLISECOND) < end &&
                       pipe_await(pipes, count, ends, 2, (unsigned)(end - now)) &&
                       WaitForMultipleObjects(2, ends, FALSE, 0) == WAIT_TIMEOUT;)
        for (int number = 0; number < MOST_FILES; number++)
            collected(number);
}

HANDLE file_writing_end(int number)
{
    return files[number].ends[1];
}

bool file_adopt(int number, HANDLE writing_end)
{
    int descriptor = _open_osfhandle((intptr_t)writing_end, _O_WRONLY | _O_BINARY);
    if (descriptor < 0 || (descriptor != number && (_dup2(descriptor, number) != 0 || _close(descriptor) != 0)))
        return false;
    /* This C library would keep back what goes to a pipe. */
    return number != _fileno(stderr) || setvbuf(stderr, NULL, _IONBF, 0) == 0;
}

/* The pipe serves one job after another. */
bool os_file_create(int number)
{
    errno = EMFILE;
    if (number >= MOST_FILES)
        return false;
    struct file *file = collected(number);
    file->size = 0;
    file->is_full = false;
    if (file->ends[0])
        return true;
    HANDLE ends[2];
    if (!pipe_create(ends, true) || !file_adopt(number, ends[1]))
        return false;
    *file = (struct file){.ends = {ends[0], (HANDLE)_get_osfhandle(number)}};
    return true;
}

bool os_file_append(int number, const void *data, size_t size)
{
    if (number < MOST_FILES && files[number].ends[0]) {
        char *room = extend(collected(number), size);
        return room ? memcpy(room, data, size) != NULL : !size;
    }
    _setmode(number, _O_BINARY);
    for (size_t done = 0; done < size;) {
        int count = _write(number, (const char *)data + done, (unsigned)min_size(size - done, MIB));
        if (count <= 0)
            return false;
        done += (size_t)count;
    }
    return true;
}

size_t os_file_size(int number)
{
    return collected(number)->size;
}

bool os_file_is_full(int number)
{
    return files[number].is_full;
}

const void *os_file_contents(int number, size_t *size)
{
    const struct file *file = collected(number);
    *size = file->size;
    errno = ENOMEM;
    if (file->is_full)
        return NULL;
    return file->size ? file->bytes : "";
}

/* Handles and the C library's files are numbered apart. */
void os_handle_renumber(__attribute__((unused)) struct os_handle *handle, __attribute__((unused)) int number)
{
}
