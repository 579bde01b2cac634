/* Memory holds each work-item's components together; registers hold each component's work-items together. */
#include "compiler/vectorize/widener.h"

#include "util/numbers.h"

enum { QUAD = 4, ANY = -1 };

/* A value that is only copied need not be transposed at all, but LLVM cannot see that the two directions cancel. */
struct source {
    LLVMValueRef flat;
    struct spacing spacing;
};

LLVMValueRef shuffle(struct widener *w, LLVMValueRef a, LLVMValueRef b, const int *picks, unsigned count)
{
    LLVMValueRef *mask = NEW(LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++)
        mask[i] = picks[i] == ANY ? LLVMGetPoison(LLVMInt32Type()) : const_i32((uint64_t)picks[i]);
    return LLVMBuildShuffleVector(w->builder, a, b ? b : LLVMGetPoison(LLVMTypeOf(a)), LLVMConstVector(mask, count),
                                  "");
}

static LLVMValueRef shuffle_each_quad(struct widener *w, LLVMValueRef a, LLVMValueRef b, const int pattern[QUAD])
{
    int width = (int)w->options.width, *picks = NEW(int, width);
    for (int i = 0; i < width; i++)
        picks[i] = i / QUAD * QUAD + pattern[i % QUAD] % QUAD + pattern[i % QUAD] / QUAD * width;
    return shuffle(w, a, b, picks, w->options.width);
}

/* Transposes 4x4 blocks inside each 128 bits, where x86's shuffles are cheap. LLVM does not find this by itself. */
static void transpose_quads(struct widener *w, LLVMValueRef rows[QUAD])
{
    static const int singles[2][QUAD] = {{0, 4, 1, 5}, {2, 6, 3, 7}}, pairs[2][QUAD] = {{0, 1, 4, 5}, {2, 3, 6, 7}};
    LLVMValueRef mixed[QUAD];
    for (int i = 0; i < QUAD; i++)
        mixed[i] = shuffle_each_quad(w, rows[i & 2], rows[(i & 2) + 1], singles[i & 1]);
    for (int i = 0; i < QUAD; i++)
        rows[i] = shuffle_each_quad(w, mixed[i / 2], mixed[i / 2 + 2], pairs[i & 1]);
}

static bool is_quads(const struct widener *w, LLVMTypeRef type, struct spacing spacing)
{
    return part_count(type) >= QUAD - 1 && spacing.pitch == (int)round_up(part_count(type), QUAD) &&
           w->options.width >= QUAD && size_of(w->module, LLVMGetElementType(type)) == sizeof(float);
}

LLVMValueRef unpack_lanes(struct widener *w, LLVMValueRef flat, LLVMTypeRef type, struct spacing spacing)
{
    bool by_quads = is_quads(w, type, spacing);
    int width = (int)w->options.width, *picks = NEW(int, width);
    unsigned count = by_quads ? (unsigned)spacing.pitch : part_count(type) + !part_count(type);
    LLVMValueRef *rows = NEW(LLVMValueRef, count);
    for (int row = 0; row < (int)count; row++) {
        for (int i = 0; i < width; i++) {
            picks[i] = by_quads ? (i / QUAD * QUAD + row % QUAD) * spacing.pitch + row / QUAD * QUAD + i % QUAD
                                : spacing.first + i * spacing.pitch + row;
            if (picks[i] >= (int)spacing.length)
                picks[i] = ANY;
        }
        rows[row] = shuffle(w, flat, NULL, picks, w->options.width);
    }
    for (unsigned row = 0; by_quads && row < count; row += QUAD)
        transpose_quads(w, &rows[row]);
    LLVMValueRef wide = part_count(type) ? LLVMGetPoison(wide_type(w, type)) : rows[0];
    for (unsigned i = 0; i < part_count(type); i++)
        wide = with_scalar_part(w, wide, rows[i], i);
    struct source *source = NEW(struct source, 1);
    *source = (struct source){flat, spacing};
    map_put(&w->unpacked, wide, source);
    return wide;
}

static int *picks_of_gaps(unsigned length, int gap)
{
    int *picks = NEW(int, length);
    for (unsigned i = 0; i < length; i++)
        picks[i] = gap;
    return picks;
}

/* It moves pairs of elements. LLVM would merge a shuffle of single ones with those before it, into twice as many. */
static LLVMValueRef join_quads(struct widener *w, LLVMValueRef *rows, unsigned count, int *picks)
{
    unsigned pairs = count * w->options.width / 2;
    LLVMTypeRef type = LLVMVectorType(element_type(LLVMTypeOf(rows[0])), 2 * pairs);
    for (unsigned i = 0; i < count; i++)
        rows[i] = LLVMBuildBitCast(w->builder, rows[i], LLVMVectorType(LLVMDoubleType(), w->options.width / 2), "");
    for (unsigned i = 0; i < pairs; i++)
        picks[i] = picks[2 * i] / 2;
    return LLVMBuildBitCast(w->builder, shuffle(w, build_concatenation(w->builder, rows, count), NULL, picks, pairs),
                            type, "");
}

LLVMValueRef pack_lanes(struct widener *w, LLVMValueRef wide, LLVMTypeRef type, struct spacing spacing)
{
    const struct source *source = map_get(&w->unpacked, wide);
    if (source && source->spacing.first == spacing.first && source->spacing.pitch == spacing.pitch &&
        source->spacing.length == spacing.length)
        return source->flat;

    bool by_quads = is_quads(w, type, spacing);
    unsigned count = part_count(type) + !part_count(type);
    LLVMValueRef *rows = NEW(LLVMValueRef, count + 1);
    for (unsigned i = 0; i < count; i++)
        rows[i] = part_count(type) ? scalar_part(w, wide, i) : wide;
    rows[count] = rows[0];
    for (unsigned row = 0; by_quads && row < count; row += QUAD)
        transpose_quads(w, &rows[row]);

    int width = (int)w->options.width, *picks = picks_of_gaps(spacing.length, ANY);
    for (int lane = 0; lane < width; lane++)
        for (int part = 0; part < (int)count; part++)
            picks[spacing.first + lane * spacing.pitch + part] =
                by_quads ? (part / QUAD * QUAD + lane % QUAD) * width + lane / QUAD * QUAD + part % QUAD
                         : part * width + lane;
    if (by_quads && spacing.length % QUAD == 0 && count == (unsigned)spacing.pitch)
        return join_quads(w, rows, count, picks);
    return shuffle(w, build_concatenation(w->builder, rows, by_quads ? (unsigned)spacing.pitch : count), NULL, picks,
                   spacing.length);
}

LLVMValueRef pack_mask(struct widener *w, LLVMTypeRef type, struct spacing spacing)
{
    int width = (int)w->options.width, *picks = picks_of_gaps(spacing.length, width);
    for (int lane = 0; lane < width; lane++)
        for (int part = 0; part == 0 || part < (int)part_count(type); part++)
            picks[spacing.first + lane * spacing.pitch + part] = lane;
    return shuffle(w, active_lanes(w), LLVMConstNull(LLVMTypeOf(active_lanes(w))), picks, spacing.length);
}
