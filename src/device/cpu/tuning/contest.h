/* Finds the fastest code for the launches that have certain integers. One challenger after another is compiled, and
 * takes turns with the champion at running the program's own launches. */
#ifndef CLARION_DEVICE_CPU_TUNING_CONTEST_H
#define CLARION_DEVICE_CPU_TUNING_CONTEST_H

#include "device/cpu/loader.h"
#include "device/cpu/tuning/census.h"
#include "device/cpu/tuning/trial.h"

/* The first, and one for each width. */
#define MAX_CHALLENGERS 8

enum challenge { WITH_CONSTANTS, NARROWER, WIDER, ONE_AT_A_TIME, CONTEST_OVER };

/* Any thread may read the first four members. The rest, and the functions, are for one thread at a time. */
struct contest {
    const struct cpu_variant *variant;
    struct known_integers integers;
    struct loaded_kernel *_Atomic champion;
    _Atomic enum challenge challenge;

    struct usage usage;    /* since the last verdict */
    uint64_t widths_tried; /* their sum */
    bool has_constants;    /* the champion */
    struct order *order;
    struct loaded_kernel *challenger;
    struct trial trial;

    /* All stay loaded: another thread may be running one, and a kernel may have stored the address of its constants. */
    unsigned entrant_count;
    struct loaded_kernel *entrants[MAX_CHALLENGERS];
};

/* Whether the kernel has run for long enough to be worth compiling again. */
bool is_hot(const struct cpu_variant *variant, struct usage usage);

struct contest *contest_create(const struct cpu_variant *variant, const struct tally *tally);
void contest_free(struct contest *contest);

/* Compiles the kernel with its constants now, and makes that the champion for good. A failure is as kernel_load's. */
bool contest_concede(struct contest *contest, struct text *log);

/* The code for the next launch, whose time must then be recorded. */
struct loaded_kernel *contest_choose(struct contest *contest, double items);
void contest_record(struct contest *contest, double items, uint64_t core_nanoseconds);

#endif
