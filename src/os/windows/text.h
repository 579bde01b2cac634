/* Between the source's UTF-8 and the system's UTF-16. The caller frees each result; a failure gives null, with errno
 * set. Paths that leave this folder have forward slashes, and those that come in may have either kind. */
#ifndef CLARION_OS_WINDOWS_TEXT_H
#define CLARION_OS_WINDOWS_TEXT_H

#include <wchar.h>

/* Text that is not UTF-8 is taken to be in the application's code page. */
wchar_t *wide_text(const char *text);
char *narrow_text(const wchar_t *text);

/* With backslashes, and with the prefix that lifts the limit on length if it needs that. */
wchar_t *wide_path(const char *path);
char *narrow_path(const wchar_t *path);

#endif
