/* The application's own file, as a debugger sees it. */
#ifndef CLARION_DEVICE_CPU_EXECUTABLE_H
#define CLARION_DEVICE_CPU_EXECUTABLE_H

/* A global variable that the executable defines, even if it does not export it, or null. This reads the file. */
void *executable_variable(const char *name);

#endif
