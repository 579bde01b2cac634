/* Source text as people have it. */
#ifndef CLARION_TOOLCHAIN_SOURCE_H
#define CLARION_TOOLCHAIN_SOURCE_H

#include "toolchain/text.h"

/* Appends the source in a form that clang reads as its author meant, with every line and column in place. */
void source_clean(const char *data, size_t size, struct text *clean);

/* For spir64, clang knows no register but "r" for the result of inline PTX. So each gets that, and the compiler later
 * tells the register from the result's type. */
void source_generalise_assembly(struct text *source);

/* Whether the text names a macro whose value the cache cannot check, such as __TIME__. */
bool source_defeats_cache(const struct text *text);

/* False only if no name can start so, even once the text is preprocessed. */
bool source_may_name(const struct text *text, const char *prefix);

/* Adds a note for each likely cause of what the log complains of, such as characters pasted from a web page. */
void source_explain_log(struct text *log);

#endif
