#include "compiler/cpu/transposed_arrays.h"

#include "compiler/analysis/array_offsets.h"
#include "compiler/analysis/pattern.h"
#include "compiler/analysis/turns.h"
#include "compiler/support/internals.h"
#include "util/numbers.h"

#include <stdlib.h>

enum { LONGEST_SHUFFLED_STRIDE = 4, SMALL_INDEX = 1 << 12, SMALL_SCALE = 1 << 14 };

/* Of an access, against a contiguous one: with shuffles, as part of a run, and lane by lane. */
static const double shuffled_cost = 2, run_cost = 3, scattered_cost = 8;
static const double worthwhile_share = 0.7;

struct matrix {
    LLVMValueRef start;
    array_access_list accesses;
    unsigned unit;         /* the bytes of an element */
    int64_t elements, row; /* how many the array and a row have */
};

/* 0 unless all accesses are to whole scalars of one size. */
static unsigned find_unit(array_access_list accesses)
{
    uint64_t unit = accesses.count ? accessed_bytes(accesses.items[0].instruction) : 0;
    FOR_EACH (access, accesses) {
        uint32_t multiples = access->offset.constant;
        for (unsigned i = 0; i < access->offset.count; i++)
            multiples |= access->offset.terms[i].scale;
        if (accessed_bytes(access->instruction) != unit || !is_power_of_two(unit) || multiples % unit ||
            LLVMGetTypeKind(accessed_type(access->instruction)) == LLVMVectorTypeKind)
            return 0;
    }
    return (unsigned)unit;
}

/* In elements; negative if it is not constant. */
static int64_t stride_of(const struct matrix *matrix, const struct divergence *divergence, LLVMValueRef access)
{
    struct shape shape = shape_of(divergence, address_of(access));
    return has_stride(shape, shape.stride) ? llabs(shape.stride) / matrix->unit : -1;
}

static double cost_of_stride(int64_t stride)
{
    if (stride < 0 || stride > LONGEST_SHUFFLED_STRIDE)
        return scattered_cost;
    return stride > 1 ? shuffled_cost : (double)stride;
}

/* As far as its neighbours in the list show. */
static bool is_in_run(const struct matrix *matrix, const struct array_access *access)
{
    const struct array_access *end = matrix->accesses.items + matrix->accesses.count;
    for (const struct array_access *other = access - (access > matrix->accesses.items);
         other < end && other <= access + 2; other++)
        if (LLVMGetInstructionParent(other->instruction) == LLVMGetInstructionParent(access->instruction) &&
            llabs((int32_t)(other->offset.constant - access->offset.constant)) == matrix->unit)
            return true;
    return false;
}

/* With a row of 0, as the array is. */
static double cost_of_accesses(const struct matrix *matrix, const struct divergence *divergence, int64_t row)
{
    double sum = 0;
    FOR_EACH (access, matrix->accesses) {
        const struct block *block = block_holding(divergence->cfg, access->instruction);
        if (!block)
            continue;
        int64_t stride = stride_of(matrix, divergence, access->instruction);
        double cost = cost_of_stride(stride);
        if (row && stride > 0)
            cost = stride % row ? scattered_cost : cost_of_stride(stride / row);
        else if (!row && cost > run_cost && is_in_run(matrix, access))
            cost = run_cost;
        sum += cost * (block->loop ? likely_runs(block->loop) * likely_turns(block->loop) : 1);
    }
    return sum;
}

static int64_t choose_row(const struct matrix *matrix, const struct divergence *divergence)
{
    double least = worthwhile_share * cost_of_accesses(matrix, divergence, 0);
    int64_t best = 0, last = 0;
    FOR_EACH (access, matrix->accesses) {
        int64_t row = block_holding(divergence->cfg, access->instruction)
                          ? stride_of(matrix, divergence, access->instruction)
                          : 0;
        if (row < 2 || row == last || row == best || matrix->elements % row)
            continue;
        last = row;
        double cost = cost_of_accesses(matrix, divergence, row);
        best = cost < least ? row : best;
        least = cost < least ? cost : least;
    }
    return best;
}

/* The terms that count whole rows stay out of the division, which leaves them as linear as they were. */
static LLVMValueRef build_transposed_index(LLVMBuilderRef builder, const struct matrix *matrix,
                                           const struct array_access *access)
{
    int32_t row = (int32_t)matrix->row, pitch = row * (int32_t)matrix->unit,
            constant = (int32_t)access->offset.constant;
    struct array_offset rows = {.constant = (uint32_t)(constant / pitch)},
                        rest = {.constant = (uint32_t)(constant % pitch)};
    for (unsigned i = 0; i < access->offset.count; i++) {
        struct array_term term = access->offset.terms[i];
        int32_t scale = (int32_t)term.scale;
        bool is_small =
            possible_bits(term.index, module_of(access->instruction)) < SMALL_INDEX && llabs(scale) < SMALL_SCALE;
        bool counts_rows = scale % pitch == 0 && (is_small || !term.may_wrap);
        struct array_offset *part = counts_rows ? &rows : &rest;
        part->terms[part->count++] =
            (struct array_term){term.index, (uint32_t)(counts_rows ? scale / pitch : scale), false};
    }
    LLVMValueRef number = build_array_offset(builder, &rest), length = const_i32((uint32_t)row), carry;
    number = LLVMBuildAShr(builder, number, const_i32((uint64_t)__builtin_ctz(matrix->unit)), "");
    if (is_power_of_two((size_t)row)) {
        carry = LLVMBuildAShr(builder, number, const_i32((uint64_t)__builtin_ctz((unsigned)row)), "");
    } else {
        LLVMValueRef sign = LLVMBuildAShr(builder, number, const_i32(31), "");
        carry = LLVMBuildXor(builder, LLVMBuildUDiv(builder, LLVMBuildXor(builder, number, sign, ""), length, ""), sign,
                             "");
    }
    LLVMValueRef column = LLVMBuildSub(builder, number, LLVMBuildMul(builder, carry, length, ""), "");
    column = LLVMBuildNSWMul(builder, column, const_i32((uint64_t)(matrix->elements / row)), "");
    return LLVMBuildAdd(builder, column, LLVMBuildAdd(builder, build_array_offset(builder, &rows), carry, ""), "");
}

static void transpose(const struct matrix *matrix)
{
    FOR_EACH (access, matrix->accesses) {
        LLVMBuilderRef builder = builder_before(access->instruction);
        LLVMValueRef index = build_transposed_index(builder, matrix, access);
        LLVMValueRef address = LLVMBuildGEP2(builder, LLVMIntType(8 * matrix->unit), matrix->start, &index, 1, "");
        LLVMSetOperand(access->instruction, address_operand(access->instruction), address);
        LLVMSetAlignment(access->instruction, smaller(matrix->unit, LLVMGetAlignment(access->instruction)));
        LLVMDisposeBuilder(builder);
    }
}

bool transpose_local_arrays(const struct item *item, unsigned lanes)
{
    const struct divergence *divergence = NULL;
    ARRAY(struct matrix) chosen = {0};
    for (unsigned i = 0; i < item->local_variables.count; i++) {
        struct matrix matrix = {
            .start = LLVMGetParam(item->function, ITEM_FIRST_ARGUMENT + item->kernel->metadata.argument_count + i)};
        matrix.accesses = find_array_accesses(item->function, matrix.start);
        if (!(matrix.unit = find_unit(matrix.accesses)))
            continue;
        matrix.elements = (int64_t)(item->local_variables.items[i].bytes / matrix.unit);
        divergence = divergence ? divergence : analyse_along(item, 0, lanes, false);
        if ((matrix.row = choose_row(&matrix, divergence)))
            PUSH(chosen, matrix);
    }
    FOR_EACH (matrix, chosen)
        transpose(matrix);
    return chosen.count;
}
