/* Something that the driver holds open in the application's process. The application may close it, and give its number
 * to a file of its own: the handle then counts as closed. The child of a fork inherits none. */
#ifndef CLARION_OS_HANDLE_H
#define CLARION_OS_HANDLE_H

#include <stdbool.h>
#include <stdint.h>

/* Zeros are a closed handle. An open one must not move. */
struct os_handle {
    bool is_open;
    int number;
    uint64_t device, inode;
    struct os_handle *next;
};

void os_handle_close(struct os_handle *handle);

#endif
