/* A kernel is compiled for what is known at its launch, so it may have several variants. */
#ifndef CLARION_DEVICE_CPU_VARIANTS_H
#define CLARION_DEVICE_CPU_VARIANTS_H

#include "device/cpu/loader.h"
#include "device/cpu/slow_lock.h"

/* After this many, launches that suit none of them share a general variant, so that no program compiles for ever. */
#define MAX_SPECIAL_VARIANTS 12

struct variant {
    struct loaded_kernel loaded;
    _Atomic uint64_t picoseconds_per_item; /* as last measured; 0 before that */
    struct kernel_request request;
    uint32_t constant_words[MAX_SPECIALISED_ARGUMENTS];
};

struct variant_set {
    struct kernel_request general; /* promises nothing */
    const struct kernel_metadata *metadata;
    uint64_t constant_arguments; /* the images and samplers */
    struct slow_lock compiling;
    _Atomic unsigned count; /* Variants are only added, so a search takes no lock. */
    struct variant *variants[MAX_SPECIAL_VARIANTS + 1];
};

void variant_set_init(struct variant_set *set, const struct kernel_request *general,
                      const struct kernel_metadata *metadata);
void variant_set_free(struct variant_set *set);

/* Compiles one if need be. NULL as kernel_load fails. */
struct variant *variant_for_launch(struct variant_set *set, const struct launch_work *launch, struct text *log);

#endif
