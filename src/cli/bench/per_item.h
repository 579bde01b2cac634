/* A trial in which each work-item computes for a long time, and writes one word that depends on its local id alone. The
 * host can then check every word at little cost. The kernel is
 *
 *     run(global uint *output, const VECTOR(uint) *table, uint rounds, uint a, uint b)
 *
 * and the table has TABLE_LENGTH vectors, whose word i is pattern_byte(i). */
#ifndef CLARION_CLI_BENCH_PER_ITEM_H
#define CLARION_CLI_BENCH_PER_ITEM_H

#include "cli/bench/trial.h"

enum { TABLE_LENGTH = 512 };

struct per_item {
    cl_program program;
    unsigned width, chains;
    cl_uint rounds, a, b;
    double work;
    bool is_float; /* The word is a float, within a thousandth of the expected value. */
    double (*expected)(const struct per_item *, size_t local_id);
    int choice;
};

void per_item_measure(struct bench *bench, const struct per_item *kernel);

/* The device's natural number of lanes for a type; at least 4 on a GPU, since some gain by packing narrow types. */
unsigned native_width(const struct bench *bench, cl_device_info query);

#endif
