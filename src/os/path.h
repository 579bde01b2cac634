/* Asking about paths, and making things there. A failure gives false or null, with errno set. */
#ifndef CLARION_OS_PATH_H
#define CLARION_OS_PATH_H

#include <stdbool.h>

enum { OS_MAY_READ = 1, OS_MAY_WRITE = 2, OS_MAY_RUN = 4 /* or enter */ };

bool os_path_is_absolute(const char *path);
bool os_path_exists(const char *path);
bool os_path_allows(const char *path, unsigned rights);
/* True also of a link that leads nowhere. */
bool os_path_is_taken(const char *path);
bool os_is_same_file(const char *first, const char *second);

/* Succeeds too if the name is taken. */
bool os_make_folder(const char *path);
bool os_enter_folder(const char *path);
/* Replaces any file of the new name. */
bool os_rename(const char *from, const char *to);

/* The caller frees these results. The first is absolute and has no links. */
char *os_real_path(const char *path);
char *os_working_folder(void);
/* Makes an empty file whose path starts so. */
char *os_make_temporary_file(const char *start);

/* Visits the names in sorted order. */
typedef void os_path_visitor(const char *path, void *data);
bool os_list_folder(const char *folder, os_path_visitor *visit, void *data);

/* Windows does not have the rest. */

/* Visits the paths that match a shell's pattern, braces included, in sorted order. */
void os_match_paths(const char *pattern, os_path_visitor *visit, void *data);
/* To be freed. */
char *os_link_target(const char *path);
/* Finds the group whose members may read and write a file, unless that is the administrators'. Its name may be null. */
bool os_path_group(const char *path, unsigned *number, const char **name);

#endif
