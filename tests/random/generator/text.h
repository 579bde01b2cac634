/* Source text, with marks around the parts that the reducer may cut without making the kernel invalid. */
#ifndef CLARION_RANDOM_TEXT_H
#define CLARION_RANDOM_TEXT_H

#include <stddef.h>

/* A part is: MARK_SEALED or MARK_OPEN, its simplest replacement, MARK_BODY, its text, MARK_END. An open part may also
 * be replaced by a part directly inside it that has the same simplest replacement. */
enum mark { MARK_SEALED = 1, MARK_OPEN, MARK_BODY, MARK_END };

/* Zeroed memory. It lasts until release_pool, as does all text. */
void *pool_allocate(size_t size);
void release_pool(void);

__attribute__((format(printf, 1, 2))) const char *text(const char *format, ...);
__attribute__((format(printf, 2, 3))) void append(const char **start, const char *format, ...);

const char *sealed_part(const char *body, const char *simplest);
const char *open_part(const char *body, const char *simplest);

/* Drops the marks, and indents. */
const char *render(const char *marked);

#endif
