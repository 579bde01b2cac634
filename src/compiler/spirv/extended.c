/* The extended instruction set OpenCL.std, whose instructions are OpenCL C's builtins. */
#include "compiler/spirv/builtins.h"

#include <spirv/unified1/OpenCL.std.h>
#include <string.h>

/* An instruction's own operands follow the set and its number. */
enum { FIRST = 2 };

/* How a result's type follows from the operands'. */
enum result { LIKE_FIRST, LIKE_LAST, COMPONENT, INTEGERS, FLOATS, TWICE_AS_WIDE, AS_LONG_AS_LAST };

static const struct plain_builtin {
    const char *name;
    char operands[4]; /* for each, whether its integers are signed or unsigned */
    enum result result;
} plain_builtins[] = {
    [OpenCLstd_Acos] = {"acos", "s", LIKE_FIRST},
    [OpenCLstd_Acosh] = {"acosh", "s", LIKE_FIRST},
    [OpenCLstd_Acospi] = {"acospi", "s", LIKE_FIRST},
    [OpenCLstd_Asin] = {"asin", "s", LIKE_FIRST},
    [OpenCLstd_Asinh] = {"asinh", "s", LIKE_FIRST},
    [OpenCLstd_Asinpi] = {"asinpi", "s", LIKE_FIRST},
    [OpenCLstd_Atan] = {"atan", "s", LIKE_FIRST},
    [OpenCLstd_Atan2] = {"atan2", "ss", LIKE_FIRST},
    [OpenCLstd_Atanh] = {"atanh", "s", LIKE_FIRST},
    [OpenCLstd_Atanpi] = {"atanpi", "s", LIKE_FIRST},
    [OpenCLstd_Atan2pi] = {"atan2pi", "ss", LIKE_FIRST},
    [OpenCLstd_Cbrt] = {"cbrt", "s", LIKE_FIRST},
    [OpenCLstd_Ceil] = {"ceil", "s", LIKE_FIRST},
    [OpenCLstd_Copysign] = {"copysign", "ss", LIKE_FIRST},
    [OpenCLstd_Cos] = {"cos", "s", LIKE_FIRST},
    [OpenCLstd_Cosh] = {"cosh", "s", LIKE_FIRST},
    [OpenCLstd_Cospi] = {"cospi", "s", LIKE_FIRST},
    [OpenCLstd_Erfc] = {"erfc", "s", LIKE_FIRST},
    [OpenCLstd_Erf] = {"erf", "s", LIKE_FIRST},
    [OpenCLstd_Exp] = {"exp", "s", LIKE_FIRST},
    [OpenCLstd_Exp2] = {"exp2", "s", LIKE_FIRST},
    [OpenCLstd_Exp10] = {"exp10", "s", LIKE_FIRST},
    [OpenCLstd_Expm1] = {"expm1", "s", LIKE_FIRST},
    [OpenCLstd_Fabs] = {"fabs", "s", LIKE_FIRST},
    [OpenCLstd_Fdim] = {"fdim", "ss", LIKE_FIRST},
    [OpenCLstd_Floor] = {"floor", "s", LIKE_FIRST},
    [OpenCLstd_Fma] = {"fma", "sss", LIKE_FIRST},
    [OpenCLstd_Fmax] = {"fmax", "ss", LIKE_FIRST},
    [OpenCLstd_Fmin] = {"fmin", "ss", LIKE_FIRST},
    [OpenCLstd_Fmod] = {"fmod", "ss", LIKE_FIRST},
    [OpenCLstd_Fract] = {"fract", "ss", LIKE_FIRST},
    [OpenCLstd_Frexp] = {"frexp", "ss", LIKE_FIRST},
    [OpenCLstd_Hypot] = {"hypot", "ss", LIKE_FIRST},
    [OpenCLstd_Ldexp] = {"ldexp", "ss", LIKE_FIRST},
    [OpenCLstd_Lgamma] = {"lgamma", "s", LIKE_FIRST},
    [OpenCLstd_Lgamma_r] = {"lgamma_r", "ss", LIKE_FIRST},
    [OpenCLstd_Log] = {"log", "s", LIKE_FIRST},
    [OpenCLstd_Log2] = {"log2", "s", LIKE_FIRST},
    [OpenCLstd_Log10] = {"log10", "s", LIKE_FIRST},
    [OpenCLstd_Log1p] = {"log1p", "s", LIKE_FIRST},
    [OpenCLstd_Logb] = {"logb", "s", LIKE_FIRST},
    [OpenCLstd_Mad] = {"mad", "sss", LIKE_FIRST},
    [OpenCLstd_Maxmag] = {"maxmag", "ss", LIKE_FIRST},
    [OpenCLstd_Minmag] = {"minmag", "ss", LIKE_FIRST},
    [OpenCLstd_Modf] = {"modf", "ss", LIKE_FIRST},
    [OpenCLstd_Nextafter] = {"nextafter", "ss", LIKE_FIRST},
    [OpenCLstd_Pow] = {"pow", "ss", LIKE_FIRST},
    [OpenCLstd_Pown] = {"pown", "ss", LIKE_FIRST},
    [OpenCLstd_Powr] = {"powr", "ss", LIKE_FIRST},
    [OpenCLstd_Remainder] = {"remainder", "ss", LIKE_FIRST},
    [OpenCLstd_Remquo] = {"remquo", "sss", LIKE_FIRST},
    [OpenCLstd_Rint] = {"rint", "s", LIKE_FIRST},
    [OpenCLstd_Rootn] = {"rootn", "ss", LIKE_FIRST},
    [OpenCLstd_Round] = {"round", "s", LIKE_FIRST},
    [OpenCLstd_Rsqrt] = {"rsqrt", "s", LIKE_FIRST},
    [OpenCLstd_Sin] = {"sin", "s", LIKE_FIRST},
    [OpenCLstd_Sincos] = {"sincos", "ss", LIKE_FIRST},
    [OpenCLstd_Sinh] = {"sinh", "s", LIKE_FIRST},
    [OpenCLstd_Sinpi] = {"sinpi", "s", LIKE_FIRST},
    [OpenCLstd_Sqrt] = {"sqrt", "s", LIKE_FIRST},
    [OpenCLstd_Tan] = {"tan", "s", LIKE_FIRST},
    [OpenCLstd_Tanh] = {"tanh", "s", LIKE_FIRST},
    [OpenCLstd_Tanpi] = {"tanpi", "s", LIKE_FIRST},
    [OpenCLstd_Tgamma] = {"tgamma", "s", LIKE_FIRST},
    [OpenCLstd_Trunc] = {"trunc", "s", LIKE_FIRST},
    [OpenCLstd_Half_cos] = {"half_cos", "s", LIKE_FIRST},
    [OpenCLstd_Half_divide] = {"half_divide", "ss", LIKE_FIRST},
    [OpenCLstd_Half_exp] = {"half_exp", "s", LIKE_FIRST},
    [OpenCLstd_Half_exp2] = {"half_exp2", "s", LIKE_FIRST},
    [OpenCLstd_Half_exp10] = {"half_exp10", "s", LIKE_FIRST},
    [OpenCLstd_Half_log] = {"half_log", "s", LIKE_FIRST},
    [OpenCLstd_Half_log2] = {"half_log2", "s", LIKE_FIRST},
    [OpenCLstd_Half_log10] = {"half_log10", "s", LIKE_FIRST},
    [OpenCLstd_Half_powr] = {"half_powr", "ss", LIKE_FIRST},
    [OpenCLstd_Half_recip] = {"half_recip", "s", LIKE_FIRST},
    [OpenCLstd_Half_rsqrt] = {"half_rsqrt", "s", LIKE_FIRST},
    [OpenCLstd_Half_sin] = {"half_sin", "s", LIKE_FIRST},
    [OpenCLstd_Half_sqrt] = {"half_sqrt", "s", LIKE_FIRST},
    [OpenCLstd_Half_tan] = {"half_tan", "s", LIKE_FIRST},
    [OpenCLstd_Native_cos] = {"native_cos", "s", LIKE_FIRST},
    [OpenCLstd_Native_divide] = {"native_divide", "ss", LIKE_FIRST},
    [OpenCLstd_Native_exp] = {"native_exp", "s", LIKE_FIRST},
    [OpenCLstd_Native_exp2] = {"native_exp2", "s", LIKE_FIRST},
    [OpenCLstd_Native_exp10] = {"native_exp10", "s", LIKE_FIRST},
    [OpenCLstd_Native_log] = {"native_log", "s", LIKE_FIRST},
    [OpenCLstd_Native_log2] = {"native_log2", "s", LIKE_FIRST},
    [OpenCLstd_Native_log10] = {"native_log10", "s", LIKE_FIRST},
    [OpenCLstd_Native_powr] = {"native_powr", "ss", LIKE_FIRST},
    [OpenCLstd_Native_recip] = {"native_recip", "s", LIKE_FIRST},
    [OpenCLstd_Native_rsqrt] = {"native_rsqrt", "s", LIKE_FIRST},
    [OpenCLstd_Native_sin] = {"native_sin", "s", LIKE_FIRST},
    [OpenCLstd_Native_sqrt] = {"native_sqrt", "s", LIKE_FIRST},
    [OpenCLstd_Native_tan] = {"native_tan", "s", LIKE_FIRST},
    [OpenCLstd_Degrees] = {"degrees", "s", LIKE_FIRST},
    [OpenCLstd_Mix] = {"mix", "sss", LIKE_FIRST},
    [OpenCLstd_Radians] = {"radians", "s", LIKE_FIRST},
    [OpenCLstd_Sign] = {"sign", "s", LIKE_FIRST},
    [OpenCLstd_Cross] = {"cross", "ss", LIKE_FIRST},
    [OpenCLstd_Normalize] = {"normalize", "s", LIKE_FIRST},
    [OpenCLstd_Fast_normalize] = {"fast_normalize", "s", LIKE_FIRST},
    [OpenCLstd_Bitselect] = {"bitselect", "sss", LIKE_FIRST},
    [OpenCLstd_Select] = {"select", "sss", LIKE_FIRST},
    [OpenCLstd_Clz] = {"clz", "s", LIKE_FIRST},
    [OpenCLstd_Ctz] = {"ctz", "s", LIKE_FIRST},
    [OpenCLstd_Rotate] = {"rotate", "ss", LIKE_FIRST},
    [OpenCLstd_Popcount] = {"popcount", "s", LIKE_FIRST},
    [OpenCLstd_FClamp] = {"clamp", "sss", LIKE_FIRST},
    [OpenCLstd_FMax_common] = {"max", "ss", LIKE_FIRST},
    [OpenCLstd_FMin_common] = {"min", "ss", LIKE_FIRST},
    [OpenCLstd_SAbs] = {"abs", "s", LIKE_FIRST},
    [OpenCLstd_UAbs] = {"abs", "u", LIKE_FIRST},
    [OpenCLstd_SAbs_diff] = {"abs_diff", "ss", LIKE_FIRST},
    [OpenCLstd_UAbs_diff] = {"abs_diff", "uu", LIKE_FIRST},
    [OpenCLstd_SAdd_sat] = {"add_sat", "ss", LIKE_FIRST},
    [OpenCLstd_UAdd_sat] = {"add_sat", "uu", LIKE_FIRST},
    [OpenCLstd_SHadd] = {"hadd", "ss", LIKE_FIRST},
    [OpenCLstd_UHadd] = {"hadd", "uu", LIKE_FIRST},
    [OpenCLstd_SRhadd] = {"rhadd", "ss", LIKE_FIRST},
    [OpenCLstd_URhadd] = {"rhadd", "uu", LIKE_FIRST},
    [OpenCLstd_SClamp] = {"clamp", "sss", LIKE_FIRST},
    [OpenCLstd_UClamp] = {"clamp", "uuu", LIKE_FIRST},
    [OpenCLstd_SMad_hi] = {"mad_hi", "sss", LIKE_FIRST},
    [OpenCLstd_UMad_hi] = {"mad_hi", "uuu", LIKE_FIRST},
    [OpenCLstd_SMad_sat] = {"mad_sat", "sss", LIKE_FIRST},
    [OpenCLstd_UMad_sat] = {"mad_sat", "uuu", LIKE_FIRST},
    [OpenCLstd_SMax] = {"max", "ss", LIKE_FIRST},
    [OpenCLstd_UMax] = {"max", "uu", LIKE_FIRST},
    [OpenCLstd_SMin] = {"min", "ss", LIKE_FIRST},
    [OpenCLstd_UMin] = {"min", "uu", LIKE_FIRST},
    [OpenCLstd_SMul_hi] = {"mul_hi", "ss", LIKE_FIRST},
    [OpenCLstd_UMul_hi] = {"mul_hi", "uu", LIKE_FIRST},
    [OpenCLstd_SSub_sat] = {"sub_sat", "ss", LIKE_FIRST},
    [OpenCLstd_USub_sat] = {"sub_sat", "uu", LIKE_FIRST},
    [OpenCLstd_SMad24] = {"mad24", "sss", LIKE_FIRST},
    [OpenCLstd_UMad24] = {"mad24", "uuu", LIKE_FIRST},
    [OpenCLstd_SMul24] = {"mul24", "ss", LIKE_FIRST},
    [OpenCLstd_UMul24] = {"mul24", "uu", LIKE_FIRST},
    [OpenCLstd_Step] = {"step", "ss", LIKE_LAST},
    [OpenCLstd_Smoothstep] = {"smoothstep", "sss", LIKE_LAST},
    [OpenCLstd_Ilogb] = {"ilogb", "s", INTEGERS},
    [OpenCLstd_Nan] = {"nan", "u", FLOATS},
    [OpenCLstd_S_Upsample] = {"upsample", "su", TWICE_AS_WIDE},
    [OpenCLstd_U_Upsample] = {"upsample", "uu", TWICE_AS_WIDE},
    [OpenCLstd_Distance] = {"distance", "ss", COMPONENT},
    [OpenCLstd_Length] = {"length", "s", COMPONENT},
    [OpenCLstd_Fast_distance] = {"fast_distance", "ss", COMPONENT},
    [OpenCLstd_Fast_length] = {"fast_length", "s", COMPONENT},
    [OpenCLstd_Shuffle] = {"shuffle", "su", AS_LONG_AS_LAST},
    [OpenCLstd_Shuffle2] = {"shuffle2", "ssu", AS_LONG_AS_LAST},
};

static LLVMTypeRef result_of(enum result result, LLVMTypeRef first, LLVMTypeRef last)
{
    unsigned bits = component_bits(first);
    switch (result) {
    case LIKE_FIRST: return first;
    case LIKE_LAST: return last;
    case COMPONENT: return element_type(first);
    case INTEGERS: return shaped_like(first, LLVMInt32Type());
    case FLOATS: return shaped_like(first, float_of_size(bits));
    case TWICE_AS_WIDE: return shaped_like(first, LLVMIntType(2 * bits));
    default: return shaped_like(last, element_type(first));
    }
}

static LLVMValueRef call_plain(struct reader *r, const struct plain_builtin *builtin)
{
    struct argument arguments[sizeof builtin->operands];
    enum effects effects = NO_EFFECTS;
    unsigned count = (unsigned)strlen(builtin->operands);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef value = value_at(r, FIRST + i);
        if (i && type_at(r, FIRST + i)->kind == SpvOpTypePointer) {
            arguments[i] = pointer_argument(r, value, "", target_at(r, FIRST + i), true);
            effects = HAS_EFFECTS;
        } else {
            arguments[i] = number_argument(r, value, builtin->operands[i] == 's');
        }
    }
    LLVMTypeRef result = result_of(builtin->result, type_at(r, FIRST)->llvm, type_at(r, FIRST + count - 1)->llvm);
    return call_builtin(r, effects, result, builtin->name, arguments, count);
}

static const char *width_suffix(unsigned count)
{
    return count > 1 ? arena_format("%u", count) : "";
}

/* Those whose names end in "half" give floats. */
static LLVMValueRef load_vector(struct reader *r, const char *name, bool has_width)
{
    LLVMTypeRef stored = target_at(r, FIRST + 1), result = strstr(name, "half") ? LLVMFloatType() : stored;
    uint32_t count = has_width ? word_at(r, FIRST + 2) : 1;
    require(r, count && count <= LONGEST_VECTOR && component_bits(stored) && component_count(stored) == 1,
            "no such vector can be loaded");
    if (count == 1 && strstr(name, "half"))
        name = "vload_half";
    return CALL_BUILTIN(r, HAS_EFFECTS, count > 1 ? LLVMVectorType(result, count) : result,
                        arena_format("%s%s", name, width_suffix(count)),
                        unsigned_argument(r, resized_at(r, FIRST, LLVMInt64Type())),
                        pointer_argument(r, value_at(r, FIRST + 1), "K", stored, true));
}

static LLVMValueRef store_vector(struct reader *r, const char *name, bool rounds)
{
    LLVMValueRef value = value_at(r, FIRST);
    unsigned count = component_count(LLVMTypeOf(value));
    if (count == 1 && strstr(name, "half"))
        name = "vstore_half";
    name = arena_format("%s%s%s", name, width_suffix(count), rounds ? rounding_suffix(r, word_at(r, FIRST + 3)) : "");
    return CALL_BUILTIN(r, HAS_EFFECTS, LLVMVoidType(), name, number_argument(r, value, true),
                        unsigned_argument(r, resized_at(r, FIRST + 1, LLVMInt64Type())),
                        pointer_argument(r, pointer_at(r, FIRST + 2), "", target_at(r, FIRST + 2), true));
}

static LLVMValueRef call_printf(struct reader *r)
{
    LLVMTypeRef text = pointer_type(SPACE_CONSTANT);
    value_list arguments = {0};
    PUSH(arguments, LLVMBuildPointerCast(r->builder, pointer_at(r, FIRST), text, ""));
    for (unsigned i = FIRST + 1; i < r->at->count; i++)
        PUSH(arguments, value_at(r, i));
    LLVMValueRef function = declare_builtin(r, "printf", LLVMFunctionType(LLVMInt32Type(), &text, 1, true));
    return build_call(r->builder, function, arguments.items, arguments.count);
}

static const char *set_name_of(struct reader *r)
{
    const struct entity *set = entity_at(r, 0);
    require(r, set->definition && set->definition->opcode == SpvOpExtInstImport && set->name,
            "the instruction set has not been imported");
    return set->name;
}

bool is_remark(struct reader *r)
{
    if (r->at->opcode != SpvOpExtInst)
        return false;
    const char *set = set_name_of(r);
    return starts_with(set, "NonSemantic.") || strstr(set, "DebugInfo") || !strcmp(set, "SPIRV.debug");
}

LLVMValueRef build_extended_instruction(struct reader *r)
{
    if (r->at->opcode != SpvOpExtInst)
        return NULL;
    if (strcmp(set_name_of(r), "OpenCL.std") != 0)
        unsupported(r, arena_format("the instruction set %s", set_name_of(r)));
    uint32_t number = word_at(r, 1);
    if (number < COUNT_OF(plain_builtins) && plain_builtins[number].name)
        return call_plain(r, &plain_builtins[number]);
    switch (number) {
    case OpenCLstd_Vloadn: return load_vector(r, "vload", true);
    case OpenCLstd_Vload_half: return load_vector(r, "vload_half", false);
    case OpenCLstd_Vload_halfn: return load_vector(r, "vload_half", true);
    case OpenCLstd_Vloada_halfn: return load_vector(r, "vloada_half", true);
    case OpenCLstd_Vstoren: return store_vector(r, "vstore", false);
    case OpenCLstd_Vstore_half:
    case OpenCLstd_Vstore_halfn: return store_vector(r, "vstore_half", false);
    case OpenCLstd_Vstore_half_r:
    case OpenCLstd_Vstore_halfn_r: return store_vector(r, "vstore_half", true);
    case OpenCLstd_Vstorea_halfn: return store_vector(r, "vstorea_half", false);
    case OpenCLstd_Vstorea_halfn_r: return store_vector(r, "vstorea_half", true);
    case OpenCLstd_Printf: return call_printf(r);
    case OpenCLstd_Prefetch: return LLVMGetUndef(LLVMVoidType());
    default: damaged(r, "OpenCL.std has no instruction %u", number);
    }
}
