#include "compiler/passes/maths_primitives.h"

#include "util/numbers.h"

#include <string.h>

#define PREFIX "clarion.maths."
#define RARE_PREFIX "cl.__rare_" /* as retarget names them */

enum {
    SMALLEST_REGISTER_BITS = 128,
    POSITIVE_OR_NAN = 0xc, /* vgetmant's control: from 1 up to 2, and a NaN for a negative number */
    CURRENT_ROUNDING = 4,
};

static const struct instruction {
    const char *name, *intrinsic;
    enum cpu_level first_level;
    unsigned control; /* an operand after the others, unless it is 0 */
} instructions[] = {
    {"scale", "mask.scalef", CPU_LEVEL_AVX512, 0},
    {"exponent", "mask.getexp", CPU_LEVEL_AVX512, 0},
    {"significand", "mask.getmant", CPU_LEVEL_AVX512, POSITIVE_OR_NAN},
    {"inverse_root", "rsqrt14", CPU_LEVEL_AVX2, 0},
};

static const struct instruction *instruction_called_by(LLVMValueRef call)
{
    const struct instruction *instruction = instructions;
    while (!starts_with(name_of(callee_of(call)) + strlen(PREFIX), instruction->name))
        instruction++;
    return instruction;
}

static unsigned element_bits(LLVMTypeRef type)
{
    return element_type(type) == LLVMFloatType() ? 32 : 64;
}

static unsigned lanes_of(LLVMTypeRef type)
{
    return type == element_type(type) ? 1 : LLVMGetVectorSize(type);
}

static LLVMValueRef declare(const struct instruction *instruction, LLVMValueRef call, LLVMTypeRef type)
{
    const char *name = arena_format(PREFIX "%s.%ux%u", instruction->name, lanes_of(type), element_bits(type));
    LLVMValueRef function = LLVMGetNamedFunction(module_of(call), name);
    if (function)
        return function;
    function = LLVMAddFunction(module_of(call), name,
                               LLVMFunctionType(type, (LLVMTypeRef[]){type, type}, LLVMGetNumArgOperands(call), false));
    static const char *const attributes[] = {"memory", "nounwind", "willreturn", "speculatable", "nosync"};
    for (size_t i = 0; i < COUNT_OF(attributes); i++)
        add_attribute(function, WHOLE_FUNCTION, attributes[i], 0);
    return function;
}

/* The library asks before it uses an instruction, so calls to one that is absent are in dead code. */
static void settle(LLVMModuleRef module, const struct instruction *instruction, unsigned bits, bool is_present)
{
    value_list found = calls_to(module, arena_format("__clarion_%s_%u", instruction->name, bits));
    FOR_EACH (call, found) {
        LLVMTypeRef type = LLVMTypeOf(*call);
        LLVMBuilderRef builder = builder_before(*call);
        LLVMValueRef operands[] = {LLVMGetOperand(*call, 0), LLVMGetOperand(*call, 1)};
        replace_instruction(*call, is_present ? build_call(builder, declare(instruction, *call, type), operands,
                                                           LLVMGetNumArgOperands(*call))
                                              : LLVMConstNull(type));
        LLVMDisposeBuilder(builder);
    }
}

static void settle_all(LLVMModuleRef module, bool has_avx2, bool has_avx512)
{
    answer_with_constant(module, "__clarion_has_exponent_instructions", has_avx512);
    answer_with_constant(module, "__clarion_inverse_root_bits", has_avx512 ? 14 : has_avx2 * 11);
    for (const struct instruction *each = instructions; each < instructions + COUNT_OF(instructions); each++) {
        settle(module, each, 32, each->first_level == CPU_LEVEL_AVX2 ? has_avx2 : has_avx512);
        settle(module, each, 64, has_avx512);
    }
}

void drop_maths_primitives(LLVMModuleRef module)
{
    settle_all(module, false, false);
}

void settle_maths_primitives(LLVMModuleRef module, enum cpu_level level)
{
    settle_all(module, level == CPU_LEVEL_AVX2 || level == CPU_LEVEL_AVX512, level == CPU_LEVEL_AVX512);
    FOR_EACH_FUNCTION (function, module) {
        if (starts_with(name_of(function), RARE_PREFIX)) {
            add_attribute(function, WHOLE_FUNCTION, "noinline", 0);
            add_attribute(function, WHOLE_FUNCTION, "cold", 0);
        }
    }
}

bool is_rare_call(LLVMValueRef instruction)
{
    return calls(instruction, RARE_PREFIX) && find_attribute(callee_of(instruction), WHOLE_FUNCTION, "cold");
}

bool is_maths_instruction(LLVMValueRef instruction)
{
    return calls(instruction, PREFIX);
}

LLVMValueRef wide_maths_instruction(LLVMValueRef call, unsigned lanes)
{
    return declare(instruction_called_by(call), call, LLVMVectorType(LLVMTypeOf(call), lanes));
}

void offer_wide_maths_instructions(LLVMValueRef function)
{
    static const char key[] = "vector-function-abi-variant";
    FOR_EACH_INSTRUCTION_IN (call, function) {
        if (!is_maths_instruction(call) || lanes_of(LLVMTypeOf(call)) > 1)
            continue;
        const char *list = "";
        for (unsigned lanes = 2; lanes <= 16; lanes *= 2)
            list = arena_format("%s%s_ZGV_LLVM_N%u%.*s_%s(%s)", list, *list ? "," : "", lanes,
                                (int)LLVMGetNumArgOperands(call), "vv", name_of(callee_of(call)),
                                name_of(wide_maths_instruction(call, lanes)));
        LLVMAddCallSiteAttribute(
            call, WHOLE_FUNCTION,
            LLVMCreateStringAttribute(LLVMGetGlobalContext(), key, sizeof key - 1, list, (unsigned)strlen(list)));
    }
}

/* A register's worth of lanes, with zeros past the value's end. */
static LLVMValueRef build_register(LLVMBuilderRef builder, LLVMValueRef value, unsigned first, unsigned length)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    if (type == element_type(type))
        return LLVMBuildInsertElement(builder, LLVMConstNull(LLVMVectorType(type, length)), value, const_i32(0), "");
    LLVMValueRef *indices = NEW(LLVMValueRef, length);
    for (unsigned i = 0; i < length; i++)
        indices[i] = const_i32(smaller(first + i, lanes_of(type)));
    return LLVMBuildShuffleVector(builder, value, LLVMConstNull(type), LLVMConstVector(indices, length), "");
}

static LLVMValueRef build_on_register(LLVMBuilderRef builder, LLVMValueRef call, unsigned first, unsigned length,
                                      enum cpu_level level)
{
    const struct instruction *instruction = instruction_called_by(call);
    LLVMTypeRef type = LLVMVectorType(element_type(LLVMTypeOf(call)), length);
    value_list operands = {0};
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
        PUSH(operands, build_register(builder, LLVMGetOperand(call, i), first, length));
    unsigned bits = lanes_of(type) * element_bits(type);
    const char *name = bits == SMALLEST_REGISTER_BITS ? "llvm.x86.sse.rsqrt.ps" : "llvm.x86.avx.rsqrt.ps.256";
    if (level == CPU_LEVEL_AVX512) {
        name = arena_format("llvm.x86.avx512.%s.p%c.%u", instruction->intrinsic, element_bits(type) == 32 ? 's' : 'd',
                            bits);
        if (instruction->control)
            PUSH(operands, const_i32(instruction->control));
        PUSH(operands, LLVMConstNull(type));
        PUSH(operands, LLVMConstAllOnes(lanes_of(type) > 8 ? LLVMInt16Type() : LLVMInt8Type()));
        if (bits == 512 && starts_with(instruction->intrinsic, "mask."))
            PUSH(operands, const_i32(CURRENT_ROUNDING));
    }
    return build_intrinsic(builder, name, NULL, 0, operands.items, operands.count);
}

static LLVMValueRef build_lowered(LLVMBuilderRef builder, LLVMValueRef call, enum cpu_level level)
{
    LLVMTypeRef type = LLVMTypeOf(call);
    unsigned lanes = lanes_of(type), length = SMALLEST_REGISTER_BITS / element_bits(type);
    while (length < lanes && length * element_bits(type) < (level == CPU_LEVEL_AVX512 ? 512 : 256))
        length *= 2;
    if (type == element_type(type))
        return LLVMBuildExtractElement(builder, build_on_register(builder, call, 0, length, level), const_i32(0), "");
    value_list parts = {0};
    for (unsigned first = 0; first < lanes; first += length)
        PUSH(parts, build_on_register(builder, call, first, length, level));
    return build_slice(builder, build_concatenation(builder, parts.items, parts.count), 0, lanes);
}

void lower_maths_instructions(LLVMValueRef function, enum cpu_level level)
{
    value_list all = instructions_of(function);
    FOR_EACH (call, all) {
        if (!is_maths_instruction(*call))
            continue;
        LLVMBuilderRef builder = builder_before(*call);
        replace_instruction(*call, build_lowered(builder, *call, level));
        LLVMDisposeBuilder(builder);
    }
}
