/* Shared libraries. A failure gives null, and leaves no error behind for the application to find. */
#ifndef CLARION_OS_LIBRARY_H
#define CLARION_OS_LIBRARY_H

#include <stdbool.h>

void *os_library_open(const char *name);
/* These two load nothing new. The second takes the first library whose file has a name that starts so. */
void *os_library_if_loaded(const char *name);
void *os_library_loaded_as(const char *start_of_name);
void os_library_close(void *library);

void *os_library_symbol(void *library, const char *name);

/* Keeps the library that holds an address loaded for good, and returns where it starts. */
const void *os_library_pin(const void *address);

/* A global variable that the executable defines, even if it does not export it. This reads the file. */
void *os_executable_variable(const char *name);

#endif
