/* For a program of our own, which may change its whole process. The driver uses none of this. */
#ifndef CLARION_OS_COMMAND_H
#define CLARION_OS_COMMAND_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

/* Undoes what the parent may have left odd, such as closed standard streams. Fails with errno set. */
bool os_command_prepare(void);

/* The program's own full path, without links, to be freed; or null with errno set. */
char *os_command_path(void);

bool os_is_terminal(FILE *stream);

/* Null removes the variable. */
void os_set_variable(const char *name, const char *value);

/* Runs the function on each of an array's items, each on a thread of its own. Returns 0 or an errno value. */
int os_run_threads(void *(*function)(void *item), void *items, size_t count, size_t item_size);

/* Gives the usual signals a handler that ends the process. The second names each that has since lost it. */
void os_catch_signals(void);
void os_list_lost_signals(void (*visit)(const char *name, void *data), void *data);

#endif
