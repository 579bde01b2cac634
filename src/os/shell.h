/* How this system's users write paths and commands. */
#ifndef CLARION_OS_SHELL_H
#define CLARION_OS_SHELL_H

/* What stands between the paths in a variable such as PATH. */
extern const char os_list_separator[];
extern const char os_null_device[];

/* The text as one word of a command that is shown to the user, to be freed; or null when out of memory. */
char *os_shell_word(const char *text);

#endif
