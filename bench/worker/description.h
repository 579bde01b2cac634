/* What a kernel's file says of itself, in the lines that start with "//:". ../README.md has their forms. */
#ifndef CLARION_BENCH_DESCRIPTION_H
#define CLARION_BENCH_DESCRIPTION_H

#include "element.h"
#include "scanner.h"

enum scale { SCALE_TINY, SCALE_CPU, SCALE_GPU, SCALE_COUNT };
enum role { ROLE_READ, ROLE_WRITE, ROLE_LOCAL, ROLE_PASS };
enum { MOST_ARGUMENTS = 16, MOST_DIMENSIONS = 3 };

struct argument {
    enum role role;
    enum element element;
    size_t count;         /* of elements */
    size_t width, height; /* 0, but for an image */
    double low, high;     /* the interval of its random contents; a scalar's value is low */
};

struct description {
    char *source;
    struct word family;
    struct sizes sizes;
    size_t range[MOST_DIMENSIONS], group[MOST_DIMENSIONS]; /* 0 where not given */
    struct argument arguments[MOST_ARGUMENTS];
    int argument_count;
    double tolerance, outliers;
    double float_operations, double_operations, bytes; /* 0 where not counted */
};

/* A first_size above 0 replaces the file's. Any error ends the program with a message. The caller frees the source. */
struct description read_description(const char *path, enum scale scale, int first_size);

#endif
