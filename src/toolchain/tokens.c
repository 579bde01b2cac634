#include "toolchain/tokens.h"

#include <ctype.h>
#include <string.h>

static bool is_in_word(char character)
{
    return isalnum((unsigned char)character) || character == '_' || character == '$' || character & 0x80;
}

static const char *skip_gap(const char *at)
{
    while (isspace((unsigned char)*at) || *at == '#')
        at += *at == '#' ? strcspn(at, "\n") : 1;
    return at;
}

static const char *skip_literal(const char *at)
{
    char quote = *at++;
    while (*at && *at != '\n' && *at != quote)
        at += *at == '\\' && at[1] ? 2 : 1;
    return at + (*at == quote);
}

static const char *skip_token(const char *at)
{
    if (*at == '"' || *at == '\'')
        return skip_literal(at);
    if (!is_in_word(*at))
        return at + (*at != '\0');
    while (is_in_word(*at))
        at++;
    return at;
}

void tokens_split(const char *source, struct text *tokens)
{
    struct token token;
    do {
        token.gap = source;
        token.start = skip_gap(source);
        source = skip_token(token.start);
        token.length = (size_t)(source - token.start);
        text_append(tokens, &token, sizeof token);
    } while (token.length);
}

bool tokens_are_equal(const struct token *one, const struct token *other)
{
    return one->length == other->length && memcmp(one->start, other->start, one->length) == 0;
}

bool token_is(const struct token *token, const char *text)
{
    return tokens_are_equal(token, &(struct token){.start = text, .length = strlen(text)});
}

bool token_is_any(const struct token *token, const char *choices)
{
    while (*choices) {
        size_t length = strcspn(choices, " ");
        bool is_prefix = length > 1 && choices[length - 1] == '*';
        size_t compared = length - is_prefix;
        if (length && (is_prefix ? token->length >= compared : token->length == compared) &&
            memcmp(token->start, choices, compared) == 0)
            return true;
        choices += length + (choices[length] == ' ');
    }
    return false;
}

const struct token *token_closing(const struct token *opening)
{
    const struct token *token = opening;
    for (size_t depth = 0; token->length; token++) {
        depth += token_is(token, "(");
        if (token_is(token, ")") && --depth == 0)
            break;
    }
    return token;
}
