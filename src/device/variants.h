/* A kernel is compiled for what is known at its launch, so it may have several variants. */
#ifndef CLARION_DEVICE_VARIANTS_H
#define CLARION_DEVICE_VARIANTS_H

#include "device/device.h"
#include "device/slow_lock.h"

/* After this many, launches that suit none of them share a general variant, so that no program compiles for ever. */
#define MAX_SPECIAL_VARIANTS 12

/* Variants with integers as constants have an allowance of their own. */
#define MAX_CONSTANT_VARIANTS 8

/* Without the rare formats of images, and with them. */
#define MAX_GENERAL_VARIANTS 2

/* What a variant could have been specialised on. The set withdraws what keeps changing, but each variant remembers what
 * was on offer when it was made, and so goes on serving the same launches. */
struct candidates {
    uint64_t round_arguments, sized_arguments; /* for a GPU */
    uint32_t integers;
};

/* It begins a device's own structure, which holds the code. */
struct loaded_variant {
    struct kernel_request request;
    struct candidates candidates;
};

struct variant_loader {
    size_t size; /* of that structure, which starts as zeros */

    /* Compiles the request, or finds it in the cache. A failure leaves its reason in the log, unless that is memory. */
    bool (*load)(const struct device *device, struct loaded_variant *variant, struct text *log);
    void (*unload)(const struct device *device, struct loaded_variant *variant);
};

struct variant_set {
    const struct device *device;
    const struct variant_loader *loader;
    struct kernel_request general; /* promises nothing */
    const struct kernel_metadata *metadata;
    uint64_t constant_arguments; /* the images and samplers */
    bool has_images;

    struct slow_lock compiling; /* It guards the next two. */
    struct candidates candidates;
    unsigned constant_variants;

    _Atomic unsigned count; /* Variants are only added, so a search takes no lock. */
    struct loaded_variant *variants[MAX_SPECIAL_VARIANTS + MAX_CONSTANT_VARIANTS + MAX_GENERAL_VARIANTS];
    _Atomic bool is_full;
};

void variant_set_init(struct variant_set *set, const struct device *device, const struct variant_loader *loader,
                      const struct kernel_request *general, const struct kernel_metadata *metadata);
void variant_set_free(struct variant_set *set);

/* Compiles one if need be. Equal launches always get the same one. NULL as the loader fails. */
struct loaded_variant *variant_for_launch(struct variant_set *set, const struct launch_work *launch, struct text *log);

/* What a local argument takes, with its padding. 0 for any other argument. */
uint64_t padded_local_bytes(const struct launch_work *launch, const struct argument_metadata *parameter);

/* The width that CLARION_WIDTH demands, or 0. */
unsigned forced_width(void);

/* Prints what the compiler did to a kernel, if CLARION_EXPLAIN asks for that. */
void explain_kernel(const char *explanation);

#endif
