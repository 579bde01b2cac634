/* Growing bytes. Running out of memory is remembered, so that a series of appends needs one check. */
#ifndef CLARION_TOOLCHAIN_TEXT_H
#define CLARION_TOOLCHAIN_TEXT_H

#include "os/file.h"

#include <stdbool.h>
#include <stddef.h>

/* All zeros is an empty text. Once it has data, a NUL that size does not count follows them. */
struct text {
    char *data;
    size_t size, capacity;
    bool failed;
};

/* Returns the new, unset bytes, or null. */
char *text_extend(struct text *text, size_t size);
void text_append(struct text *text, const void *data, size_t size);
__attribute__((format(printf, 2, 3))) void text_print(struct text *text, const char *format, ...);
void text_truncate(struct text *text, size_t size);
void text_free(struct text *text);

/* Never null. */
const char *text_string(const struct text *text);

/* A text can also be a list of words, each with its own NUL. */
__attribute__((format(printf, 2, 3))) void text_add_word(struct text *text, const char *format, ...);
bool text_has_word(const struct text *text, const char *word);

#define FOR_EACH_WORD(word, text)                                                                                      \
    for (const char *word = text_string(text); word < text_string(text) + (text)->size; word += strlen(word) + 1)

/* These append, and return whether they got every byte. */
bool text_read_range(struct text *text, struct os_file file, uint64_t offset, size_t size);
bool text_read_file(struct text *text, const char *path);

#endif
