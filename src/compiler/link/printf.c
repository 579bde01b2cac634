/* printf(format, arguments...) becomes
 *     call = reserve(words); put_text(call, 0, format); put_word(call, at, argument)...; result = call ? 0 : -1
 * with the functions of builtins/printf.cl, which ignore a null `call`. The driver does the formatting. */
#include "abi/printf.h"

#include "compiler/link/link.h"

#include <string.h>

/* One word, or a whole field of text. */
struct piece {
    LLVMValueRef position, word, text;
};

struct lowering {
    LLVMModuleRef module;
    LLVMBuilderRef builder;
    ARRAY(struct piece) pieces;
    LLVMValueRef words;
};

static LLVMValueRef call_library(const struct lowering *lowering, const char *name, LLVMTypeRef result,
                                 LLVMValueRef *arguments, unsigned count)
{
    LLVMTypeRef *types = NEW(LLVMTypeRef, count);
    for (unsigned i = 0; i < count; i++)
        types[i] = LLVMTypeOf(arguments[i]);
    LLVMValueRef function = declare_function(lowering->module, name, LLVMFunctionType(result, types, count, false));
    return build_call(lowering->builder, function, arguments, count);
}

/* Null unless the pointer is the start of a constant string. */
static const char *known_text(LLVMValueRef pointer)
{
    if (!LLVMIsAGlobalVariable(pointer) || !LLVMIsGlobalConstant(pointer) || LLVMIsDeclaration(pointer))
        return NULL;
    LLVMValueRef characters = LLVMGetInitializer(pointer);
    if (!LLVMIsAConstantDataArray(characters) || !LLVMIsConstantString(characters))
        return NULL;
    size_t length;
    const char *text = LLVMGetAsString(characters, &length);
    return arena_format("%.*s", (int)length, text);
}

/* The character that converts an argument, counted from 0; NUL if the format has none for it. */
static char conversion_of(const char *format, unsigned argument)
{
    while ((format = strchr(format, '%'))) {
        format += 1 + strspn(format + 1, PRINTF_MODIFIERS);
        if (!*format || (*format != '%' && !argument--))
            return *format;
        format++;
    }
    return '\0';
}

static void add_piece(struct lowering *lowering, LLVMValueRef word, LLVMValueRef text, LLVMValueRef words)
{
    PUSH(lowering->pieces, (struct piece){lowering->words, word, text});
    lowering->words = LLVMBuildAdd(lowering->builder, lowering->words, words, "");
}

static void add_text(struct lowering *lowering, enum printf_field_kind kind, LLVMValueRef pointer)
{
    const char *known = known_text(pointer);
    LLVMValueRef text = LLVMBuildPointerCast(lowering->builder, pointer, pointer_type(SPACE_GENERIC), "");
    LLVMValueRef words = known ? const_i64(1 + PRINTF_TEXT_WORDS(strlen(known)))
                               : call_library(lowering, "__clarion_printf_measure", LLVMInt64Type(), &text, 1);
    add_piece(lowering, const_i64(kind), text, words);
}

static LLVMValueRef build_word(LLVMBuilderRef builder, LLVMValueRef element)
{
    switch (LLVMGetTypeKind(LLVMTypeOf(element))) {
    case LLVMPointerTypeKind: return LLVMBuildPtrToInt(builder, element, LLVMInt64Type(), "");
    case LLVMIntegerTypeKind: return LLVMBuildIntCast2(builder, element, LLVMInt64Type(), false, "");
    case LLVMHalfTypeKind:
    case LLVMFloatTypeKind:
    case LLVMDoubleTypeKind:
        return LLVMBuildBitCast(builder, LLVMBuildFPCast(builder, element, LLVMDoubleType(), ""), LLVMInt64Type(), "");
    default: return const_i64(0);
    }
}

static void add_value(struct lowering *lowering, LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    bool vector = LLVMGetTypeKind(type) == LLVMVectorTypeKind;
    unsigned count = vector ? LLVMGetVectorSize(type) : 1;
    LLVMTypeRef element_type = vector ? LLVMGetElementType(type) : type;
    LLVMTypeKind kind = LLVMGetTypeKind(element_type);
    bool integer = kind == LLVMIntegerTypeKind || kind == LLVMPointerTypeKind;
    uint64_t element_bytes = integer ? size_of(lowering->module, element_type) : sizeof(double);
    uint64_t head = PRINTF_HEAD(integer ? PRINTF_INTEGER : PRINTF_FLOAT, element_bytes, count);
    add_piece(lowering, const_i64(head), NULL, const_i64(1));
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef element = vector ? LLVMBuildExtractElement(lowering->builder, value, const_i32(i), "") : value;
        add_piece(lowering, build_word(lowering->builder, element), NULL, const_i64(1));
    }
}

/* Without the format, a pointer to constant memory is taken for a string, since that is where literals are. */
static bool is_string(LLVMValueRef value, const char *format, unsigned argument)
{
    if (LLVMGetTypeKind(LLVMTypeOf(value)) != LLVMPointerTypeKind)
        return false;
    return format ? conversion_of(format, argument) == 's' : space_of(value) == SPACE_CONSTANT;
}

static void lower_call(LLVMModuleRef module, LLVMBuilderRef builder, LLVMValueRef call)
{
    struct lowering lowering = {.module = module, .builder = builder, .words = const_i64(0)};
    LLVMPositionBuilderBefore(builder, call);
    const char *format = known_text(LLVMGetOperand(call, 0));
    add_text(&lowering, PRINTF_FORMAT, LLVMGetOperand(call, 0));
    for (unsigned i = 1; i < LLVMGetNumArgOperands(call); i++) {
        LLVMValueRef value = LLVMGetOperand(call, i);
        if (is_string(value, format, i - 1))
            add_text(&lowering, PRINTF_STRING, value);
        else
            add_value(&lowering, value);
    }

    LLVMValueRef space =
        call_library(&lowering, "__clarion_printf_reserve", pointer_type(SPACE_GLOBAL), &lowering.words, 1);
    for (unsigned i = 0; i < lowering.pieces.count; i++) {
        const struct piece *piece = &lowering.pieces.items[i];
        LLVMValueRef end = i + 1 < lowering.pieces.count ? piece[1].position : lowering.words;
        LLVMValueRef arguments[] = {space, piece->position, piece->word, piece->text, end};
        if (piece->text)
            call_library(&lowering, "__clarion_printf_put_text", LLVMVoidType(), arguments, 5);
        else
            call_library(&lowering, "__clarion_printf_put_word", LLVMVoidType(), arguments, 3);
    }
    replace_instruction(call, LLVMBuildSExt(builder, LLVMBuildIsNull(builder, space, ""), LLVMInt32Type(), ""));
}

static bool has_printf_signature(LLVMValueRef call)
{
    return LLVMTypeOf(call) == LLVMInt32Type() && LLVMGetNumArgOperands(call) &&
           LLVMGetTypeKind(LLVMTypeOf(LLVMGetOperand(call, 0))) == LLVMPointerTypeKind;
}

void lower_printf(LLVMModuleRef module)
{
    LLVMValueRef function = LLVMGetNamedFunction(module, "printf");
    if (!function || !LLVMIsDeclaration(function))
        return;
    LLVMBuilderRef builder = LLVMCreateBuilder();
    value_list users = users_of(function);
    FOR_EACH (user, users)
        if (callee_of(*user) == function && has_printf_signature(*user))
            lower_call(module, builder, *user);
    LLVMDisposeBuilder(builder);
    if (!LLVMGetFirstUse(function))
        LLVMDeleteFunction(function);
}
