/* Whole files, and where Clarion's other parts are. The caller frees each result. */
#ifndef CLARION_CLI_SUPPORT_FILES_H
#define CLARION_CLI_SUPPORT_FILES_H

#include <stdbool.h>
#include <stdio.h>

/* The bytes and a NUL after them, or NULL with errno set. Pipes and /proc work too. The size is optional. */
char *read_whole_file(const char *path, size_t *size);
/* The same for what is left of a stream. */
char *read_stream(FILE *stream, size_t *size);
/* The same for an ordinary file that may have more than a gibibyte. */
char *read_large_file(const char *path, size_t *size);
/* Sets errno when it fails. */
bool write_whole_file(const char *path, const void *bytes, size_t size);
/* Exits when it fails. */
void save_file(const char *path, const void *bytes, size_t size);

char *folder_of(const char *path);

/* The absolute path of a part, such as OWN_DRIVER, in the build tree, install or archive of this command. */
char *own_path(const char *part);

#endif
