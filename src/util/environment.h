/* Settings from environment variables, as they were at the first call here: another thread may change them at any time.
 * An empty variable counts as unset. */
#ifndef CLARION_UTIL_ENVIRONMENT_H
#define CLARION_UTIL_ENVIRONMENT_H

#include <stdbool.h>
#include <stddef.h>

/* Each is NAME=VALUE, and the list ends with null. It is empty in a set-user-ID program. */
char *const *environment_variables(void);

/* NULL when unset, and in a set-user-ID program. */
const char *environment_text(const char *name);

/* Even if it is empty. */
bool environment_is_set(const char *name);

/* "0" is false, and any other text true. */
bool environment_flag(const char *name, bool fallback);

/* Any text but a decimal number from low to high gets a warning on standard error, and the fallback. */
size_t environment_number(const char *name, size_t low, size_t high, size_t fallback);

#endif
