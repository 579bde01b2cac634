/* Accesses whose addresses have no useful pattern. Before AVX-512 they are scalar accesses without branches: an idle
 * lane repeats what the first active lane does, or reads the start of the buffer. */
#include "compiler/vectorize/widener.h"

#include "abi/cpu_level.h"
#include "abi/launch.h"
#include "compiler/analysis/access.h"

static bool is_certainly_linear(struct shape its)
{
    return its.kind == SHAPE_LINEAR && its.certainty == CERTAIN;
}

static LLVMValueRef byte_offsets(struct widener *w, const struct addresses *addresses)
{
    LLVMTypeRef type = wide_type(w, LLVMInt64Type());
    if (!addresses->index)
        return LLVMBuildMul(w->builder, lane_numbers(w, LLVMInt64Type()), splat(w, addresses->step), "");
    LLVMValueRef index = LLVMBuildIntCast2(w->builder, addresses->index, type, !addresses->index_is_unsigned, "");
    return LLVMBuildMul(w->builder, index, splat(w, const_i64(addresses->scale)), "");
}

/* A lone varying index stays as narrow as it was, which halves the work of taking it apart. */
static void add_varying_term(struct widener *w, struct addresses *addresses, struct offset_term term)
{
    bool is_unsigned = LLVMIsAZExtInst(term.index) && !LLVMGetNNeg(term.index);
    if (LLVMIsASExtInst(term.index) || LLVMIsAZExtInst(term.index))
        term.index = LLVMGetOperand(term.index, 0);
    struct addresses added = *addresses;
    added.index = vector_of(w, term.index);
    added.index_is_unsigned = is_unsigned;
    added.scale = term.scale;
    if (addresses->index) {
        added.index = LLVMBuildAdd(w->builder, byte_offsets(w, addresses), byte_offsets(w, &added), "");
        added.scale = 1;
    }
    *addresses = added;
}

struct addresses split_address(struct widener *w, LLVMValueRef pointer)
{
    struct addresses addresses = {.pointer_type = LLVMTypeOf(pointer), .scale = 1};
    if (is_uniform(shape(w, pointer))) {
        addresses.base = scalar_of(w, pointer);
        return addresses;
    }
    if (!LLVMIsAGetElementPtrInst(pointer) && !LLVMIsAAddrSpaceCastInst(pointer)) {
        addresses.index = LLVMBuildPtrToInt(w->builder, vector_of(w, pointer), wide_type(w, LLVMInt64Type()), "");
        return addresses;
    }
    addresses = split_address(w, LLVMGetOperand(pointer, 0));
    if (LLVMIsAAddrSpaceCastInst(pointer)) {
        addresses.pointer_type = LLVMTypeOf(pointer);
        if (addresses.base)
            addresses.base = LLVMBuildAddrSpaceCast(w->builder, addresses.base, addresses.pointer_type, "");
        return addresses;
    }
    struct offset offset = offset_of(pointer);
    LLVMValueRef bytes = const_i64(offset.constant);
    FOR_EACH (term, offset.terms) {
        if (is_uniform(shape(w, term->index)))
            bytes = LLVMBuildAdd(
                w->builder, LLVMBuildMul(w->builder, linear_forms(w, term->index).scalar, const_i64(term->scale), ""),
                bytes, "");
        else
            add_varying_term(w, &addresses, *term);
    }
    if (LLVMIsNull(bytes))
        return addresses;
    if (addresses.base)
        addresses.base = build_byte_offset(w->builder, addresses.base, bytes);
    else
        addresses.index = LLVMBuildAdd(w->builder, addresses.index, splat(w, bytes), "");
    return addresses;
}

LLVMValueRef offsets_from_base(struct widener *w, LLVMValueRef pointer, LLVMTypeRef type)
{
    LLVMValueRef offsets = LLVMConstNull(wide_type(w, type));
    for (; pointer != origin_of(pointer); pointer = LLVMGetOperand(pointer, 0)) {
        struct offset offset = LLVMIsAGetElementPtrInst(pointer) ? offset_of(pointer) : (struct offset){0};
        offsets =
            LLVMBuildAdd(w->builder, offsets, splat(w, LLVMConstTruncOrBitCast(const_i64(offset.constant), type)), "");
        FOR_EACH (term, offset.terms) {
            LLVMValueRef index =
                LLVMBuildIntCast2(w->builder, vector_of(w, term->index), LLVMTypeOf(offsets), true, "");
            LLVMValueRef scale = splat(w, LLVMConstTruncOrBitCast(const_i64(term->scale), type));
            offsets = LLVMBuildAdd(w->builder, LLVMBuildMul(w->builder, index, scale, ""), offsets, "");
        }
    }
    return offsets;
}

LLVMValueRef short_object_of(struct widener *w, LLVMValueRef pointer)
{
    LLVMValueRef origin = origin_of(pointer);
    bool is_short = space_of(origin) == SPACE_LOCAL || (w->options.has_short_buffers && LLVMIsAArgument(origin));
    return is_short && is_uniform(shape(w, origin)) && LLVMTypeOf(origin) == LLVMTypeOf(pointer) ? scalar_of(w, origin)
                                                                                                 : NULL;
}

LLVMValueRef offset_in_word(struct widener *w, LLVMValueRef address, LLVMValueRef object)
{
    return LLVMBuildSub(w->builder, LLVMBuildPtrToInt(w->builder, address, LLVMInt32Type(), ""),
                        LLVMBuildPtrToInt(w->builder, object, LLVMInt32Type(), ""), "");
}

/* And a constant too small to matter. */
static bool has_only_varying_terms(struct widener *w, LLVMValueRef pointer)
{
    uint64_t constant = 0;
    for (; LLVMIsAGetElementPtrInst(pointer); pointer = LLVMGetOperand(pointer, 0)) {
        struct offset offset = offset_of(pointer);
        constant += offset.constant;
        FOR_EACH (term, offset.terms)
            if (is_uniform(shape(w, term->index)))
                return false;
    }
    return constant + SHORT_BUFFER_MARGIN < 2 * SHORT_BUFFER_MARGIN;
}

/* `index` is that of the addresses, as words. */
static struct addresses offsets_in_object(struct widener *w, struct addresses addresses, LLVMValueRef index,
                                          LLVMValueRef object)
{
    LLVMValueRef bytes = LLVMBuildMul(w->builder, index, splat(w, const_i32((uint32_t)addresses.scale)), "");
    index = LLVMBuildAdd(w->builder, bytes, splat(w, offset_in_word(w, addresses.base, object)), "");
    return (struct addresses){addresses.pointer_type, object, index, .scale = 1};
}

/* A gather takes twice as many indices at once if they are signed words. */
static struct addresses narrow_indices(struct widener *w, LLVMValueRef pointer, struct addresses addresses)
{
    LLVMValueRef object = short_object_of(w, pointer);
    unsigned bits = addresses.index ? LLVMGetIntTypeWidth(element_type(LLVMTypeOf(addresses.index))) : 0;
    if (!object || !addresses.base ||
        (bits != 64 && !(bits == 32 && addresses.index_is_unsigned && w->options.has_fast_gather)))
        return addresses;
    addresses.index = LLVMBuildTrunc(w->builder, addresses.index, wide_type(w, LLVMInt32Type()), "");
    addresses.index_is_unsigned = false;
    return has_only_varying_terms(w, pointer) ? addresses : offsets_in_object(w, addresses, addresses.index, object);
}

struct addresses addresses_of(struct widener *w, LLVMValueRef pointer)
{
    if (!is_certainly_linear(shape(w, pointer)))
        return narrow_indices(w, pointer, split_address(w, pointer));
    struct forms forms = linear_forms(w, pointer);
    return (struct addresses){.pointer_type = LLVMTypeOf(pointer), .base = forms.scalar, .step = forms.step};
}

/* `index` is one lane's index, or its number where there are no indices; or a vector of them all. */
LLVMValueRef address_at_index(struct widener *w, const struct addresses *addresses, LLVMValueRef index)
{
    if (!addresses->index)
        return build_byte_offset(w->builder, addresses->base, LLVMBuildMul(w->builder, index, addresses->step, ""));
    bool is_wide = part_count(LLVMTypeOf(index));
    if (!addresses->base)
        return LLVMBuildIntToPtr(w->builder, index,
                                 is_wide ? wide_type(w, addresses->pointer_type) : addresses->pointer_type, "");
    LLVMTypeRef type = is_wide ? wide_type(w, LLVMInt64Type()) : LLVMInt64Type();
    index = LLVMBuildIntCast2(w->builder, index, type, !addresses->index_is_unsigned, "");
    return LLVMBuildGEP2(w->builder, LLVMArrayType2(LLVMInt8Type(), addresses->scale), addresses->base, &index, 1, "");
}

static LLVMValueRef access_by_instruction(struct widener *w, LLVMValueRef access, struct addresses addresses,
                                          LLVMValueRef value)
{
    LLVMValueRef pointers = address_at_index(w, &addresses, addresses.index);
    if (value)
        return build_masked_store(w->builder, value, pointers, LLVMGetAlignment(access), active_lanes(w));
    return build_masked_load(w->builder, pointers, LLVMGetAlignment(access), active_lanes(w),
                             LLVMConstNull(wide_type(w, accessed_type(access))));
}

static LLVMValueRef fill_idle_lanes(struct widener *w, LLVMValueRef wide, LLVMValueRef first_active)
{
    if (LLVMGetTypeKind(LLVMTypeOf(wide)) == LLVMVectorTypeKind)
        return blend(w, w->mask, wide, splat(w, LLVMBuildExtractElement(w->builder, wide, first_active, "")));
    for (unsigned i = 0; i < part_count(LLVMTypeOf(wide)); i++)
        wide = with_scalar_part(w, wide, fill_idle_lanes(w, scalar_part(w, wide, i), first_active), i);
    return wide;
}

static LLVMValueRef lane_address(struct widener *w, const struct addresses *addresses, unsigned lane)
{
    return address_at_index(w, addresses, addresses->index ? scalar_part(w, addresses->index, lane) : const_i64(lane));
}

static LLVMValueRef load_each_lane(struct widener *w, LLVMValueRef load, const struct addresses *addresses)
{
    LLVMTypeRef type = LLVMTypeOf(load);
    unsigned width = w->options.width, parts = part_count(type);
    LLVMValueRef *lanes = NEW(LLVMValueRef, width);
    for (unsigned lane = 0; lane < width; lane++) {
        lanes[lane] = LLVMBuildLoad2(w->builder, type, lane_address(w, addresses, lane), "");
        LLVMSetAlignment(lanes[lane], LLVMGetAlignment(load));
    }
    if (parts)
        return unpack_lanes(w, build_concatenation(w->builder, lanes, width), type,
                            (struct spacing){0, (int)parts, parts * width});
    LLVMValueRef wide = LLVMGetPoison(wide_type(w, type));
    for (unsigned lane = 0; lane < width; lane++)
        wide = with_scalar_part(w, wide, lanes[lane], lane);
    return wide;
}

static void store_each_lane(struct widener *w, LLVMValueRef store, const struct addresses *addresses, LLVMValueRef wide)
{
    LLVMTypeRef type = accessed_type(store);
    unsigned width = w->options.width, parts = part_count(type);
    if (parts)
        wide = pack_lanes(w, wide, type, (struct spacing){0, (int)parts, parts * width});
    for (unsigned lane = 0; lane < width; lane++) {
        LLVMValueRef value = parts ? build_slice(w->builder, wide, lane * parts, parts) : scalar_part(w, wide, lane);
        LLVMSetAlignment(LLVMBuildStore(w->builder, value, lane_address(w, addresses, lane)), LLVMGetAlignment(store));
    }
}

/* Whether every lane's offset fits 32 bits. */
static bool is_short_step(LLVMValueRef step)
{
    const int64_t limit = INT32_MAX / MAX_PACKET_WIDTH;
    return LLVMIsAConstantInt(step) && LLVMConstIntGetSExtValue(step) > -limit &&
           LLVMConstIntGetSExtValue(step) < limit;
}

/* Since some lane may read as many bytes of the object, an idle one may read its first. That is at hand sooner than the
 * address of an active lane. */
static struct addresses send_idle_lanes_to_start(struct widener *w, struct addresses addresses, LLVMValueRef object)
{
    if (addresses.base != object) {
        LLVMValueRef index = LLVMBuildIntCast2(w->builder, addresses.index, wide_type(w, LLVMInt32Type()),
                                               !addresses.index_is_unsigned, "");
        addresses = offsets_in_object(w, addresses, index, object);
    }
    addresses.index = blend(w, w->mask, addresses.index, LLVMConstNull(LLVMTypeOf(addresses.index)));
    return addresses;
}

LLVMValueRef access_scattered(struct widener *w, LLVMValueRef access, struct addresses addresses, LLVMValueRef value)
{
    /* Gathers are slow on AMD's processors, and pay only where they spare taking a vector of indices apart. Their
     * scatters are slower still, and pay only for the steps of a tree, where most lanes are idle. */
    bool pays = value && !w->options.has_fast_scatter ? !addresses.index && w->mask : addresses.index || w->mask;
    bool has_instruction = w->options.has_fast_gather && pays && !part_count(accessed_type(access)) &&
                           accessed_bytes(access) >= sizeof(float);
    if (!addresses.index && w->mask) {
        addresses.index = byte_offsets(w, &addresses);
        if (is_short_step(addresses.step))
            addresses.index = LLVMBuildTrunc(w->builder, addresses.index, wide_type(w, LLVMInt32Type()), "");
        addresses.scale = 1;
    }
    if (has_instruction)
        return access_by_instruction(w, access, addresses, value);
    bool reads_argument = !value && w->options.takes_whole_objects && LLVMIsAArgument(origin_of(address_of(access)));
    LLVMValueRef object = w->mask && reads_argument && addresses.base ? short_object_of(w, address_of(access)) : NULL;
    if (object) {
        addresses = send_idle_lanes_to_start(w, addresses, object);
    } else if (w->mask) {
        LLVMValueRef first_active = first_active_lane(w);
        addresses.index = fill_idle_lanes(w, addresses.index, first_active);
        value = value ? fill_idle_lanes(w, value, first_active) : NULL;
    }
    if (!value)
        return load_each_lane(w, access, &addresses);
    store_each_lane(w, access, &addresses, value);
    return NULL;
}
