/* Where the cache is, and whether it can be used. This needs nothing of the compiler. */
#ifndef CLARION_TOOLCHAIN_CACHE_FOLDER_H
#define CLARION_TOOLCHAIN_CACHE_FOLDER_H

#include "os/private.h"
#include "toolchain/text.h"

/* Each shelf is a folder with an equal share of the size limit, so that a store looks at few files. */
enum { SHELF_COUNT = 64 };

/* These append a path, and return false if there is to be no cache. */
bool cache_folder_path(struct text *path);
bool cache_shelf_path(unsigned shelf, struct text *path);

/* Tells the user, once in a process, that results cannot be kept. The error is an errno value, or os/private.h's. */
void cache_report_fault(int error);

enum cache_verdict { CACHE_USABLE, CACHE_TURNED_OFF, CACHE_UNUSABLE };

/* Changes nothing. Appends the folder's path if there is one, and for an unusable cache the reason. */
enum cache_verdict cache_examine(struct text *folder, struct text *reason);

#endif
