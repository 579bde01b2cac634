/* The host's half of probes.cl: each kernel's data, and what it should make of them. */
#ifndef CLARION_DEVICE_VULKAN_PROBES_H
#define CLARION_DEVICE_VULKAN_PROBES_H

#include "device/vulkan/self_test.h"

/* probes.cl has the same numbers and layouts. */
enum { PROBE_GROUP = 64, PROBE_ITEMS = 2 * PROBE_GROUP, REAL_CASES = 2048, PROBE_IMAGE_SIDE = 8 };
enum real_slot { REAL_A, REAL_B, REAL_C, REAL_SUM, REAL_PRODUCT, REAL_FUSED, REAL_QUOTIENT, REAL_ROOT, REAL_SLOTS };

union probe_data {
    struct integer_data {
        uint64_t wide[PROBE_ITEMS];
        uint32_t looped[PROBE_ITEMS], reversed[PROBE_ITEMS], indexed[PROBE_ITEMS];
        uint32_t turns, total;
        uint8_t bytes[PROBE_ITEMS];
    } integers;
    uint32_t lanes[PROBE_ITEMS][4];
    struct texture_data {
        uint8_t pixels[PROBE_IMAGE_SIDE][PROBE_IMAGE_SIDE][4]; /* of the image that is a kernel's second argument */
        float nearest[PROBE_ITEMS][4], blended[PROBE_ITEMS][4];
        int32_t turns;
    } textures;
    float singles[REAL_CASES][REAL_SLOTS];
    double doubles[REAL_CASES][REAL_SLOTS];
};

struct probe {
    const char *kernel; /* NULL after the last */
    unsigned items;
    uint32_t trait;                          /* that it needs, and which a fault costs; if 0, a fault costs the GPU */
    void (*prepare)(union probe_data *data); /* which starts as zeros; may be NULL */

    /* Returns NULL, or the fault. It also takes from the verdict the traits that it measures as missing. */
    const char *(*judge)(const union probe_data *data, const struct target *target, struct verdict *verdict);
};

extern const struct probe probes[];

#endif
