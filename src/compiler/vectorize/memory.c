/* Widens loads and stores, by the pattern of their addresses. */
#include "compiler/vectorize/widener.h"

#include "abi/launch.h"
#include "compiler/analysis/access.h"
#include "compiler/support/notes.h"
#include "compiler/vectorize/butterfly.h"
#include "compiler/vectorize/cluster.h"
#include "compiler/vectorize/pages.h"
#include "compiler/vectorize/prefetch.h"
#include "compiler/vectorize/profile.h"
#include "compiler/vectorize/runs.h"
#include "compiler/vectorize/streamed_stores.h"
#include "compiler/vectorize/tables.h"
#include "compiler/vectorize/window.h"
#include "util/numbers.h"

#include <stdlib.h>

enum { LONGEST_TESTED_RUN = 512 };

/* Whether its elements lie in a vector as they lie in memory. */
static bool has_plain_layout(const struct widener *w, LLVMValueRef access)
{
    LLVMTypeRef element = element_type(accessed_type(access));
    LLVMTypeKind kind = LLVMGetTypeKind(element);
    return kind != LLVMStructTypeKind && kind != LLVMArrayTypeKind &&
           LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(w->module), element) == 8 * size_of(w->module, element);
}

/* How the lanes lie in one run of memory; of length 0 if they do not. */
static struct spacing spacing_of(const struct widener *w, LLVMValueRef access)
{
    struct shape address = shape(w, address_of(access));
    int64_t element = (int64_t)size_of(w->module, element_type(accessed_type(access)));
    int64_t size = (int64_t)accessed_bytes(access), limit = size * MAX_SPARSENESS;
    if (LLVMIsAStoreInst(access) && !w->options.has_fast_gather)
        limit = size; /* without cheap masks, a store cannot leave gaps */
    if (size >= RUN_BYTES)
        limit = size; /* an access for each lane is cheaper than shuffling the gaps away */
    if (address.stride < -limit || address.stride > limit || llabs(address.stride) < size || address.stride % element)
        return (struct spacing){0};
    int pitch = (int)(address.stride / element), extent = abs(pitch) * ((int)w->options.width - 1);
    return (struct spacing){pitch < 0 ? extent : 0, pitch, (unsigned)(extent + size / element)};
}

LLVMValueRef load_vector(struct widener *w, LLVMTypeRef type, LLVMValueRef pointer, unsigned alignment,
                         LLVMValueRef mask)
{
    if (mask)
        return build_masked_load(w->builder, pointer, alignment, mask, LLVMGetPoison(type));
    LLVMValueRef load = LLVMBuildLoad2(w->builder, type, pointer, "");
    LLVMSetAlignment(load, alignment);
    return load;
}

/* LLVM would load an odd length in ever smaller pieces, down to single elements. Here the last piece overlaps the one
 * before it. */
LLVMValueRef load_span(struct widener *w, LLVMTypeRef element, unsigned length, LLVMValueRef start, unsigned alignment)
{
    uint64_t element_bytes = size_of(w->module, element);
    unsigned piece =
        (unsigned)power_of_two_below(smaller(length, w->options.register_lanes * sizeof(float) / element_bytes));
    if (length % piece == 0)
        return load_vector(w, LLVMVectorType(element, length), start, alignment, NULL);
    unsigned count = length / piece + 1;
    LLVMValueRef *pieces = NEW(LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef address =
            build_byte_offset(w->builder, start, const_i64(smaller(i * piece, length - piece) * element_bytes));
        pieces[i] = load_vector(w, LLVMVectorType(element, piece), address, alignment, NULL);
    }
    int *picks = NEW(int, length);
    for (unsigned i = 0; i < length; i++)
        picks[i] = (int)(i < (count - 1) * piece ? i : i + count * piece - length);
    return shuffle(w, build_concatenation(w->builder, pieces, count), NULL, picks, length);
}

void store_vector(struct widener *w, LLVMValueRef value, LLVMValueRef pointer, unsigned alignment, LLVMValueRef mask)
{
    if (mask)
        build_masked_store(w->builder, value, pointer, alignment, mask);
    else
        LLVMSetAlignment(LLVMBuildStore(w->builder, value, pointer), alignment);
}

/* Gaps may be read, since they lie between addresses in one object. Without mask registers, it costs more to spread the
 * mask over the elements than to test whether it is needed. */
static LLVMValueRef load_run(struct widener *w, LLVMValueRef load, LLVMValueRef start, struct spacing spacing,
                             unsigned alignment)
{
    LLVMTypeRef type = accessed_type(load), element = element_type(type),
                flat = LLVMVectorType(element, spacing.length);
    if (!w->mask)
        return load_span(w, element, spacing.length, start, alignment);
    /* Narrower elements have no such instruction, and get their test later. */
    bool is_costly = spacing.length != w->options.width ||
                     (w->options.has_slow_masked_loads && size_of(w->module, element) >= sizeof(float));
    if (w->options.has_fast_gather || !is_costly || !is_in_buffer(address_of(load)) ||
        size_of(w->module, flat) > LONGEST_TESTED_RUN)
        return load_vector(w, flat, start, alignment, pack_mask(w, type, spacing));
    struct fork fork = begin_fork(w, build_is_in_one_page(w->builder, start, size_of(w->module, flat)), true);
    LLVMValueRef whole = load_span(w, element, spacing.length, start, alignment);
    if (spacing.pitch > 0)
        mark_for_prefetch(w, load, NULL);
    take_other_way(w, &fork, whole);
    add_note("loads drop their mask within a page");
    return end_fork(w, &fork, load_vector(w, flat, start, alignment, pack_mask(w, type, spacing)));
}

static LLVMValueRef access_run(struct widener *w, LLVMValueRef access, LLVMValueRef first_lane, struct spacing spacing,
                               LLVMValueRef value)
{
    LLVMTypeRef type = accessed_type(access), element = element_type(type);
    LLVMValueRef back = const_i64((uint64_t)-spacing.first);
    LLVMValueRef start = spacing.first ? LLVMBuildGEP2(w->builder, element, first_lane, &back, 1, "") : first_lane;
    /* An idle lane's address is a whole number of elements from an aligned one. */
    unsigned alignment = LLVMGetAlignment(access), element_bytes = (unsigned)size_of(w->module, element);
    if (alignment > element_bytes)
        alignment = element_bytes;
    if (!value)
        return unpack_lanes(w, load_run(w, access, start, spacing, alignment), type, spacing);
    if (repeats_store_of_all_lanes(w, access)) {
        LLVMValueRef packed = pack_lanes(w, value, type, spacing);
        LLVMValueRef old = load_vector(w, LLVMTypeOf(packed), start, alignment, NULL);
        store_vector(w, blend(w, pack_mask(w, type, spacing), packed, old), start, alignment, NULL);
        add_note("a second store to an element needs no mask");
        return NULL;
    }
    bool leaves_gaps = (uint64_t)abs(spacing.pitch) * element_bytes != accessed_bytes(access);
    store_vector(w, pack_lanes(w, value, type, spacing), start, alignment,
                 w->mask || leaves_gaps ? pack_mask(w, type, spacing) : NULL);
    pass_on_streaming(access, LLVMGetLastInstruction(LLVMGetInsertBlock(w->builder)));
    return NULL;
}

static LLVMValueRef lane_value(struct widener *w, LLVMValueRef wide, LLVMTypeRef type, LLVMValueRef lane)
{
    if (!part_count(type))
        return LLVMBuildExtractElement(w->builder, wide, lane, "");
    LLVMValueRef value = LLVMGetPoison(type);
    for (unsigned i = 0; i < part_count(type); i++)
        value = with_scalar_part(w, value, lane_value(w, scalar_part(w, wide, i), part_type(type, i), lane), i);
    return value;
}

/* Of several lanes that store to one address, any may win. */
static LLVMValueRef access_one_address(struct widener *w, LLVMValueRef access, LLVMValueRef pointer, LLVMValueRef value)
{
    struct map operands = {0};
    if (value)
        map_put(&operands, LLVMGetOperand(access, 0),
                lane_value(w, value, accessed_type(access), first_active_lane(w)));
    map_put(&operands, address_of(access), pointer);
    LLVMValueRef copy = copy_instruction(w, access, &operands);
    return value ? NULL : splat(w, copy);
}

/* An index that wrapped between two lanes would take one of them out of a short object, so it needs no test. */
static bool cannot_wrap(struct widener *w, LLVMValueRef pointer)
{
    struct shape address = shape(w, pointer);
    bool idle_lanes_are_near =
        !address.stride_is_dynamic && (uint64_t)llabs(address.stride) < SHORT_BUFFER_MARGIN / MAX_PACKET_WIDTH;
    return address.kind == SHAPE_LINEAR && address.certainty == IN_LOW_WORD && short_object_of(w, pointer) &&
           idle_lanes_are_near;
}

static LLVMValueRef access_linear(struct widener *w, LLVMValueRef access, LLVMValueRef value)
{
    LLVMValueRef pointer = address_of(access);
    struct forms forms = linear_forms(w, pointer);
    if (w->mask && cannot_wrap(w, pointer)) { /* The first lane may be idle, and have wrapped. */
        LLVMValueRef object = short_object_of(w, pointer);
        forms.scalar = build_byte_offset(w->builder, object, offset_in_word(w, forms.scalar, object));
    }
    if (has_stride(shape(w, pointer), 0))
        return access_one_address(w, access, forms.scalar, value);
    struct spacing spacing = spacing_of(w, access);
    if (spacing.length) {
        LLVMValueRef last = LLVMGetLastInstruction(LLVMGetInsertBlock(w->builder));
        LLVMValueRef result = access_run(w, access, forms.scalar, spacing, value);
        if (spacing.pitch > 0)
            mark_for_prefetch(w, access, last);
        return result;
    }
    struct addresses addresses = {.pointer_type = LLVMTypeOf(pointer), .base = forms.scalar, .step = forms.step};
    return access_strided(w, access, addresses, value);
}

/* An access that has a cheap form while a flag holds. */
struct likely_access {
    LLVMValueRef holds;
    bool fails_rarely;                 /* so that only the size of the other form matters */
    const struct butterfly *butterfly; /* with none of these three, the form is linear */
    const struct window *window;
    const struct cluster *cluster;
    struct addresses addresses; /* of a cluster */
};

static LLVMValueRef access_cheaply(struct widener *w, LLVMValueRef access, struct likely_access likely,
                                   LLVMValueRef value)
{
    if (likely.window)
        return pick_elements(w, access, likely.window->starts, likely.window->bytes, likely.window->offsets);
    if (likely.cluster)
        return access_cluster(w, access, likely.cluster, &likely.addresses, value);
    return likely.butterfly ? access_butterfly(w, access, likely.butterfly, value) : access_linear(w, access, value);
}

static LLVMValueRef access_cheaply_if_possible(struct widener *w, LLVMValueRef access, struct likely_access likely,
                                               LLVMValueRef value)
{
    if (w->may_bail && !likely.cluster && !likely.window) { /* whose guess may be wrong in every packet */
        bail_unless(w, likely.holds);
        return access_cheaply(w, access, likely, value);
    }
    struct fork fork = begin_fork(w, likely.holds, true);
    take_other_way(w, &fork, access_cheaply(w, access, likely, value));
    return end_fork(w, &fork,
                    likely.fails_rarely ? repeat_in_little_code(w, access)
                                        : access_scattered(w, access, addresses_of(w, address_of(access)), value));
}

LLVMValueRef widen_access(struct widener *w, LLVMValueRef access)
{
    LLVMValueRef pointer = address_of(access);
    if (!is_interleaved(access) &&
        (!has_plain_layout(w, access) || (LLVMGetVolatile(access) && space_reached_by(pointer) != SPACE_LOCAL &&
                                          space_reached_by(pointer) != SPACE_PRIVATE)))
        return repeat_for_lanes(w, access);
    LLVMValueRef value = LLVMIsAStoreInst(access) ? vector_of(w, LLVMGetOperand(access, 0)) : NULL;
    if (is_interleaved(access))
        return access_interleaved(w, access, value);

    struct shape address = shape(w, pointer);
    if ((address.kind == SHAPE_LINEAR && address.certainty == CERTAIN) || cannot_wrap(w, pointer))
        return access_linear(w, access, value);
    bool saves_much = address.kind == SHAPE_LINEAR && (has_stride(address, 0) || spacing_of(w, access).length);
    bool only_wraps = address.certainty == UNLESS_WRAPPING || address.certainty == IN_LOW_WORD;
    if (saves_much || (w->may_bail && only_wraps))
        return access_cheaply_if_possible(
            w, access, (struct likely_access){linear_forms(w, pointer).holds, .fails_rarely = only_wraps}, value);
    struct butterfly butterfly;
    if (find_butterfly(w->divergence, access, &butterfly))
        return access_cheaply_if_possible(
            w, access,
            (struct likely_access){butterfly_holds(w, &butterfly), .fails_rarely = true, .butterfly = &butterfly},
            value);
    struct cluster cluster;
    bool is_cluster = find_cluster(w->divergence, access, &cluster);
    struct table table;
    if (!is_cluster && find_table(access, w->options.largest_table, &table) && is_uniform(shape(w, table.object)))
        return look_up(w, access, &table);
    struct window window;
    if (!is_cluster && resamples_row(w->divergence, access) && open_window(w, access, &window))
        return access_cheaply_if_possible(w, access, (struct likely_access){window.holds, .window = &window}, NULL);
    struct addresses addresses = addresses_of(w, pointer);
    if (is_cluster && w->mask)
        addresses.index = LLVMBuildFreeze(w->builder, addresses.index, "");
    if (is_cluster && (!value || w->options.has_fast_gather || !has_gaps(&cluster, access, w->options.width)))
        return access_cheaply_if_possible(w, access,
                                          (struct likely_access){cluster_holds(w, access, &cluster, &addresses),
                                                                 .cluster = &cluster, .addresses = addresses},
                                          value);
    return value ? access_scattered(w, access, addresses, value) : load_scattered(w, access, addresses);
}
