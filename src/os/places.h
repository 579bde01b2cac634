/* Where the system expects things to be kept. */
#ifndef CLARION_OS_PLACES_H
#define CLARION_OS_PLACES_H

const char *os_temporary_folder(void);

/* The folder for a user's caches is the result followed by `below`. Null if the user has none. */
const char *os_cache_folder(const char **below);

#endif
