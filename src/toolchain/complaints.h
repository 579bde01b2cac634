/* The errors in a build log that other drivers would not have given. */
#ifndef CLARION_TOOLCHAIN_COMPLAINTS_H
#define CLARION_TOOLCHAIN_COMPLAINTS_H

#include "toolchain/text.h"

#include <stdint.h>

/* A bit for each kind. */
typedef uint32_t complaint_set;

complaint_set complaints_in(const struct text *log);

/* Gives a set of enum remedy. */
unsigned remedies_for(complaint_set complaints);

/* Repeats as a warning the first error of each kind that shows the source not to be portable. */
void complaints_as_warnings(const struct text *log, struct text *warnings);

/* Appends the log of a mended source, with the names that its author wrote. */
void append_with_own_names(const struct text *log, struct text *result);

#endif
