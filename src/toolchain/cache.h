/* The results of jobs, on disk. It is optional: any failure is only a miss. */
#ifndef CLARION_TOOLCHAIN_CACHE_H
#define CLARION_TOOLCHAIN_CACHE_H

#include "toolchain/job.h"

/* Fills the empty outputs, or leaves them empty. */
bool cache_load(struct digest key, struct text outputs[JOB_OUTPUT_COUNT]);
bool cache_store(struct digest key, const struct text outputs[JOB_OUTPUT_COUNT]);

/* Appends where the entry is, unless another user could put something else there by renaming a folder on the way.
 * The file starts with the product, so a shared object loads from there. */
void cache_entry_path(struct digest key, struct text *path);

#endif
