/* What a kernel is compiled for. Its bytes go to the compiler, and into the cache's key, so it has no pointers and no
 * padding, and what is not in use must be zero. Zeros promise and choose nothing. */
#ifndef CLARION_ABI_VARIANT_H
#define CLARION_ABI_VARIANT_H

#include "abi/cpu_level.h"
#include "abi/metadata.h"
#include "abi/vulkan_launch.h"

#include <stdbool.h>

enum { MAX_SPECIALISED_ARGUMENTS = 64, ROUND_ROW_LENGTH = 1024 };

enum output_kind {
    OUTPUT_OBJECT, /* abi/cpu_image.h's image, a gpu_kernel or a vulkan_kernel */
    OUTPUT_IR,
    OUTPUT_ASSEMBLY,
    OUTPUT_REPORT, /* see compiler/vectorize/report.h */
};

#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wpadded"
struct variant {
    /* Promises about every launch. The masks have a bit for each argument. */
    uint64_t distinct_buffers;   /* The kernel can reach its memory in no other way. */
    uint64_t round_arguments;    /* It is an address or a 32- or 64-bit integer, and a multiple of 16. */
    uint64_t constant_arguments; /* It is an image whose format, or a sampler whose bits, are this word. */
    uint64_t textured_images;    /* It is one of those images, and the device can make textures of it. */
    uint64_t sized_arguments;    /* It is local, and this word is its size, rounded up to MAX_TYPE_ALIGNMENT. */
    uint32_t constant_words[MAX_SPECIALISED_ARGUMENTS];
    uint32_t known_integers; /* a bit for each of these fields whose value is known */
    struct integer_field integer_fields[MAX_SHAPING_INTEGERS];
    int32_t integer_values[MAX_SHAPING_INTEGERS]; /* extended from its field as a signed number */
    bool small_ids;                               /* Global offset plus global size is below 2^31 in each dimension. */
    bool no_offset;
    bool short_buffers;    /* Every buffer argument points into an object of under 2^31 bytes. */
    bool knows_local_size; /* Every group has the size of `extent`. Only for a kernel that uses groups. */

    /* Hints. */
    uint32_t extent[3]; /* about the size of a group, or of the range for a kernel that uses no groups; 1 is exact */
    enum range_scale scale;

    /* The choice of code. */
    enum output_kind output;
    uint32_t gpu; /* NVIDIA's compute capability, VULKAN_GPU, or 0 for a CPU */
    struct vulkan_traits vulkan;
    enum cpu_level level;
    uint32_t width; /* work-items per packet, or per thread of a GPU: a power of two */
    uint8_t design; /* an enum processor_design. It suits that, and runs on any processor of the level. */
    bool optimise, needs_exact_roots;
    bool check;           /* with the checks of abi/check.h */
    bool debug;           /* with debug information; not with `optimise` */
    bool keeps_lines;     /* the same code, with the table of its source lines; not with those two */
    bool count;           /* It calls the counting functions of abi/cpu_imports.h. */
    bool has_late_avx512; /* It may use what Ice Lake and Zen 4 added: VBMI, VNNI, IFMA, GFNI and counts of bits. */

    /* One more promise, for a CPU and a kernel that shares nothing in its groups: each has one work-item. The code then
     * ignores them, as if it did not use groups. */
    bool lone_items;
    bool lacks_data; /* with `count`: it gives up where the contents of global memory would decide */

    bool has_rare_formats; /* It has the code for the images that abi/image.h calls rare. */

    /* For a GPU, if not 0: there are many groups along the dimension that is 1 less, and none has local arguments of
     * more than SLIGHT_LOCAL_BYTES in all. */
    uint8_t crowded_dimension;

    /* A hint for a CPU, from the first launch that runs the variant: a size that may be a row's length is a multiple of
     * ROUND_ROW_LENGTH. */
    bool has_round_rows;

    /* Another: the launch seems to touch more memory than the caches hold. */
    bool outgrows_caches;

    /* And another, from the first launch: it has enough work-items to repay tables that are filled for it. */
    bool has_many_items;
    bool unused;
};
#pragma GCC diagnostic pop

/* 0 unless the argument is local, and the variant knows its size. */
static inline uint32_t known_local_bytes(const struct variant *variant, uint32_t argument)
{
    const bool is_known = argument < MAX_SPECIALISED_ARGUMENTS && variant->sized_arguments >> argument & 1;
    return is_known ? variant->constant_words[argument] : 0;
}

#endif
