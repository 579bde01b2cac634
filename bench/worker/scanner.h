/* Reads words and arithmetic from one line of a kernel's file. Any error ends the program, and names the line. */
#ifndef CLARION_BENCH_SCANNER_H
#define CLARION_BENCH_SCANNER_H

#include <stdbool.h>

enum { WORD_CAPACITY = 64, MOST_SIZES = 4 };

struct word {
    char text[WORD_CAPACITY];
};

/* The names that an expression may use. */
struct sizes {
    struct word names[MOST_SIZES];
    double values[MOST_SIZES];
    int count;
};

struct scanner {
    const char *path;
    int line;
    const char *next;
    const struct sizes *sizes;
};

__attribute__((noreturn, format(printf, 2, 3))) void refuse(const struct scanner *scanner, const char *format, ...);

/* Whether this word or sign is next; if so, it is passed over. */
bool scan_if(struct scanner *scanner, const char *token);
void scan_token(struct scanner *scanner, const char *token);
void scan_end(struct scanner *scanner);
struct word scan_word(struct scanner *scanner);
/* The index of the next word in a list that ends with NULL. */
int scan_choice(struct scanner *scanner, const char *what, const char *const *choices);
/* An expression of numbers and sizes, with + - * / and brackets. Division does not round. */
double scan_number(struct scanner *scanner, double least, double most);
/* The same, for a whole number above 0 that an int can hold. */
int scan_count(struct scanner *scanner);

/* NULL if there is none of that name. */
const double *find_size(const struct sizes *sizes, const char *name);

#endif
