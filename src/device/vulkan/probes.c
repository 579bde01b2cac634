#include "device/vulkan/probes.h"

#include <fenv.h>
#include <float.h>
#include <math.h>

/* Mesa 22's lavapipe ends a loop after 65,535. */
#define LONG_LOOP 70000

static uint64_t scramble(uint64_t number)
{
    number = (number + 1) * 0x9e3779b97f4a7c15;
    number = (number ^ number >> 29) * 0xbf58476d1ce4e5b9;
    return number ^ number >> 32;
}

static void prepare_integers(union probe_data *data)
{
    data->integers.turns = LONG_LOOP;
    for (uint32_t id = 0; id < PROBE_ITEMS; id++) {
        data->integers.wide[id] = scramble(id);
        data->integers.bytes[id] = (uint8_t)scramble(id);
    }
}

static const char *judge_integers(const union probe_data *all, const struct target *target, struct verdict *verdict)
{
    (void)target, (void)verdict;
    const struct integer_data *data = &all->integers;
    for (uint32_t id = 0; id < PROBE_ITEMS; id++) {
        uint64_t wide = scramble(id);
        uint32_t state = id;
        for (uint32_t turn = 0; turn < (id ? id : LONG_LOOP); turn++)
            state = (state ^ state >> 7) * 69069 + 1;
        if (data->looped[id] != state)
            return id ? "loops give wrong results" : "its driver cuts long loops short";
        if (data->wide[id] != (wide * wide >> id % 64) + wide / (id + 3))
            return "64-bit arithmetic gives wrong results";
        if (data->bytes[id] != (uint8_t)(wide + id))
            return "stores of bytes give wrong results";
        if (data->indexed[id] != (wide - id) % 16 * id)
            return "private arrays give wrong results";
        if (data->reversed[id] != 3 * (id ^ (PROBE_GROUP - 1)))
            return "local memory gives wrong results after a barrier";
    }
    return data->total == PROBE_GROUP * PROBE_ITEMS * (PROBE_ITEMS - 1) / 2 ? NULL : "atomic additions get lost";
}

static const char *judge_sub_groups(const union probe_data *data, const struct target *target, struct verdict *verdict)
{
    (void)verdict;
    uint32_t size = target->sub_group_size;
    for (uint32_t id = 0; id < PROBE_ITEMS; id++) {
        uint32_t place = id % PROBE_GROUP, first = place - place % size, ballot = 0;
        for (uint32_t lane = 0; lane < size; lane++)
            ballot |= (uint32_t)((first + lane) % 3 == 0) << lane;
        const uint32_t *found = data->lanes[id];
        if (found[0] != place - first || found[1] != first || found[2] != (place ^ 1) || found[3] != ballot)
            return "sub-groups are not runs of consecutive work-items";
    }
    return NULL;
}

/* Every byte occurs, and neighbours differ by about half of the range. */
static void prepare_textures(union probe_data *data)
{
    uint8_t *bytes = (uint8_t *)data->textures.pixels;
    for (size_t at = 0; at < sizeof data->textures.pixels; at++)
        bytes[at] = (uint8_t)(at * 33);
    data->textures.turns = 1;
}

static const char *judge_textures(const union probe_data *all, const struct target *target, struct verdict *verdict)
{
    (void)target;
    const struct texture_data *data = &all->textures;
    bool rounds_to_bytes = true;
    for (unsigned id = 0; id < PROBE_ITEMS; id++) {
        unsigned x = id % (PROBE_IMAGE_SIDE + 2) - 1, y = id / (PROBE_IMAGE_SIDE + 2) - 1;
        for (unsigned channel = 0; channel < 4; channel++) {
            double pixel = x < PROBE_IMAGE_SIDE && y < PROBE_IMAGE_SIDE ? data->pixels[y][x][channel] / 255.0 : 0;
            double allowed = pixel == 0 || pixel == 1 ? 0 : ldexp(1.5 * FLT_EPSILON, ilogb(pixel));
            if (!(fabs(data->nearest[id][channel] - pixel) <= allowed))
                return "textures convert pixels too loosely";
            double left = data->pixels[0][0][channel] / 255.0, right = data->pixels[0][1][channel] / 255.0;
            if (!(fabs(data->blended[id][channel] - (left + (right - left) * id / PROBE_ITEMS)) <= 0x1p-7))
                return "textures filter too coarsely";
            rounds_to_bytes &= fabs(remainder(data->blended[id][channel] * 255.0, 1)) < 0.1;
        }
    }
    if (rounds_to_bytes)
        verdict->traits &= ~(uint32_t)VULKAN_FILTERS_BYTES;
    return NULL;
}

/* The host computes in doubles. Rounding those again gives the right float, for each of these operations. */
struct format {
    double least_normal, largest, epsilon;
    int most_exponent;
    uint32_t denormals, fuses, exact; /* its traits */
};

static const struct format singles = {FLT_MIN,         FLT_MAX,        FLT_EPSILON, FLT_MAX_EXP, VULKAN_DENORMALS_32,
                                      VULKAN_FUSES_32, VULKAN_EXACT_32};
static const struct format doubles = {DBL_MIN,         DBL_MAX,        DBL_EPSILON, DBL_MAX_EXP, VULKAN_DENORMALS_64,
                                      VULKAN_FUSES_64, VULKAN_EXACT_64};

static double rounded(const struct format *format, double value)
{
    volatile float single = (float)value; /* GCC 12 drops the rounding where it vectorises two of these. */
    return format == &singles ? single : value;
}

static double random_real(const struct format *format, uint64_t seed, int most_exponent)
{
    uint64_t bits = scramble(seed);
    int exponent = (int)(scramble(bits) % (unsigned)(2 * most_exponent)) - most_exponent;
    return rounded(format, ldexp(1 + (double)(bits >> 12) * DBL_EPSILON, exponent)) * (bits & 1 ? -1 : 1);
}

/* What rounding takes from a product. Not every C library's fma is exact. */
static double product_error(double a, double b)
{
    const double splitter = 0x1p27 + 1;
    double a_high = a * splitter - (a * splitter - a), a_low = a - a_high;
    double b_high = b * splitter - (b * splitter - b), b_low = b - b_high;
    return a_high * b_high - a * b + a_high * b_low + a_low * b_high + a_low * b_low;
}

/* Each pair of extremes, then numbers of every size, and then modest ones whose product cancels. The fused result is
 * known for the last, and for some of the first; otherwise it is NaN here. */
static void describe_case(const struct format *format, unsigned index, double slots[REAL_SLOTS])
{
    const double least = format->least_normal, most = format->largest, step = format->epsilon;
    const double extremes[] = {0,
                               -0.0,
                               INFINITY,
                               -INFINITY,
                               NAN,
                               0.5,
                               1,
                               2,
                               -3,
                               1 + step,
                               1 - step / 2,
                               most,
                               -most / 2,
                               most / 8,
                               least,
                               least * (1 + step),
                               -least * 3,
                               least / 2,
                               least * step,
                               least * (1 - step)};
    const unsigned count = ARRAY_LENGTH(extremes);
    bool is_extreme = index < count * count, cancels = index >= REAL_CASES / 2;
    int most_exponent = cancels ? 20 : format->most_exponent - 2;
    double a = slots[REAL_A] =
        is_extreme ? extremes[index / count] : random_real(format, 2 * (uint64_t)index, most_exponent);
    double b = slots[REAL_B] =
        is_extreme ? extremes[index % count] : random_real(format, 2 * (uint64_t)index + 1, most_exponent);
    slots[REAL_SUM] = rounded(format, a + b);
    slots[REAL_PRODUCT] = rounded(format, a * b);
    slots[REAL_QUOTIENT] = rounded(format, a / b);
    slots[REAL_ROOT] = rounded(format, sqrt(fabs(a)));
    slots[REAL_C] = cancels ? -slots[REAL_PRODUCT] : -a;
    if (cancels)
        slots[REAL_FUSED] = format == &singles ? a * b + slots[REAL_C] : product_error(a, b);
    else
        slots[REAL_FUSED] = b == 2 && isfinite(a) && a != 0 ? a : NAN;
}

/* The application may have its thread round otherwise, flush denormals or trap. */
static void prepare_reals(union probe_data *data, const struct format *format)
{
    fenv_t usual;
    fegetenv(&usual);
    fesetenv(FE_DFL_ENV);
    for (unsigned index = 0; index < REAL_CASES; index++) {
        double slots[REAL_SLOTS];
        describe_case(format, index, slots);
        for (int slot = REAL_A; slot <= REAL_C; slot++)
            if (format == &singles)
                data->singles[index][slot] = (float)slots[slot];
            else
                data->doubles[index][slot] = slots[slot];
    }
    fesetenv(&usual);
}

enum rarity { ORDINARY, SPECIAL, SMALL, RARITY_COUNT };

/* Of a result. One that rounds to the least normal number may have been flushed first. */
static enum rarity rarity_of(const struct format *format, const double slots[REAL_SLOTS], enum real_slot result)
{
    const double involved[] = {slots[REAL_A], result == REAL_ROOT ? 1 : slots[REAL_B], slots[result]};
    enum rarity rarity = ORDINARY;
    for (size_t index = 0; index < ARRAY_LENGTH(involved); index++) {
        double size = fabs(involved[index]);
        if (size != 0 && (size < format->least_normal || (index == 2 && size == format->least_normal)))
            return SMALL;
        if (size == 0 || !isfinite(size))
            rarity = SPECIAL;
    }
    return rarity;
}

/* For each rarity, a bit for each slot that has a wrong result. */
static void find_faults(const union probe_data *data, const struct format *format, unsigned faults[RARITY_COUNT])
{
    fenv_t usual;
    fegetenv(&usual);
    fesetenv(FE_DFL_ENV);
    for (unsigned index = 0; index < REAL_CASES; index++) {
        double slots[REAL_SLOTS];
        describe_case(format, index, slots);
        for (enum real_slot slot = REAL_SUM; slot < REAL_SLOTS; slot++) {
            double found = format == &singles ? data->singles[index][slot] : data->doubles[index][slot],
                   right = slots[slot];
            bool agrees = isnan(right) ? isnan(found) || slot == REAL_FUSED
                                       : found == right && !signbit(found) == !signbit(right);
            faults[rarity_of(format, slots, slot)] |= (unsigned)!agrees << slot;
        }
    }
    fesetenv(&usual);
}

static const char *judge_reals(const union probe_data *data, const struct format *format, struct verdict *verdict)
{
    const unsigned basic = 1 << REAL_SUM | 1 << REAL_PRODUCT;
    unsigned faults[RARITY_COUNT] = {0};
    find_faults(data, format, faults);
    bool keeps_small = !(faults[SMALL] & basic);
    if (!keeps_small)
        verdict->traits &= ~format->denormals;
    if (format == &doubles)
        verdict->keeps_small_doubles = keeps_small;
    bool promises_small = verdict->traits & format->denormals || (format == &doubles && keeps_small);
    unsigned wrong = faults[ORDINARY] | faults[SPECIAL] | (promises_small ? faults[SMALL] : 0);
    if (wrong & 1 << REAL_FUSED)
        verdict->traits &= ~(format->fuses | VULKAN_FUSED_EXTENSION);
    if (wrong & (1 << REAL_QUOTIENT | 1 << REAL_ROOT))
        verdict->traits &= ~format->exact;
    if (faults[ORDINARY] & basic)
        return "sums and products of floats are not rounded to the nearest";
    return faults[SPECIAL] & basic ? "infinities, NaNs or the signs of zeros get lost" : NULL;
}

static void prepare_singles(union probe_data *data)
{
    prepare_reals(data, &singles);
}

static void prepare_doubles(union probe_data *data)
{
    prepare_reals(data, &doubles);
}

static const char *judge_singles(const union probe_data *data, const struct target *target, struct verdict *verdict)
{
    (void)target;
    return judge_reals(data, &singles, verdict);
}

static const char *judge_doubles(const union probe_data *data, const struct target *target, struct verdict *verdict)
{
    (void)target;
    return judge_reals(data, &doubles, verdict);
}

const struct probe probes[] = {
    {"integers", PROBE_ITEMS, 0, prepare_integers, judge_integers},
    {"sub_groups", PROBE_ITEMS, VULKAN_SUB_GROUPS, NULL, judge_sub_groups},
    {"textures", PROBE_ITEMS, VULKAN_TEXTURES, prepare_textures, judge_textures},
    {"singles", REAL_CASES, 0, prepare_singles, judge_singles},
    {"doubles", REAL_CASES, VULKAN_FLOAT_64, prepare_doubles, judge_doubles},
    {0},
};
