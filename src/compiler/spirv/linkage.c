/* The names of functions and variables. A kernel or a builtin has the first claim to one, then what is exported or
 * imported, and last what only has a name for debugging. */
#include "compiler/spirv/reader.h"

#include <string.h>

static LLVMValueRef symbol_named(const struct reader *r, const char *name)
{
    LLVMValueRef function = LLVMGetNamedFunction(r->module, name);
    return function ? function : LLVMGetNamedGlobal(r->module, name);
}

static bool is_reserved(const char *name)
{
    return !*name || starts_with(name, "llvm.") || starts_with(name, "__clarion_");
}

/* Intel's compiler imports these by LLVM's names, where it has no instruction for them. */
static bool is_arithmetic_intrinsic(const char *name)
{
    static const char *const operations[] = {
        "abs",     "bitreverse", "bswap", "copysign", "ctlz",   "ctpop",   "cttz",   "fabs", "fma",
        "fmuladd", "fshl",       "fshr",  "maximum",  "maxnum", "minimum", "minnum", "sadd", "smax",
        "smin",    "smul",       "ssub",  "uadd",     "umax",   "umin",    "umul",   "usub"};
    for (size_t i = 0; i < COUNT_OF(operations); i++)
        if (starts_with(name, arena_format("llvm.%s.", operations[i])))
            return LLVMLookupIntrinsicID(name, strlen(name));
    return false;
}

static bool has_kernel_convention(LLVMValueRef symbol)
{
    return LLVMIsAFunction(symbol) && LLVMGetFunctionCallConv(symbol) == LLVMSPIRKERNELCallConv;
}

void claim_name(struct reader *r, LLVMValueRef symbol, const char *name)
{
    if (is_reserved(name))
        unsupported(r, arena_format("the name '%s'", name));
    LLVMValueRef holder = symbol_named(r, name);
    if (holder && (has_kernel_convention(holder) || LLVMIsDeclaration(holder)))
        damaged(r, "two different things are named '%s'", name);
    if (holder) {
        set_name(holder, "");
        LLVMSetLinkage(holder, LLVMInternalLinkage);
    }
    set_name(symbol, name);
}

void apply_linkage(struct reader *r, const struct entity *entity)
{
    const char *name = entity->decorations.linkage_name;
    LLVMValueRef symbol = entity->value, holder = name ? symbol_named(r, name) : NULL;
    bool is_imported = name && entity->decorations.linkage == SpvLinkageTypeImport;
    require(r, is_imported || !LLVMIsDeclaration(symbol), "a function has no body, and is not imported");
    /* Translators export a kernel's body under the kernel's own name. */
    if (!name || (holder && has_kernel_convention(holder) && !LLVMIsDeclaration(symbol))) {
        LLVMSetLinkage(symbol, LLVMInternalLinkage);
        return;
    }
    if (holder)
        damaged(r, "two different things are named '%s'", name);
    if (LLVMIsAFunction(symbol) && LLVMIsDeclaration(symbol) && is_arithmetic_intrinsic(name)) {
        set_name(symbol, name);
        LLVMSetFunctionCallConv(symbol, LLVMCCallConv);
        remove_attribute(symbol, WHOLE_FUNCTION, "convergent");
        add_attribute(symbol, WHOLE_FUNCTION, "memory", 0);
        return;
    }
    claim_name(r, symbol, name);
    if (entity->decorations.linkage == SpvLinkageTypeLinkOnceODR)
        LLVMSetLinkage(symbol, LLVMWeakODRLinkage);
}

void name_internal_symbols(struct reader *r)
{
    FOR_EACH (instruction, r->source.instructions) {
        if (instruction->opcode != SpvOpFunction && instruction->opcode != SpvOpVariable)
            continue;
        const struct entity *entity = entity_of(r, instruction->result);
        if (!entity->value || !LLVMIsAGlobalValue(entity->value) || *name_of(entity->value))
            continue;
        const char *name = entity->name ? entity->name : entity->decorations.linkage_name;
        set_name(entity->value, name && !is_reserved(name) ? name : arena_format("%%%u", instruction->result));
    }
}
