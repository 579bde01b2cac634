/* The results of jobs, on disk. It is optional: any failure is a miss, and at most a warning. */
#ifndef CLARION_TOOLCHAIN_CACHE_H
#define CLARION_TOOLCHAIN_CACHE_H

#include "toolchain/job.h"

/* Fills the empty outputs, or leaves them empty. */
bool cache_load(struct digest key, struct text outputs[JOB_OUTPUT_COUNT]);
bool cache_store(struct digest key, const struct text outputs[JOB_OUTPUT_COUNT]);

/* Spares many processes from making one result. After a miss, this waits while another is making it, and then the
 * cache is worth another look. Each claim must be ended, and a thread has one at a time. */
void cache_claim(struct digest key);
void cache_end_claim(void);

/* A thread that may have a claim calls this so often. Otherwise it counts as stopped, and others cease to wait. */
enum { CLAIM_RENEWAL_MILLISECONDS = 250 };
void cache_renew_claim(void);

/* Appends where the entry is, unless another user could put something else there by renaming a folder on the way.
 * The file starts with the product, so a shared object loads from there. */
void cache_entry_path(struct digest key, struct text *path);

#endif
