/* For a library that stands in front of the program's OpenCL. It links the target `interposer`, and then sees each
 * look-up of a name that starts with "cl" in a library that the program opened itself. */
#ifndef CLARION_OS_INTERPOSER_H
#define CLARION_OS_INTERPOSER_H

/* The library defines this: what the program is to get, when the system found `found`. */
void *interposed_symbol(void *library, const char *name, void *found);

/* A look-up that is not interposed. */
void *os_true_symbol(void *library, const char *name);

/* Stands for the libraries that the program would have used without this one. */
void *os_later_libraries(void);

#endif
