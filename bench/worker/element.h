/* The types in which data is made and compared. */
#ifndef CLARION_BENCH_ELEMENT_H
#define CLARION_BENCH_ELEMENT_H

#include <stdbool.h>
#include <stddef.h>

enum element { BYTES, INTS, FLOATS, DOUBLES };

extern const struct element_type {
    size_t size;
    bool is_real;
    double least, most;
} element_types[];
/* OpenCL's, and then NULL. */
extern const char *const element_names[];

double get_element(const void *array, enum element element, size_t index);
/* Integers are rounded down. */
void set_element(void *array, enum element element, size_t index, double value);

#endif
