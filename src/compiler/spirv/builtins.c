#include "compiler/spirv/builtins.h"

#include "compiler/front/symbols.h"

#include <string.h>

static const char *mangled_scalar(struct reader *r, LLVMTypeRef type, bool is_signed)
{
    static const char *const floats[] = {"Dh", "f", "d"};
    if (holds_floats(type))
        return floats[component_bits(type) / 32];
    switch (component_bits(type)) {
    case 8: return is_signed ? "c" : "h";
    case 16: return is_signed ? "s" : "t";
    case 32: return is_signed ? "i" : "j";
    case 64: return is_signed ? "l" : "m";
    default: damaged(r, "an operand is of none of OpenCL's numeric types");
    }
}

static const char *mangled_number(struct reader *r, LLVMTypeRef type, bool is_signed)
{
    const char *scalar = mangled_scalar(r, type, is_signed);
    return component_count(type) > 1 ? arena_format("Dv%u_%s", component_count(type), scalar) : scalar;
}

struct argument number_argument(struct reader *r, LLVMValueRef value, bool is_signed)
{
    return (struct argument){value, mangled_number(r, LLVMTypeOf(value), is_signed)};
}

struct argument unsigned_argument(struct reader *r, LLVMValueRef value)
{
    return number_argument(r, value, false);
}

struct argument pointer_argument(struct reader *r, LLVMValueRef pointer, const char *qualifiers, LLVMTypeRef target,
                                 bool is_signed)
{
    const char *space = space_of(pointer) == SPACE_PRIVATE ? "" : arena_format("U3AS%u", space_of(pointer));
    return (struct argument){pointer, arena_format("P%s%s%s", space, qualifiers, mangled_number(r, target, is_signed))};
}

LLVMValueRef declare_builtin(struct reader *r, const char *symbol, LLVMTypeRef type)
{
    LLVMValueRef function = LLVMGetNamedFunction(r->module, symbol);
    if (function && LLVMIsDeclaration(function) && LLVMGlobalGetValueType(function) == type)
        return function;
    function = LLVMAddFunction(r->module, "", type);
    claim_name(r, function, symbol);
    LLVMSetFunctionCallConv(function, LLVMSPIRFUNCCallConv);
    add_attribute(function, WHOLE_FUNCTION, "convergent", 0);
    add_attribute(function, WHOLE_FUNCTION, "nounwind", 0);
    return function;
}

LLVMValueRef call_builtin(struct reader *r, enum effects effects, LLVMTypeRef result, const char *name,
                          const struct argument *arguments, unsigned count)
{
    LLVMTypeRef *types = NEW(LLVMTypeRef, count);
    LLVMValueRef *values = NEW(LLVMValueRef, count);
    text_list spellings = {0};
    for (unsigned i = 0; i < count; i++) {
        PUSH(spellings, arguments[i].type);
        values[i] = arguments[i].value;
        types[i] = LLVMTypeOf(values[i]);
    }
    LLVMValueRef function = declare_builtin(r, mangle(name, spellings), LLVMFunctionType(result, types, count, false));
    if (effects == NO_EFFECTS && !LLVMGetFirstUse(function)) {
        add_attribute(function, WHOLE_FUNCTION, "memory", 0);
        add_attribute(function, WHOLE_FUNCTION, "willreturn", 0);
    }
    return build_call(r->builder, function, values, count);
}

LLVMValueRef component_of(struct reader *r, LLVMValueRef value, unsigned index)
{
    if (component_count(LLVMTypeOf(value)) == 1)
        return value;
    return LLVMBuildExtractElement(r->builder, value, const_i32(index), "");
}

LLVMValueRef with_component(struct reader *r, LLVMTypeRef type, LLVMValueRef value, unsigned index, LLVMValueRef part)
{
    if (component_count(type) == 1)
        return part;
    return LLVMBuildInsertElement(r->builder, value ? value : LLVMGetPoison(type), part, const_i32(index), "");
}

LLVMValueRef call_by_component(struct reader *r, const char *name, bool is_signed, const struct argument *arguments,
                               unsigned varying, unsigned count)
{
    LLVMTypeRef type = LLVMTypeOf(arguments[0].value), scalar = element_type(type);
    require(r, component_bits(type), "the operand is no number, and no vector of them");
    /* Only sub-groups have operations on narrow integers. */
    bool is_widened = holds_integers(type) && component_bits(type) < (starts_with(name, "work_group") ? 32 : 8);
    LLVMTypeRef passed = is_widened ? LLVMInt32Type() : scalar;
    struct argument *parts = memcpy(NEW(struct argument, count), arguments, count * sizeof *parts);
    LLVMValueRef result = NULL;
    for (unsigned component = 0; component < component_count(type); component++) {
        for (unsigned i = 0; i < varying; i++) {
            LLVMValueRef part = component_of(r, arguments[i].value, component);
            parts[i] = number_argument(
                r, is_widened ? LLVMBuildIntCast2(r->builder, part, passed, is_signed, "") : part, is_signed);
        }
        LLVMValueRef part = call_builtin(r, HAS_EFFECTS, passed, name, parts, count);
        result = with_component(r, type, result, component, LLVMBuildTruncOrBitCast(r->builder, part, scalar, ""));
    }
    return result;
}
