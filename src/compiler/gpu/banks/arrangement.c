#include "compiler/gpu/banks/arrangement.h"

#include "compiler/analysis/array_offsets.h"
#include "util/numbers.h"

static unsigned bit_number(uint64_t power_of_two)
{
    return (unsigned)__builtin_ctzll(power_of_two);
}

static void add_digit(struct arrangement *arrangement, struct digit digit)
{
    arrangement->digits[arrangement->count++] = digit;
}

static uint32_t mask_of(const struct arrangement *arrangement, unsigned digit)
{
    uint32_t end = digit + 1 < arrangement->count ? 1U << arrangement->digits[digit + 1].first_bit : 0;
    return end - (1U << arrangement->digits[digit].first_bit);
}

struct arrangement plain_arrangement(uint64_t bytes)
{
    return (struct arrangement){{{0, 1, 1}}, 1, bytes, bytes};
}

struct arrangement gathering_arrangement(uint64_t bytes, unsigned unit, unsigned distance, unsigned count)
{
    unsigned run = unit * count, block = distance * count;
    struct arrangement arrangement = plain_arrangement(align_up(bytes, block));
    add_digit(&arrangement, (struct digit){bit_number(unit), run, run});
    add_digit(&arrangement, (struct digit){bit_number(distance), unit, unit});
    add_digit(&arrangement, (struct digit){bit_number(block), block, block});
    return arrangement;
}

struct arrangement add_gaps(struct arrangement arrangement, unsigned period, unsigned gap)
{
    struct arrangement padded = {.bytes = arrangement.bytes + arrangement.tight_bytes / period * gap,
                                 .tight_bytes = arrangement.tight_bytes};
    for (unsigned i = 0; i < arrangement.count; i++) {
        struct digit digit = arrangement.digits[i];
        uint32_t steps = period / digit.tight_stride; /* from one gap to the next */
        add_digit(&padded, (struct digit){digit.first_bit, digit.stride + digit.tight_stride / period * gap,
                                          digit.tight_stride});
        if (steps > 1 && steps << digit.first_bit & mask_of(&arrangement, i))
            add_digit(&padded, (struct digit){digit.first_bit + bit_number(steps), digit.stride * steps + gap, period});
    }
    return padded;
}

uint32_t arranged_place(const struct arrangement *arrangement, uint32_t offset)
{
    uint32_t place = 0;
    for (unsigned i = 0; i < arrangement->count; i++) {
        struct digit digit = arrangement->digits[i];
        place += (uint32_t)((int32_t)(offset & mask_of(arrangement, i)) >> digit.first_bit) * digit.stride;
    }
    return place;
}

uint32_t carrying_part(const struct arrangement *arrangement, uint32_t bits, uint32_t constant)
{
    uint32_t part = 0;
    for (unsigned i = 1; i < arrangement->count; i++) {
        uint32_t below = (1U << arrangement->digits[i].first_bit) - 1;
        if ((bits_of_sum(bits, part) & below) + ((constant - part) & below) > below)
            part = constant & below;
    }
    return part;
}

unsigned count_digits(const struct arrangement *arrangement, uint32_t bits)
{
    unsigned count = 0;
    for (unsigned i = 0; i < arrangement->count; i++)
        count += (bits & mask_of(arrangement, i)) != 0;
    return count;
}

uint32_t factors_of_place(const struct arrangement *arrangement, uint32_t bits)
{
    uint32_t factors = 0;
    for (unsigned i = 0; i < arrangement->count; i++)
        factors |= arranged_place(arrangement, (uint32_t)lowest_bit(bits & mask_of(arrangement, i)));
    return factors;
}

/* Each digit starts at its lowest possible bit, so that its factor shows how the place is aligned. */
LLVMValueRef build_place(LLVMBuilderRef builder, const struct arrangement *arrangement, LLVMValueRef offset,
                         uint32_t bits)
{
    LLVMValueRef place = const_i32(0);
    for (unsigned i = 0; i < arrangement->count; i++) {
        uint32_t mask = mask_of(arrangement, i), step = (uint32_t)lowest_bit(bits & mask);
        if (!step)
            continue;
        LLVMValueRef digit = LLVMBuildAnd(builder, offset, const_i32(mask), "");
        digit = LLVMBuildAShr(builder, digit, const_i32(bit_number(step)), "");
        digit = LLVMBuildNSWMul(builder, digit, const_i32(arranged_place(arrangement, step)), "");
        place = LLVMBuildNSWAdd(builder, place, digit, "");
    }
    return place;
}
