/* Settings from environment variables. An empty variable counts as unset. */
#ifndef CLARION_UTIL_ENVIRONMENT_H
#define CLARION_UTIL_ENVIRONMENT_H

#include <stdbool.h>
#include <stddef.h>

/* NULL when unset, and in a set-user-ID program. */
const char *environment_text(const char *name);

/* "0" is false, and any other text true. */
bool environment_flag(const char *name, bool fallback);

/* Any text but a decimal number from low to high gets a warning on standard error, and the fallback. */
size_t environment_number(const char *name, size_t low, size_t high, size_t fallback);

#endif
