#include "compiler/vectorize/tables.h"

#include "abi/cpu_level.h"
#include "compiler/analysis/access.h"
#include "compiler/analysis/multiples.h"
#include "compiler/passes/private_arrays.h"
#include "compiler/support/notes.h"
#include "compiler/vectorize/widener.h"
#include "util/numbers.h"

enum { WORD_BYTES = 4, SHUFFLED_BYTES = 16, MAX_DEPTH = 4, UNKNOWN = INT32_MAX };

/* A bound on an index that cannot be negative. */
static uint64_t highest_value(LLVMValueRef index, unsigned depth)
{
    unsigned bits = LLVMGetIntTypeWidth(LLVMTypeOf(index));
    uint64_t highest = bits < 32 ? (1U << bits) - 1 : UNKNOWN;
    if (LLVMIsAConstantInt(index))
        return smaller(UNKNOWN, LLVMConstIntGetZExtValue(index));
    if (depth == MAX_DEPTH || !(LLVMIsAZExtInst(index) || LLVMIsABinaryOperator(index)))
        return highest;
    uint64_t left = highest_value(LLVMGetOperand(index, 0), depth + 1);
    if (LLVMIsAZExtInst(index))
        return left;
    LLVMValueRef second = LLVMGetOperand(index, 1);
    uint64_t right = highest_value(second, depth + 1);
    switch (LLVMGetInstructionOpcode(index)) {
    case LLVMAnd: return min_size(left, right);
    case LLVMURem: return right;
    case LLVMOr:
    case LLVMXor:
    case LLVMAdd: return min_size(left + right, highest);
    case LLVMLShr:
        if (!LLVMIsAConstantInt(second) || right >= min_size(bits, 64))
            return highest;
        return min_size(left < UNKNOWN ? left >> right : UINT64_MAX >> (64 - bits) >> right, highest);
    default: return highest;
    }
}

/* 0 if it is unknown. */
static uint64_t size_of_object(LLVMValueRef object)
{
    if (LLVMIsAGlobalVariable(object))
        return size_of(LLVMGetGlobalParent(object), LLVMGlobalGetValueType(object));
    for (unsigned i = 0; LLVMIsAArgument(object) && i < LLVMCountParams(LLVMGetParamParent(object)); i++) {
        LLVMAttributeRef size = find_attribute(LLVMGetParamParent(object), i + 1, "dereferenceable");
        if (size && LLVMGetParam(LLVMGetParamParent(object), i) == object && space_of(object) == SPACE_LOCAL)
            return LLVMGetEnumAttributeValue(size);
    }
    return 0;
}

/* Beyond this, picking from registers takes as long as a gather. Intel's gathers are faster, and its shuffles fewer. */
unsigned largest_table(const struct variant *variant)
{
    if (variant->level == CPU_LEVEL_AVX512)
        return variant->design == INTELS_DESIGN ? 512 : 1024;
    return variant->level == CPU_LEVEL_AVX2 ? 128 : 0;
}

bool can_pick(LLVMValueRef load)
{
    LLVMTypeRef type = accessed_type(load);
    uint64_t bytes = accessed_bytes(load);
    return LLVMIsALoadInst(load) && !is_atomic(load) && !LLVMGetVolatile(load) && bytes <= WORD_BYTES &&
           is_power_of_two(bytes) && (type == LLVMFloatType() || type == LLVMIntType(8 * (unsigned)bytes));
}

bool find_table(LLVMValueRef access, uint64_t most_bytes, struct table *table)
{
    LLVMValueRef pointer = address_of(access);
    uint64_t bytes = accessed_bytes(access), start = 0, reach = 0, multiples = bytes;
    if (!can_pick(access))
        return false;
    for (; LLVMIsAGetElementPtrInst(pointer); pointer = LLVMGetOperand(pointer, 0)) {
        struct offset offset = offset_of(pointer);
        start += offset.constant;
        multiples |= offset.constant;
        FOR_EACH (term, offset.terms) {
            reach += min_size(term->scale, UNKNOWN) * highest_value(term->index, 0);
            reach = min_size(reach, UNKNOWN);
            multiples |= term->scale * known_factor(term->index, &(struct map){0});
        }
    }
    uint64_t size = size_of_object(pointer);
    *table = (struct table){pointer, 0, size};
    if (reach < UNKNOWN && start < size)
        *table = (struct table){pointer, start, min_size(reach + bytes, size - start)};
    return lowest_bit(multiples) == bytes && table->bytes >= bytes && table->bytes <= most_bytes;
}

static LLVMValueRef words_from(struct widener *w, LLVMValueRef start, uint64_t bytes, uint64_t offset)
{
    unsigned register_bytes = w->options.register_lanes * WORD_BYTES;
    LLVMTypeRef words = LLVMVectorType(LLVMInt32Type(), w->options.register_lanes);
    if (offset >= bytes)
        return LLVMConstNull(words);
    unsigned length = smaller(register_bytes, bytes - offset);
    LLVMValueRef address = build_byte_offset(w->builder, start, const_i64(offset));
    if (length == register_bytes)
        return build_aligned_load(w->builder, words, address, 1);
    int *picks = NEW(int, register_bytes);
    for (unsigned i = 0; i < register_bytes; i++)
        picks[i] = (int)smaller(i, length);
    LLVMValueRef part = build_aligned_load(w->builder, LLVMVectorType(LLVMInt8Type(), length), address, 1);
    return LLVMBuildBitCast(w->builder, shuffle(w, part, LLVMConstNull(LLVMTypeOf(part)), picks, register_bytes), words,
                            "");
}

/* For one register of indices, among the `count` words from `first` on. The count is a power of two. */
static LLVMValueRef pick_words(struct widener *w, LLVMValueRef start, uint64_t bytes, LLVMValueRef indices,
                               unsigned first, unsigned count)
{
    LLVMBuilderRef builder = w->builder;
    unsigned lanes = w->options.register_lanes;
    bool picks_from_two = w->options.has_fast_gather;
    if (count > (picks_from_two ? 2 * lanes : lanes)) {
        LLVMValueRef low = pick_words(w, start, bytes, indices, first, count / 2);
        if ((uint64_t)(first + count / 2) * WORD_BYTES >= bytes)
            return low;
        LLVMValueRef high = pick_words(w, start, bytes, indices, first + count / 2, count / 2);
        LLVMValueRef bit = LLVMBuildAnd(builder, indices, build_splat(builder, const_i32(count / 2), lanes), "");
        return LLVMBuildSelect(builder, LLVMBuildIsNull(builder, bit, ""), low, high, "");
    }
    LLVMValueRef words = words_from(w, start, bytes, (uint64_t)first * WORD_BYTES);
    if (!picks_from_two)
        return build_intrinsic(builder, "llvm.x86.avx2.permd", NULL, 0, (LLVMValueRef[]){words, indices}, 2);
    LLVMValueRef more = words_from(w, start, bytes, (uint64_t)(first + lanes) * WORD_BYTES);
    return build_intrinsic(builder, "llvm.x86.avx512.vpermi2var.d.512", NULL, 0, (LLVMValueRef[]){words, indices, more},
                           3);
}

LLVMValueRef pick_elements(struct widener *w, LLVMValueRef load, const LLVMValueRef *starts, uint64_t bytes,
                           LLVMValueRef offsets)
{
    LLVMBuilderRef builder = w->builder;
    unsigned lanes = w->options.register_lanes, width = w->options.width, count = (unsigned)divide_up(width, lanes);
    LLVMValueRef indices = LLVMBuildLShr(builder, offsets, splat(w, const_i32(2)), ""),
                 *parts = NEW(LLVMValueRef, count);
    int *picks = NEW(int, lanes);
    for (unsigned i = 0; i < count; i++) {
        for (unsigned lane = 0; lane < lanes; lane++)
            picks[lane] = (int)((i * lanes + lane) % width);
        unsigned words = (unsigned)power_of_two_below(2 * divide_up(bytes, WORD_BYTES) - 1);
        parts[i] = pick_words(w, starts[i], bytes, shuffle(w, indices, NULL, picks, lanes), 0, words);
    }
    LLVMValueRef words = build_slice(builder, build_concatenation(builder, parts, count), 0, width);
    if (accessed_bytes(load) == WORD_BYTES)
        return LLVMBuildBitCast(builder, words, wide_type(w, LLVMTypeOf(load)), "");
    LLVMValueRef within = LLVMBuildAnd(builder, offsets, splat(w, const_i32(WORD_BYTES - 1)), "");
    words = LLVMBuildLShr(builder, words, LLVMBuildShl(builder, within, splat(w, const_i32(3)), ""), "");
    return LLVMBuildTrunc(builder, words, wide_type(w, LLVMTypeOf(load)), "");
}

/* AVX2 shuffles bytes within each half of a register. The count is a power of two. */
static LLVMValueRef pick_bytes(struct widener *w, LLVMValueRef start, uint64_t bytes, LLVMValueRef indices,
                               unsigned first, unsigned count)
{
    LLVMBuilderRef builder = w->builder;
    if (count > SHUFFLED_BYTES) {
        LLVMValueRef low = pick_bytes(w, start, bytes, indices, first, count / 2);
        if (first + count / 2 >= bytes)
            return low;
        LLVMValueRef high = pick_bytes(w, start, bytes, indices, first + count / 2, count / 2);
        LLVMValueRef bit = build_splat(builder, LLVMConstInt(LLVMInt8Type(), count / 2, false), 2 * SHUFFLED_BYTES);
        return LLVMBuildSelect(builder, LLVMBuildIsNull(builder, LLVMBuildAnd(builder, indices, bit, ""), ""), low,
                               high, "");
    }
    unsigned length = smaller(SHUFFLED_BYTES, bytes - first);
    LLVMValueRef part = build_aligned_load(builder, LLVMVectorType(LLVMInt8Type(), length),
                                           build_byte_offset(builder, start, const_i64(first)), 1);
    int picks[2 * SHUFFLED_BYTES];
    for (unsigned i = 0; i < COUNT_OF(picks); i++)
        picks[i] = (int)smaller(i % SHUFFLED_BYTES, length - 1);
    return build_intrinsic(builder, "llvm.x86.avx2.pshuf.b", NULL, 0,
                           (LLVMValueRef[]){shuffle(w, part, NULL, picks, COUNT_OF(picks)), indices}, 2);
}

static LLVMValueRef look_up_bytes(struct widener *w, LLVMValueRef load, LLVMValueRef start, const struct table *table)
{
    LLVMTypeRef byte = LLVMInt8Type();
    LLVMValueRef indices = LLVMBuildSub(w->builder, offsets_from_base(w, address_of(load), byte),
                                        splat(w, LLVMConstInt(byte, table->start & UINT8_MAX, false)), "");
    indices = LLVMBuildFreeze(w->builder, indices, "");
    int picks[2 * SHUFFLED_BYTES];
    unsigned count = (unsigned)divide_up(w->options.width, COUNT_OF(picks));
    LLVMValueRef *parts = NEW(LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++) {
        for (unsigned lane = 0; lane < COUNT_OF(picks); lane++)
            picks[lane] = (int)((i * COUNT_OF(picks) + lane) % w->options.width);
        parts[i] = pick_bytes(w, start, table->bytes, shuffle(w, indices, NULL, picks, COUNT_OF(picks)), 0,
                              (unsigned)power_of_two_below(2 * table->bytes - 1));
    }
    return build_slice(w->builder, build_concatenation(w->builder, parts, count), 0, w->options.width);
}

unsigned bytes_per_pick(LLVMValueRef load, enum cpu_level level)
{
    if (level == CPU_LEVEL_AVX512)
        return 128;
    return accessed_bytes(load) == 1 ? SHUFFLED_BYTES : 32;
}

LLVMValueRef look_up(struct widener *w, LLVMValueRef load, const struct table *table)
{
    LLVMValueRef starts[MAX_PACKET_WIDTH];
    starts[0] = build_byte_offset(w->builder, scalar_of(w, table->object), const_i64(table->start));
    add_note("small tables are read from registers");
    if (accessed_bytes(load) == 1 && !w->options.has_fast_gather)
        return look_up_bytes(w, load, starts[0], table);
    for (unsigned i = 1; i < COUNT_OF(starts); i++)
        starts[i] = starts[0];
    LLVMValueRef offsets = LLVMBuildSub(w->builder, offsets_from_base(w, address_of(load), LLVMInt32Type()),
                                        splat(w, const_i32((uint32_t)table->start)), "");
    return pick_elements(w, load, starts, table->bytes, w->mask ? LLVMBuildFreeze(w->builder, offsets, "") : offsets);
}

uint64_t count_rows(LLVMValueRef access)
{
    return divide_up(lane_stride(interleaved_array_of(access)), accessed_bytes(access));
}

bool has_few_rows(LLVMValueRef access, unsigned register_lanes)
{
    enum { MOST_BLENDED_ROWS = 16 };
    return is_interleaved(access) && interleaved_array_of(access) &&
           count_rows(access) <= smaller(MOST_BLENDED_ROWS, 2ULL * register_lanes);
}

LLVMValueRef access_each_row(struct widener *w, LLVMValueRef access, LLVMValueRef offsets, LLVMValueRef value)
{
    LLVMValueRef array = scalar_of(w, interleaved_array_of(access));
    LLVMTypeRef type = wide_type(w, accessed_type(access));
    unsigned bytes = (unsigned)accessed_bytes(access);
    LLVMValueRef result = NULL;
    offsets = LLVMBuildFreeze(w->builder, offsets, "");
    if (value)
        offsets = blend(w, w->mask, offsets, LLVMConstAllOnes(LLVMTypeOf(offsets)));
    for (uint64_t row = 0, rows = count_rows(access); row < rows; row++) {
        LLVMValueRef address = build_byte_offset(w->builder, array, const_i64(row * bytes * w->options.width));
        LLVMValueRef old = load_vector(w, type, address, bytes, NULL);
        LLVMValueRef is_here = LLVMBuildICmp(w->builder, LLVMIntEQ, offsets, splat(w, const_i32(row * bytes)), "");
        if (value)
            store_vector(w, blend(w, is_here, value, old), address, bytes, NULL);
        else
            result = result ? blend(w, is_here, old, result) : old;
    }
    add_note("short private arrays need no gather");
    return result;
}
