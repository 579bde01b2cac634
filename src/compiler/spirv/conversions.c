/* Conversions between numbers, and between pointers. */
#include "compiler/spirv/builtins.h"

enum number { SIGNED, UNSIGNED, FLOATING };

static LLVMValueRef convert_plainly(struct reader *r, LLVMValueRef value, enum number from, enum number to)
{
    LLVMTypeRef type = result_type(r)->llvm;
    if (from == FLOATING && to == FLOATING)
        return LLVMBuildFPCast(r->builder, value, type, "");
    if (from == FLOATING)
        return LLVMBuildCast(r->builder, to == SIGNED ? LLVMFPToSI : LLVMFPToUI, value, type, "");
    if (to == FLOATING)
        return LLVMBuildCast(r->builder, from == SIGNED ? LLVMSIToFP : LLVMUIToFP, value, type, "");
    return LLVMBuildIntCast2(r->builder, value, type, from == SIGNED, "");
}

static LLVMValueRef convert(struct reader *r, enum number from, enum number to, bool saturates)
{
    LLVMValueRef value = from == FLOATING ? floats_at(r, 0) : integers_at(r, 0);
    LLVMTypeRef type = result_type(r)->llvm;
    require(r, to == FLOATING ? holds_floats(type) : holds_integers(type), "the result is the wrong kind of number");
    require(r, component_count(type) == component_count(LLVMTypeOf(value)), "the result's length is not the operand's");
    const struct decorations *decorations = &result_entity(r)->decorations;
    saturates = to != FLOATING && (saturates || decorations->flags & IS_SATURATED);
    bool rounds = decorations->flags & HAS_ROUNDING && (from == FLOATING || to == FLOATING);
    if (!saturates && !rounds)
        return convert_plainly(r, value, from, to);
    number_argument(r, LLVMConstNull(type), true); /* The result's width must be one of OpenCL's too. */
    const char *name = arena_format("convert_%s%s%s", number_type_name(type, to == SIGNED), saturates ? "_sat" : "",
                                    rounds ? rounding_suffix(r, decorations->rounding) : "");
    return CALL_BUILTIN(r, NO_EFFECTS, type, name, number_argument(r, value, from == SIGNED));
}

static LLVMTypeRef result_of_kind(struct reader *r, SpvOp kind)
{
    require(r, result_type(r)->kind == kind, "the result has the wrong kind of type");
    return result_type(r)->llvm;
}

static LLVMValueRef cast_pointer(struct reader *r)
{
    return LLVMBuildPointerCast(r->builder, pointer_at(r, 0), result_of_kind(r, SpvOpTypePointer), "");
}

/* Null if the pointer is into another address space. */
static LLVMValueRef cast_pointer_with_check(struct reader *r)
{
    static const char *const symbols[] = {
        [SPACE_PRIVATE] = "__to_private", [SPACE_GLOBAL] = "__to_global", [SPACE_LOCAL] = "__to_local"};
    LLVMTypeRef type = result_of_kind(r, SpvOpTypePointer), generic = pointer_type(SPACE_GENERIC);
    unsigned space = LLVMGetPointerAddressSpace(type);
    require(r, space < COUNT_OF(symbols) && symbols[space], "a generic pointer cannot point there");
    LLVMValueRef pointer = typed_at(r, 0, generic);
    return build_call(r->builder, declare_builtin(r, symbols[space], LLVMFunctionType(type, &generic, 1, false)),
                      &pointer, 1);
}

static LLVMValueRef build_semantics_of_pointer(struct reader *r)
{
    enum { LOCAL_FENCE = 1 };
    struct argument pointer = {typed_at(r, 0, pointer_type(SPACE_GENERIC)), "PU3AS4Kv"};
    LLVMValueRef fence = CALL_BUILTIN(r, NO_EFFECTS, LLVMInt32Type(), "get_fence", pointer);
    return LLVMBuildSelect(r->builder, LLVMBuildICmp(r->builder, LLVMIntEQ, fence, const_i32(LOCAL_FENCE), ""),
                           const_i32(SpvMemorySemanticsWorkgroupMemoryMask),
                           const_i32(SpvMemorySemanticsCrossWorkgroupMemoryMask), "");
}

static LLVMValueRef reinterpret(struct reader *r)
{
    bool from_pointer = type_at(r, 0)->kind == SpvOpTypePointer, to_pointer = result_type(r)->kind == SpvOpTypePointer;
    if (from_pointer && to_pointer)
        return cast_pointer(r);
    LLVMValueRef value = value_at(r, 0);
    if (from_pointer)
        value = LLVMBuildPtrToInt(r->builder, value, LLVMInt64Type(), "");
    LLVMTypeRef from = LLVMTypeOf(value), to = to_pointer ? LLVMInt64Type() : result_type(r)->llvm;
    if (from != to) {
        unsigned bits = component_bits(from) * component_count(from);
        require(r, bits && bits == component_bits(to) * component_count(to), "the result's size is not the operand's");
        value = LLVMBuildBitCast(r->builder, value, to, "");
    }
    return to_pointer ? LLVMBuildIntToPtr(r->builder, value, result_type(r)->llvm, "") : value;
}

LLVMValueRef build_spirv_conversion(struct reader *r)
{
    switch (r->at->opcode) {
    case SpvOpConvertFToU: return convert(r, FLOATING, UNSIGNED, false);
    case SpvOpConvertFToS: return convert(r, FLOATING, SIGNED, false);
    case SpvOpConvertSToF: return convert(r, SIGNED, FLOATING, false);
    case SpvOpConvertUToF: return convert(r, UNSIGNED, FLOATING, false);
    case SpvOpUConvert: return convert(r, UNSIGNED, UNSIGNED, false);
    case SpvOpSConvert: return convert(r, SIGNED, SIGNED, false);
    case SpvOpFConvert: return convert(r, FLOATING, FLOATING, false);
    case SpvOpSatConvertSToU: return convert(r, SIGNED, UNSIGNED, true);
    case SpvOpSatConvertUToS: return convert(r, UNSIGNED, SIGNED, true);
    case SpvOpConvertPtrToU:
        return LLVMBuildPtrToInt(r->builder, pointer_at(r, 0), result_of_kind(r, SpvOpTypeInt), "");
    case SpvOpConvertUToPtr:
        return LLVMBuildIntToPtr(r->builder, integer_at(r, 0), result_of_kind(r, SpvOpTypePointer), "");
    case SpvOpPtrCastToGeneric:
    case SpvOpGenericCastToPtr:
    case SpvOpPtrCastToCrossWorkgroupINTEL:
    case SpvOpCrossWorkgroupCastToPtrINTEL: return cast_pointer(r);
    case SpvOpGenericCastToPtrExplicit: return cast_pointer_with_check(r);
    case SpvOpGenericPtrMemSemantics: return build_semantics_of_pointer(r);
    case SpvOpBitcast: return reinterpret(r);
    default: return NULL;
    }
}
