#include "cli/support/files.h"

#include "cli/support/terminal.h"
#include "os/command.h"
#include "os/file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Keeps an endless file, such as /dev/zero, or one named by mistake from taking all memory. */
#define MAX_FILE_SIZE ((size_t)1 << 30)

static char *read_rest(FILE *file, size_t first_capacity, size_t *size)
{
    char *bytes = NULL;
    size_t length = 0, capacity = 0;
    while (!feof(file) && !ferror(file) && capacity < MAX_FILE_SIZE) {
        capacity = capacity ? capacity * 2 : first_capacity;
        bytes = reallocate(bytes, capacity, 1);
        length += fread(bytes + length, 1, capacity - length, file);
    }
    int error = length == capacity ? EFBIG : 0;
    if (ferror(file))
        error = errno;
    if (error) {
        free(bytes);
        errno = error;
        return NULL;
    }
    bytes[length] = '\0';
    if (size)
        *size = length;
    return bytes;
}

static char *read_file(const char *path, size_t first_capacity, size_t *size)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return NULL;
    char *bytes = read_rest(file, first_capacity, size);
    int error = errno;
    fclose(file);
    errno = error;
    return bytes;
}

char *read_stream(FILE *stream, size_t *size)
{
    return read_rest(stream, BUFSIZ, size);
}

char *read_whole_file(const char *path, size_t *size)
{
    return read_file(path, BUFSIZ, size);
}

/* The spare byte shows that the file has ended. */
char *read_large_file(const char *path, size_t *size)
{
    struct os_file_status status;
    return read_file(path, os_path_status(path, &status) ? saturating_size(status.size + 1) : BUFSIZ, size);
}

bool write_whole_file(const char *path, const void *bytes, size_t size)
{
    FILE *file = fopen(path, "wb");
    if (!file)
        return false;
    bool written = fwrite(bytes, 1, size, file) == size;
    return fclose(file) == 0 && written;
}

void save_file(const char *path, const void *bytes, size_t size)
{
    if (!write_whole_file(path, bytes, size))
        fail(STATUS_USAGE, "cannot write %s: %s", path, strerror(errno));
}

char *folder_of(const char *path)
{
    int length = (int)(basename(path) - path);
    bool is_root = length == 1 || (length == 3 && path[1] == ':');
    return length ? string_format("%.*s", is_root ? length : length - 1, path) : string_format(".");
}

char *own_path(const char *part)
{
    char *command = os_command_path();
    if (!command)
        fail(STATUS_FAULT, "cannot find this command's own file: %s", strerror(errno));
    char *programs = folder_of(command), *prefix = folder_of(programs);
    char *path = string_format("%s%s%s", prefix, *basename(prefix) ? "/" : "", part);
    free(prefix);
    free(programs);
    free(command);
    return path;
}
