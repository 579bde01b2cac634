/* Preprocessed source, as far as its declarations can be found without parsing it. */
#ifndef CLARION_TOOLCHAIN_TOKENS_H
#define CLARION_TOOLCHAIN_TOKENS_H

#include "toolchain/text.h"

/* A word or number, a quoted literal, or one character. The last token is empty. */
struct token {
    const char *gap; /* the blanks and directives that lead up to it */
    const char *start;
    size_t length;
};

/* Appends an array of struct token, which point into the source. */
void tokens_split(const char *source, struct text *tokens);

bool token_is(const struct token *token, const char *text);
/* Spaces separate the choices. One that ends in a star, after a letter or underscore, is a prefix. */
bool token_is_any(const struct token *token, const char *choices);
bool tokens_are_equal(const struct token *one, const struct token *other);

/* The parenthesis that closes this one, or the last token. */
const struct token *token_closing(const struct token *opening);

#endif
