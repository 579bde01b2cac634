#include "compiler/gpu/vulkan/accesses.h"

#include "compiler/gpu/vulkan/constants.h"
#include "util/numbers.h"

enum { WORD_BYTES = 4 };

static unsigned stored_bytes(const struct access *access, LLVMTypeRef type)
{
    return (unsigned)LLVMStoreSizeOfType(LLVMGetModuleDataLayout(access->places->shader->module), type);
}

/* The same shape, with integers for pointers. */
static LLVMTypeRef without_pointers(LLVMTypeRef type)
{
    if (LLVMGetTypeKind(element_type(type)) != LLVMPointerTypeKind)
        return type;
    return type == element_type(type) ? LLVMInt64Type() : LLVMVectorType(LLVMInt64Type(), LLVMGetVectorSize(type));
}

static LLVMTypeRef integer_like(const struct access *access, LLVMTypeRef type)
{
    return LLVMIntType((unsigned)LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(access->places->shader->module), type));
}

LLVMValueRef build_bits(const struct access *access, LLVMValueRef value)
{
    LLVMBuilderRef builder = access->places->builder;
    LLVMTypeRef type = LLVMTypeOf(value);
    if (without_pointers(type) != type)
        value = LLVMBuildPtrToInt(builder, value, without_pointers(type), "");
    return LLVMBuildZExtOrBitCast(builder, LLVMBuildBitCast(builder, value, integer_like(access, type), ""),
                                  LLVMIntType(8 * stored_bytes(access, type)), "");
}

LLVMValueRef build_from_bits(const struct access *access, LLVMValueRef bits, LLVMTypeRef type)
{
    LLVMBuilderRef builder = access->places->builder;
    bits = LLVMBuildTruncOrBitCast(builder, bits, integer_like(access, type), "");
    LLVMValueRef value = LLVMBuildBitCast(builder, bits, without_pointers(type), "");
    return without_pointers(type) == type ? value : LLVMBuildIntToPtr(builder, value, type, "");
}

LLVMValueRef build_field(LLVMBuilderRef builder, LLVMValueRef whole, LLVMValueRef position, LLVMTypeRef type)
{
    position = LLVMBuildZExtOrBitCast(builder, position, LLVMTypeOf(whole), "");
    return LLVMBuildTruncOrBitCast(builder, LLVMBuildLShr(builder, whole, position, ""), type, "");
}

LLVMValueRef build_with_field(LLVMBuilderRef builder, LLVMValueRef whole, LLVMValueRef position, LLVMValueRef field)
{
    LLVMTypeRef type = LLVMTypeOf(whole);
    if (LLVMTypeOf(field) == type)
        return field;
    position = LLVMBuildZExtOrBitCast(builder, position, type, "");
    LLVMValueRef mask = LLVMBuildZExt(builder, LLVMConstAllOnes(LLVMTypeOf(field)), type, "");
    LLVMValueRef rest =
        LLVMBuildAnd(builder, whole, LLVMBuildNot(builder, LLVMBuildShl(builder, mask, position, ""), ""), "");
    return LLVMBuildOr(builder, rest, LLVMBuildShl(builder, LLVMBuildZExt(builder, field, type, ""), position, ""), "");
}

static struct place further(struct place place, uint64_t bytes)
{
    place.offset += bytes;
    place.alignment = (unsigned)lowest_bit(place.alignment | bytes);
    return place;
}

/* The unit that holds a piece of this size, or that is the most that one access can move of it. */
static unsigned unit_for(const struct places *places, unsigned space, unsigned bytes)
{
    if (space == SPACE_SHARED)
        return places->local_unit ? places->local_unit : bytes;
    if (space != SPACE_GLOBAL)
        return WORD_BYTES;
    bool is_present =
        bytes >= WORD_BYTES || has_trait(places->shader, bytes == 1 ? VULKAN_STORAGE_8 : VULKAN_STORAGE_16);
    return is_present ? bytes : WORD_BYTES;
}

static unsigned piece_bytes(const struct places *places, struct place place, unsigned left)
{
    unsigned bytes = smaller(smaller(LARGEST_UNIT, place.alignment), power_of_two_below(left));
    return smaller(bytes, unit_for(places, place.space, bytes));
}

static LLVMTypeRef unit_type(const struct access *access, struct place place, unsigned unit, LLVMTypeRef type)
{
    bool is_long = unit == sizeof(uint64_t) && (stored_bytes(access, element_type(type)) == unit ||
                                                (place.space == SPACE_SHARED && access->places->local_unit));
    return unit <= WORD_BYTES || is_long ? LLVMIntType(8 * unit) : LLVMVectorType(LLVMInt32Type(), unit / WORD_BYTES);
}

static LLVMValueRef like_original(const struct access *access, struct place place, LLVMValueRef piece)
{
    if (place.space == SPACE_GLOBAL || place.space == SPACE_SHARED)
        LLVMSetVolatile(piece, LLVMGetVolatile(access->original));
    if (place.space == SPACE_GLOBAL && never_changes(access->original))
        set_metadata(piece, "invariant.load", LLVMMDNode(NULL, 0));
    return piece;
}

static LLVMValueRef load_piece(const struct access *access, struct place place, unsigned bytes, LLVMTypeRef type)
{
    struct places *places = access->places;
    unsigned unit = unit_for(places, place.space, bytes);
    LLVMValueRef whole = like_original(access, place,
                                       build_aligned_load(places->builder, unit_type(access, place, unit, type),
                                                          build_unit_address(places, place, unit), unit));
    return unit == bytes
               ? whole
               : build_field(places->builder, whole, build_bit_position(places, place, unit), LLVMIntType(8 * bytes));
}

static void store_piece(const struct access *access, struct place place, LLVMValueRef piece, LLVMTypeRef type)
{
    struct places *places = access->places;
    LLVMBuilderRef builder = places->builder;
    unsigned bytes = stored_bytes(access, LLVMTypeOf(piece)), unit = unit_for(places, place.space, bytes);
    if (bytes < unit && place.space < SPACE_FIRST_ARRAY) {
        build_shared_store(access, place, build_bits(access, piece));
        return;
    }
    LLVMValueRef address = build_unit_address(places, place, unit);
    if (bytes < unit)
        piece = build_with_field(builder, build_aligned_load(builder, LLVMInt32Type(), address, unit),
                                 build_bit_position(places, place, unit), build_bits(access, piece));
    piece = LLVMBuildBitCast(builder, piece, unit_type(access, place, unit, type), "");
    like_original(access, place, build_aligned_store(builder, piece, address, unit));
}

/* Pieces are cut from a vector of these, which the emitter does without an instruction. */
static unsigned grain_of(struct place place, unsigned bytes)
{
    return (unsigned)lowest_bit(place.alignment | bytes | WORD_BYTES);
}

static bool is_aggregate(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMStructTypeKind || LLVMGetTypeKind(type) == LLVMArrayTypeKind;
}

static struct place place_of_member(const struct access *access, struct place place, LLVMTypeRef type, unsigned index)
{
    return further(place, member_offset(access->places->shader->module, type, index));
}

LLVMValueRef build_load(const struct access *access, struct place place, LLVMTypeRef type)
{
    LLVMBuilderRef builder = access->places->builder;
    if (is_aggregate(type)) {
        LLVMValueRef whole = LLVMGetPoison(type);
        for (unsigned i = 0; i < member_count(type); i++)
            whole = LLVMBuildInsertValue(
                builder, whole, build_load(access, place_of_member(access, place, type, i), member_type(type, i)), i,
                "");
        return whole;
    }
    unsigned total = stored_bytes(access, type), grain = grain_of(place, total);
    if (piece_bytes(access->places, place, total) == total)
        return build_from_bits(access, build_bits(access, load_piece(access, place, total, type)), type);
    LLVMTypeRef grain_type = LLVMIntType(8 * grain);
    LLVMValueRef grains = LLVMGetPoison(LLVMVectorType(grain_type, total / grain));
    for (unsigned done = 0, bytes; done < total; done += bytes) {
        bytes = piece_bytes(access->places, further(place, done), total - done);
        LLVMValueRef piece = LLVMBuildBitCast(builder, load_piece(access, further(place, done), bytes, type),
                                              LLVMVectorType(grain_type, bytes / grain), "");
        for (unsigned i = 0; i < bytes / grain; i++)
            grains = LLVMBuildInsertElement(builder, grains, LLVMBuildExtractElement(builder, piece, const_i32(i), ""),
                                            const_i32(done / grain + i), "");
    }
    return build_from_bits(access, build_bits(access, grains), type);
}

void build_store(const struct access *access, struct place place, LLVMValueRef value)
{
    LLVMBuilderRef builder = access->places->builder;
    LLVMTypeRef type = LLVMTypeOf(value);
    if (is_aggregate(type)) {
        for (unsigned i = 0; i < member_count(type); i++)
            build_store(access, place_of_member(access, place, type, i), LLVMBuildExtractValue(builder, value, i, ""));
        return;
    }
    unsigned total = stored_bytes(access, type), grain = grain_of(place, total);
    /* Frozen, since LLVM does not fold every cast of a constant, and one undefined member must not spoil its word. */
    LLVMValueRef bits = build_bits(access, LLVMBuildFreeze(builder, value, ""));
    if (piece_bytes(access->places, place, total) == total) {
        store_piece(access, place, bits, type);
        return;
    }
    LLVMValueRef grains = LLVMBuildBitCast(builder, bits, LLVMVectorType(LLVMIntType(8 * grain), total / grain), "");
    for (unsigned done = 0, bytes; done < total; done += bytes) {
        bytes = piece_bytes(access->places, further(place, done), total - done);
        store_piece(access, further(place, done), build_slice(builder, grains, done / grain, bytes / grain), type);
    }
}
