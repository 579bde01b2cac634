/* The files on disk that a compilation depended on. They are known only afterwards, so they are not in its key: the
 * cache entry lists them, each with a digest of what was there. */
#ifndef CLARION_TOOLCHAIN_INCLUDES_H
#define CLARION_TOOLCHAIN_INCLUDES_H

#include "toolchain/text.h"

#include <stdint.h>

/* Replaces the compiler's JOB_INCLUDES with the record. It also covers each place where a new file would hide one that
 * was used. Returns false if the result must not be cached. */
bool includes_record(struct text *includes, uint64_t start);

bool includes_are_unchanged(const struct text *record);

#endif
