/* A file that several processes add to, through memory. */
#ifndef CLARION_OS_SHARED_FILE_H
#define CLARION_OS_SHARED_FILE_H

#include "os/file.h"

/* Opens a file that exists, and waits for its lock. Fails with errno set. */
bool os_shared_file_open(struct os_file *file, const char *path);
void os_shared_file_close(struct os_file file);

void os_shared_file_overwrite(struct os_file file, uint64_t offset, const void *data, size_t size);

/* Makes the file grow by a range and maps that, or fails with errno set. What is stored there is kept, however the
 * process ends. The mapping outlasts the open file. */
void *os_shared_file_extend(struct os_file file, uint64_t offset, size_t size);
void os_shared_file_unmap(void *start, size_t size);

#endif
