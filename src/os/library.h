/* Shared libraries. A failure gives null, and leaves no error behind for the application to find. */
#ifndef CLARION_OS_LIBRARY_H
#define CLARION_OS_LIBRARY_H

#include <stdbool.h>

enum {
    OS_LIBRARY_LAZY = 1,      /* A function that it lacks is an error only when called. */
    OS_LIBRARY_GLOBAL = 2,    /* Libraries that are loaded later bind to it. */
    OS_LIBRARY_INSTALLED = 4, /* It is never taken from the working folder, as Windows would. */
};

/* The names that GPUs' drivers have on this system. */
extern const char os_cuda_library[], os_vulkan_library[];

/* Unless `reason` is null, a failure points it at words that last until the next call here. */
void *os_library_open(const char *name, unsigned manner, const char **reason);
/* These two load nothing new. The second tries each library with that text in its path, until one is accepted. */
void *os_library_if_loaded(const char *name);
bool os_try_loaded_libraries(const char *part, bool (*accepts)(void *library, void *data), void *data);
void os_library_close(void *library);

/* "" if it is not known. It lasts until this thread's next call here. */
const char *os_library_path(void *library);
void *os_library_symbol(void *library, const char *name);

/* What a file is for, if not this program's architecture; "" if it is no library or program; or else null. */
const char *os_foreign_architecture(const char *path);

/* Keeps the library that holds an address loaded for good, and returns where it starts. */
const void *os_library_pin(const void *address);

/* A global variable that the executable defines, even if it does not export it. This reads the file. */
void *os_executable_variable(const char *name);

#endif
