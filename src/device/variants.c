#include "device/variants.h"

#include "abi/cpu_level.h"
#include "abi/gpu_launch.h"
#include "abi/image.h"
#include "device/observer.h"
#include "os/clock.h"
#include "os/thread.h"
#include "util/environment.h"
#include "util/numbers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LONG_GPU_ROW 512
#define SMALL_ID_LIMIT ((uint64_t)1 << 31)

/* The bounds of enum range_scale, in work-items for each multiprocessor. */
#define LEAST_ITEMS_TO_FILL 256
#define LEAST_LARGE_ITEMS 4096

/* With these many groups in a row, and work-items in them, few blocks of several groups are left short. */
#define LEAST_CROWD 16
#define LEAST_CROWD_ITEMS 512
#define LARGEST_CROWDED_GROUP 256 /* which may still fit a warp, if each thread takes several work-items */

/* Small integers unroll loops and turn gathers into shuffles. Large ones gain little, and differ from run to run. */
#define LARGEST_CONSTANT 256

/* A smaller launch could seldom repay another compile. */
#define LEAST_ITEMS_FOR_CONSTANTS 4096

/* An integer that takes more values than this is a counter. */
#define MOST_VALUES_OF_A_CONSTANT 4

/* Local arguments that take more sizes than this, in groups of one size, follow the data. */
#define MOST_SIZES_OF_LOCAL_ARGUMENTS 2

/* For all of a kernel's variants with constants, so a large kernel has fewer, and a huge one none. */
#define CONSTANT_INSTRUCTION_BUDGET 12000

/* A launch with few work-items for the size of a buffer may use only a part of it. */
#define MOST_BYTES_OF_AN_ITEM 1024

/* A processor with many cores may have several last caches, each of the size that it reports. */
#define CACHE_OF_A_CORE (4 * MIB)

#define FOR_EACH_BIT(index, mask)                                                                                      \
    for (uint64_t rest = (mask), index; rest && (index = (uint64_t)__builtin_ctzll(rest), true); rest &= rest - 1)

static const struct argument_metadata *parameters_of(const struct variant_set *set)
{
    return metadata_at(set->general.module, set->metadata->arguments);
}

static bool can_be_round(const struct module *module, const struct argument_metadata *parameter)
{
    const char *type = metadata_at(module, parameter->type_name);
    type += type[0] == 'u';
    return parameter->kind == ARGUMENT_BUFFER ||
           (parameter->kind == ARGUMENT_VALUE && (strcmp(type, "int") == 0 || strcmp(type, "long") == 0));
}

void variant_set_init(struct variant_set *set, const struct device *device, const struct variant_loader *loader,
                      const struct kernel_request *general, const struct kernel_metadata *metadata)
{
    *set = (struct variant_set){.device = device, .loader = loader, .general = *general, .metadata = metadata};
    set->general.name = metadata_at(general->module, metadata->name);
    for (size_t index = 0; index < min_size(metadata->argument_count, MAX_SPECIALISED_ARGUMENTS); index++) {
        const struct argument_metadata *parameter = &parameters_of(set)[index];
        if (parameter->kind == ARGUMENT_IMAGE || parameter->kind == ARGUMENT_SAMPLER)
            set->constant_arguments |= (uint64_t)1 << index;
        else if (general->target->capabilities->is_gpu && can_be_round(general->module, parameter))
            set->candidates.round_arguments |= (uint64_t)1 << index;
        else if (general->target->capabilities->is_gpu && parameter->kind == ARGUMENT_LOCAL)
            set->candidates.sized_arguments |= (uint64_t)1 << index;
    }
    for (size_t index = 0; index < metadata->argument_count; index++)
        set->has_images |= parameters_of(set)[index].kind == ARGUMENT_IMAGE;
    memcpy(set->general.variant.integer_fields, metadata->shaping_integers, sizeof metadata->shaping_integers);
    if (!general->variant.check && !general->variant.debug && !(general->module->flags & MODULE_NOT_OPTIMISED))
        set->candidates.integers = (1U << metadata->shaping_integer_count) - 1;
}

void variant_set_free(struct variant_set *set)
{
    for (unsigned index = 0; index < set->count; index++) {
        set->loader->unload(set->device, set->variants[index]);
        free(set->variants[index]);
    }
}

/* Few classes, so that a program which tries many sizes compiles little. In a single row, shortness decides nothing. */
static uint32_t rough_extent(const uint64_t sizes[3], int dimension, bool for_gpu)
{
    uint64_t size = sizes[dimension];
    if (size == 1)
        return 1;
    bool is_single_row = sizes[(dimension + 1) % 3] * sizes[(dimension + 2) % 3] == 1;
    uint32_t long_row = for_gpu ? LONG_GPU_ROW : LONG_CPU_ROW;
    if (!is_single_row && size >= long_row)
        return long_row;
    if (size >= MAX_PACKET_WIDTH || is_single_row)
        return MAX_PACKET_WIDTH;
    if (size >= 24 && dimension == 0 && !for_gpu)
        return size >= 32 ? 32 : 24;
    if (size >= 8 && size < 12 && !for_gpu) /* One register of floats, where two would never be full. */
        return 8;
    return size >= 8 ? 16 : 4;
}

static uint64_t find_round_arguments(const struct variant_set *set, const struct launch_work *launch)
{
    uint64_t round = 0;
    for (size_t index = 0; index < min_size(set->metadata->argument_count, MAX_SPECIALISED_ARGUMENTS); index++) {
        unsigned char lowest_byte = (unsigned char)launch->arguments[parameters_of(set)[index].offset];
        round |= (uint64_t)(lowest_byte % ROUND_MULTIPLE == 0) << index;
    }
    return round;
}

static size_t least_items_for_constants, stated_cache_bytes;

static void read_thresholds(void)
{
    stated_cache_bytes = environment_number("CLARION_STREAM_FROM", 0, SIZE_MAX, 0);
    least_items_for_constants = environment_number("CLARION_CONSTANTS_FROM", 0, SIZE_MAX, LEAST_ITEMS_FOR_CONSTANTS);
}

/* Every host is little-endian. */
static int64_t shaping_integer(const struct variant_set *set, const struct launch_work *launch, uint32_t index)
{
    struct integer_field field = set->metadata->shaping_integers[index];
    uint64_t bits = 0, sign = (uint64_t)1 << (8 * field.size - 1);
    memcpy(&bits, launch->arguments + field.offset, field.size);
    return (int64_t)((bits ^ sign) - sign);
}

static bool has_round_rows(const struct variant_set *set, const struct launch_work *launch)
{
    for (uint32_t index = 0; index < set->metadata->shaping_integer_count; index++) {
        int64_t length = shaping_integer(set, launch, index);
        if (length && length % ROUND_ROW_LENGTH == 0)
            return true;
    }
    return !set->metadata->shaping_integer_count && launch->range.global_size[0] % ROUND_ROW_LENGTH == 0;
}

static bool has_many_items(const struct launch_work *launch)
{
    return least_items_for_constants && size_product(launch->range.global_size) >= least_items_for_constants;
}

/* Returns a bit for each that it finds. */
static uint32_t find_small_integers(const struct variant_set *set, const struct launch_work *launch,
                                    int32_t values[MAX_SHAPING_INTEGERS])
{
    if (!has_many_items(launch))
        return 0;
    uint32_t small = 0;
    for (uint32_t index = 0; index < set->metadata->shaping_integer_count; index++) {
        int64_t value = shaping_integer(set, launch, index);
        small |= (uint32_t)(value >= -LARGEST_CONSTANT && value <= LARGEST_CONSTANT) << index;
        values[index] = (int32_t)value;
    }
    return small;
}

static bool outgrows_caches(const struct variant_set *set, const struct launch_work *launch)
{
    const struct device_description *device = &set->device->description;
    uint64_t touched = 0, most = min_size(size_product(launch->range.global_size), UINT32_MAX) * MOST_BYTES_OF_AN_ITEM;
    for (uint32_t index = 0; launch->argument_memory && index < set->metadata->argument_count; index++)
        touched += min_size(launch->argument_memory[index].size, most);
    return touched >= (stated_cache_bytes ? stated_cache_bytes
                                          : max_size(device->cache_size, device->compute_units * CACHE_OF_A_CORE));
}

static enum range_scale scale_of(const struct device *device, const struct launch *range)
{
    uint64_t share = size_product(range->global_size) / device->description.compute_units;
    if (share < LEAST_ITEMS_TO_FILL)
        return share < WARP_SIZE ? SCALE_TINY : SCALE_SMALL;
    return share < LEAST_LARGE_ITEMS ? SCALE_FILLS : SCALE_LARGE;
}

uint64_t padded_local_bytes(const struct launch_work *launch, const struct argument_metadata *parameter)
{
    uint64_t size = 0;
    if (parameter->kind == ARGUMENT_LOCAL)
        memcpy(&size, launch->arguments + parameter->offset, sizeof size);
    return round_up(size, MAX_TYPE_ALIGNMENT);
}

static void find_local_sizes(const struct variant_set *set, const struct launch_work *launch, struct variant *variant)
{
    for (size_t index = 0; index < min_size(set->metadata->argument_count, MAX_SPECIALISED_ARGUMENTS); index++) {
        variant->constant_words[index] = (uint32_t)padded_local_bytes(launch, &parameters_of(set)[index]);
        variant->sized_arguments |= (uint64_t)(variant->constant_words[index] != 0) << index;
    }
}

/* As struct variant has it. */
static uint8_t find_crowded_dimension(const struct variant_set *set, const struct launch_work *launch)
{
    const struct launch *range = &launch->range;
    uint64_t local_bytes = 0, items = size_product(range->local_size);
    if (set->general.target->gpu == VULKAN_GPU || items > LARGEST_CROWDED_GROUP ||
        scale_of(set->device, range) == SCALE_TINY)
        return 0;
    for (uint32_t index = 0; launch->local_argument_bytes && index < set->metadata->argument_count; index++)
        local_bytes += padded_local_bytes(launch, &parameters_of(set)[index]);
    for (uint8_t dimension = 0; dimension < 3 && local_bytes <= SLIGHT_LOCAL_BYTES; dimension++)
        if (range->global_size[dimension] >=
            range->local_size[dimension] * max_size(LEAST_CROWD_ITEMS / items, LEAST_CROWD))
            return dimension + 1;
    return 0;
}

static bool has_rare_formats(const struct variant_set *set, const struct launch_work *launch)
{
    bool has_any = false;
    for (size_t index = 0; set->has_images && index < set->metadata->argument_count; index++) {
        const struct argument_metadata *parameter = &parameters_of(set)[index];
        unsigned format = 0;
        if (parameter->kind == ARGUMENT_IMAGE)
            memcpy(&format, launch->arguments + parameter->offset + offsetof(struct image_descriptor, format),
                   sizeof format);
        has_any |= ORDER_IS_RARE(IMAGE_FORMAT_ORDER(format));
    }
    return has_any;
}

/* Every promise that this launch keeps. */
static void describe_launch(const struct variant_set *set, const struct launch_work *launch, struct variant *variant)
{
    static struct os_once once;
    os_once(&once, read_thresholds);
    const struct launch *range = &launch->range;
    bool uses_groups = set->metadata->flags & KERNEL_USES_GROUPS, is_gpu = set->general.target->capabilities->is_gpu;
    *variant = set->general.variant;
    uint64_t share = divide_up(size_product(range->global_size), set->device->description.compute_units);
    variant->lone_items = uses_groups && !is_gpu && share > 1 && size_product(range->local_size) == 1 &&
                          !launch->local_argument_bytes && !(set->metadata->flags & KERNEL_SHARES_IN_GROUPS) &&
                          !variant->check && !variant->debug;
    uses_groups &= !variant->lone_items;
    variant->small_ids = true;
    variant->knows_local_size = uses_groups;
    for (int dimension = 0; dimension < 3; dimension++) {
        variant->small_ids &= range->global_offset[dimension] + range->global_size[dimension] < SMALL_ID_LIMIT;
        if (uses_groups && range->global_size[dimension] % range->local_size[dimension])
            variant->knows_local_size = false;
    }
    for (int dimension = 0; dimension < 3; dimension++)
        variant->extent[dimension] =
            variant->knows_local_size
                ? (uint32_t)range->local_size[dimension]
                : rough_extent((uses_groups ? range->local_size : range->global_size), dimension, is_gpu);
    if (variant->lone_items && share < variant->extent[0]) /* Idle lanes would cost as much as busy ones. */
        variant->extent[0] = (uint32_t)power_of_two_below(2 * share - 1);
    if (is_gpu) {
        variant->round_arguments = find_round_arguments(set, launch);
        variant->no_offset = !(range->global_offset[0] | range->global_offset[1] | range->global_offset[2]);
        variant->scale = scale_of(set->device, range);
        variant->crowded_dimension = variant->knows_local_size ? find_crowded_dimension(set, launch) : 0;
        variant->textured_images = launch->textured_images;
        if (launch->local_argument_bytes)
            find_local_sizes(set, launch, variant);
    } else {
        variant->short_buffers = launch->has_short_buffers;
        variant->outgrows_caches = outgrows_caches(set, launch);
    }
    variant->known_integers = find_small_integers(set, launch, variant->integer_values);
    variant->distinct_buffers = launch->distinct_arguments;
    variant->has_rare_formats = has_rare_formats(set, launch);
    variant->constant_arguments = set->constant_arguments;
    FOR_EACH_BIT (index, set->constant_arguments) {
        const struct argument_metadata *parameter = &parameters_of(set)[index];
        size_t word_offset = parameter->kind == ARGUMENT_IMAGE ? offsetof(struct image_descriptor, format) : 0;
        memcpy(&variant->constant_words[index], launch->arguments + parameter->offset + word_offset, sizeof(uint32_t));
    }
}

static bool same_size(const uint32_t a[3], const uint32_t b[3])
{
    return a[0] == b[0] && a[1] == b[1] && a[2] == b[2];
}

static bool same_words(const struct variant *a, const struct variant *b, uint64_t arguments)
{
    FOR_EACH_BIT (index, arguments)
        if (a->constant_words[index] != b->constant_words[index])
            return false;
    return true;
}

/* Whether the launch keeps the variant's promises. */
static bool can_serve(const struct variant *variant, const struct variant *launch)
{
    if ((variant->knows_local_size && !(launch->knows_local_size && same_size(variant->extent, launch->extent))) ||
        variant->lone_items > launch->lone_items || variant->small_ids > launch->small_ids ||
        variant->no_offset > launch->no_offset || variant->short_buffers > launch->short_buffers ||
        variant->has_rare_formats < launch->has_rare_formats ||
        (variant->crowded_dimension && !launch->crowded_dimension) ||
        (variant->distinct_buffers & ~launch->distinct_buffers) ||
        (variant->textured_images & ~launch->textured_images) ||
        (variant->round_arguments & ~launch->round_arguments) || (variant->known_integers & ~launch->known_integers))
        return false;
    FOR_EACH_BIT (index, variant->known_integers)
        if (variant->integer_values[index] != launch->integer_values[index])
            return false;
    return same_words(variant, launch, variant->constant_arguments | variant->sized_arguments);
}

static bool is_best(const struct loaded_variant *candidate, const struct variant *launch)
{
    const struct variant *variant = &candidate->request.variant;
    return same_size(variant->extent, launch->extent) && variant->knows_local_size == launch->knows_local_size &&
           variant->lone_items == launch->lone_items && variant->small_ids == launch->small_ids &&
           variant->scale == launch->scale && variant->no_offset == launch->no_offset &&
           variant->short_buffers == launch->short_buffers && variant->textured_images == launch->textured_images &&
           variant->crowded_dimension == launch->crowded_dimension &&
           variant->outgrows_caches == launch->outgrows_caches &&
           variant->round_arguments == (launch->round_arguments & candidate->candidates.round_arguments) &&
           variant->known_integers == (launch->known_integers & candidate->candidates.integers) &&
           variant->distinct_buffers == launch->distinct_buffers && can_serve(variant, launch);
}

/* The oldest that suits, so that no later variant takes a launch away from the one that has run it. */
static struct loaded_variant *find_variant(struct variant_set *set, const struct variant *launch)
{
    bool is_full = atomic_load_explicit(&set->is_full, memory_order_acquire);
    unsigned count = atomic_load_explicit(&set->count, memory_order_acquire);
    for (unsigned index = 0; index < count; index++)
        if (is_best(set->variants[index], launch))
            return set->variants[index];
    /* An extent is only a hint, but code for a smaller one may leave most lanes idle. */
    for (unsigned index = 0; is_full && index < count; index++) {
        const struct variant *variant = &set->variants[index]->request.variant;
        if (can_serve(variant, launch) &&
            (!variant->extent[0] ||
             (variant->knows_local_size == launch->knows_local_size && same_size(variant->extent, launch->extent))))
            return set->variants[index];
    }
    return NULL;
}

/* With the launch's own. */
static unsigned count_values(const struct variant_set *set, const struct variant *launch, uint64_t integer)
{
    int32_t values[ARRAY_LENGTH(set->variants) + 1] = {launch->integer_values[integer]};
    unsigned count = 1;
    for (unsigned index = 0; index < set->count; index++) {
        const struct variant *variant = &set->variants[index]->request.variant;
        unsigned place = 0;
        while (place < count && values[place] != variant->integer_values[integer])
            place++;
        if (place == count && variant->known_integers >> integer & 1)
            values[count++] = variant->integer_values[integer];
    }
    return count;
}

static unsigned count_other_local_sizes(const struct variant_set *set, const struct variant *launch)
{
    unsigned count = 0;
    for (unsigned index = 0; index < set->count; index++) {
        const struct variant *variant = &set->variants[index]->request.variant;
        count += same_size(variant->extent, launch->extent) && !same_words(variant, launch, variant->sized_arguments);
    }
    return count;
}

/* An argument that is round only now and then costs one more variant, not one for each combination. */
static void withdraw_candidates(struct variant_set *set, const struct variant *launch)
{
    set->candidates.round_arguments &= launch->round_arguments;
    if (count_other_local_sizes(set, launch) >= MOST_SIZES_OF_LOCAL_ARGUMENTS)
        set->candidates.sized_arguments = 0;
    FOR_EACH_BIT (index, set->candidates.integers & launch->known_integers)
        if (count_values(set, launch, index) > MOST_VALUES_OF_A_CONSTANT)
            set->candidates.integers &= ~(1U << index);
    if (set->constant_variants == MAX_CONSTANT_VARIANTS ||
        set->metadata->instruction_count > CONSTANT_INSTRUCTION_BUDGET / (set->constant_variants + 1))
        set->candidates.integers = 0;
}

static void keep_only_candidates(struct variant *variant, struct candidates candidates)
{
    variant->round_arguments &= candidates.round_arguments;
    FOR_EACH_BIT (index, variant->sized_arguments & ~candidates.sized_arguments)
        variant->constant_words[index] = 0;
    variant->sized_arguments &= candidates.sized_arguments;
    variant->known_integers &= candidates.integers;
    for (unsigned index = 0; index < MAX_SHAPING_INTEGERS; index++)
        if (!(variant->known_integers >> index & 1))
            variant->integer_values[index] = 0;
}

static struct loaded_variant *add_variant(struct variant_set *set, const struct variant *launch, struct text *log)
{
    struct loaded_variant *variant = calloc(1, set->loader->size);
    if (!variant)
        return NULL;
    withdraw_candidates(set, launch);
    variant->candidates = set->candidates;
    variant->request = set->general;
    if (!set->is_full)
        variant->request.variant = *launch;
    variant->request.variant.has_rare_formats = launch->has_rare_formats;
    keep_only_candidates(&variant->request.variant, set->candidates);
    if (!set->loader->load(set->device, variant, log)) {
        free(variant);
        return NULL;
    }
    unsigned count = set->count;
    set->variants[count++] = variant;
    set->constant_variants += variant->request.variant.known_integers != 0;
    atomic_store_explicit(&set->count, count, memory_order_release);
    atomic_store_explicit(&set->is_full, count - set->constant_variants >= MAX_SPECIAL_VARIANTS, memory_order_release);
    return variant;
}

struct loaded_variant *variant_for_launch(struct variant_set *set, const struct launch_work *launch, struct text *log)
{
    struct variant request;
    describe_launch(set, launch, &request);
    struct loaded_variant *variant = find_variant(set, &request);
    if (variant)
        return variant;
    uint64_t start = clock_nanoseconds();
    slow_lock_take(&set->compiling);
    variant = find_variant(set, &request);
    if (!set->general.target->capabilities->is_gpu) {
        request.has_round_rows = has_round_rows(set, launch);
        request.has_many_items = has_many_items(launch);
    }
    if (!variant)
        variant = add_variant(set, &request, log);
    slow_lock_give(&set->compiling);
    if (observer)
        observer->compiled(launch->family ? launch->command : observer->current_command(), start, clock_nanoseconds());
    return variant;
}

unsigned forced_width(void)
{
    size_t width = environment_number("CLARION_WIDTH", 0, MAX_PACKET_WIDTH, 0);
    while (width && !is_power_of_two(width))
        width--;
    return (unsigned)width;
}

void explain_kernel(const char *explanation)
{
    size_t length = strlen(explanation);
    if (length && environment_flag("CLARION_EXPLAIN", false))
        fprintf(stderr, "%s%s", explanation, explanation[length - 1] == '\n' ? "" : "\n");
}
