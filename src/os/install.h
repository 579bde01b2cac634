#ifndef CLARION_OS_INSTALL_H
#define CLARION_OS_INSTALL_H

#include <stdbool.h>

#include <stddef.h>

/* The full path, without links, that this code's program or library had when it was loaded; or "". */
const char *os_own_file(void);

/* What ends the name of a program's file. */
extern const char os_program_suffix[];

/* Whether a backslash parts the names in a path. */
extern const bool os_paths_have_backslashes;

enum { MOST_BUILD_ID_BYTES = 32 };

/* Reads the hash that the linker left in a program's file. Returns its length, or 0. */
size_t os_build_id(const char *path, unsigned char id[MOST_BUILD_ID_BYTES]);

#endif
