/* Files that are open only briefly. A failure gives false or null, with errno set, and never a signal. */
#ifndef CLARION_OS_FILE_H
#define CLARION_OS_FILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct os_file {
    intptr_t number;
};

enum os_file_use {
    OS_FILE_READ,           /* It does not wait for the other end of a pipe. */
    OS_FILE_APPEND,         /* This and those below make the file if there is none. */
    OS_FILE_APPEND_TO_OWN,  /* For a folder where anybody may have put something of that name. */
    OS_FILE_WRITE_IN_PLACE, /* The old bytes stay until they are replaced. Only this user can read a new file. */
    OS_FILE_WRITE_NEW,      /* It fails if the name is taken. */
};

enum os_file_kind { OS_ORDINARY_FILE, OS_FOLDER, OS_SPECIAL_FILE };

struct os_file_status {
    enum os_file_kind kind;
    uint64_t size;
    uint64_t read_at, written_at, changed_at; /* as clock_calendar_nanoseconds; a new name or mode is a change too */
};

bool os_file_open(struct os_file *file, const char *path, enum os_file_use use);
bool os_file_close(struct os_file file);

/* These move every byte, or fail. */
bool os_file_read(struct os_file file, uint64_t offset, void *data, size_t size);
bool os_file_write(struct os_file file, const void *data, size_t size);

bool os_file_status(struct os_file file, struct os_file_status *status);
bool os_path_status(const char *path, struct os_file_status *status);

#endif
