#include "scanner.h"

#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_NESTING = 32 };

void refuse(const struct scanner *scanner, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s:%d: ", scanner->path, scanner->line);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(EXIT_FAILURE);
}

static unsigned char peek(struct scanner *scanner)
{
    scanner->next += strspn(scanner->next, " \t");
    return (unsigned char)*scanner->next;
}

static size_t word_length(const char *text)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_')
        length++;
    return length;
}

bool scan_if(struct scanner *scanner, const char *token)
{
    size_t length = isalpha(peek(scanner)) ? word_length(scanner->next) : 1;
    bool is_next = length == strlen(token) && strncmp(scanner->next, token, length) == 0;
    if (is_next)
        scanner->next += length;
    return is_next;
}

void scan_token(struct scanner *scanner, const char *token)
{
    if (!scan_if(scanner, token))
        refuse(scanner, "expected '%s'", token);
}

void scan_end(struct scanner *scanner)
{
    if (peek(scanner))
        refuse(scanner, "unexpected '%.20s'", scanner->next);
}

struct word scan_word(struct scanner *scanner)
{
    struct word word = {0};
    if (!isalpha(peek(scanner)))
        refuse(scanner, "expected a name");
    size_t length = word_length(scanner->next);
    if (length >= WORD_CAPACITY)
        refuse(scanner, "a name has more than %d characters", WORD_CAPACITY - 1);
    memcpy(word.text, scanner->next, length);
    scanner->next += length;
    return word;
}

int scan_choice(struct scanner *scanner, const char *what, const char *const *choices)
{
    struct word word = scan_word(scanner);
    for (int i = 0; choices[i]; i++)
        if (strcmp(word.text, choices[i]) == 0)
            return i;
    refuse(scanner, "there is no %s '%s'", what, word.text);
}

const double *find_size(const struct sizes *sizes, const char *name)
{
    for (int i = 0; i < sizes->count; i++)
        if (strcmp(sizes->names[i].text, name) == 0)
            return &sizes->values[i];
    return NULL;
}

static double scan_sum(struct scanner *scanner, int nesting);

static double scan_factor(struct scanner *scanner, int nesting)
{
    if (nesting > MOST_NESTING)
        refuse(scanner, "an expression is more than %d deep", MOST_NESTING);
    if (scan_if(scanner, "-"))
        return -scan_factor(scanner, nesting + 1);
    if (scan_if(scanner, "(")) {
        double value = scan_sum(scanner, nesting + 1);
        scan_token(scanner, ")");
        return value;
    }
    if (isalpha(peek(scanner))) {
        struct word name = scan_word(scanner);
        const double *size = find_size(scanner->sizes, name.text);
        if (!size)
            refuse(scanner, "there is no size '%s' above this line", name.text);
        return *size;
    }
    char *end;
    double value = strtod(scanner->next, &end);
    if (end == scanner->next)
        refuse(scanner, "expected a number");
    scanner->next = end;
    return value;
}

static double scan_product(struct scanner *scanner, int nesting)
{
    double value = scan_factor(scanner, nesting);
    for (;;) {
        if (scan_if(scanner, "*"))
            value *= scan_factor(scanner, nesting);
        else if (scan_if(scanner, "/"))
            value /= scan_factor(scanner, nesting);
        else
            return value;
    }
}

static double scan_sum(struct scanner *scanner, int nesting)
{
    double value = scan_product(scanner, nesting);
    for (;;) {
        if (scan_if(scanner, "+"))
            value += scan_product(scanner, nesting);
        else if (scan_if(scanner, "-"))
            value -= scan_product(scanner, nesting);
        else
            return value;
    }
}

double scan_number(struct scanner *scanner, double least, double most)
{
    double value = scan_sum(scanner, 0);
    if (!(value >= least && value <= most))
        refuse(scanner, "%.10g is not from %.10g to %.10g", value, least, most);
    return value;
}

int scan_count(struct scanner *scanner)
{
    double value = scan_number(scanner, 1, INT_MAX);
    if (value != floor(value))
        refuse(scanner, "%.10g is not a whole number", value);
    return (int)value;
}
