/* Variables outside functions. */
#include "compiler/spirv/builtins.h"
#include "compiler/support/constants.h"

enum builtin_form { SIZE_BY_DIMENSION, SIZE, COUNT, MASK };

static const struct builtin_variable {
    SpvBuiltIn number;
    enum builtin_form form;
    const char *function;
} builtin_variables[] = {
    {SpvBuiltInNumWorkgroups, SIZE_BY_DIMENSION, "get_num_groups"},
    {SpvBuiltInWorkgroupSize, SIZE_BY_DIMENSION, "get_local_size"},
    {SpvBuiltInWorkgroupId, SIZE_BY_DIMENSION, "get_group_id"},
    {SpvBuiltInLocalInvocationId, SIZE_BY_DIMENSION, "get_local_id"},
    {SpvBuiltInGlobalInvocationId, SIZE_BY_DIMENSION, "get_global_id"},
    {SpvBuiltInGlobalSize, SIZE_BY_DIMENSION, "get_global_size"},
    {SpvBuiltInEnqueuedWorkgroupSize, SIZE_BY_DIMENSION, "get_enqueued_local_size"},
    {SpvBuiltInGlobalOffset, SIZE_BY_DIMENSION, "get_global_offset"},
    {SpvBuiltInLocalInvocationIndex, SIZE, "get_local_linear_id"},
    {SpvBuiltInGlobalLinearId, SIZE, "get_global_linear_id"},
    {SpvBuiltInWorkDim, COUNT, "get_work_dim"},
    {SpvBuiltInSubgroupSize, COUNT, "get_sub_group_size"},
    {SpvBuiltInSubgroupMaxSize, COUNT, "get_max_sub_group_size"},
    {SpvBuiltInNumSubgroups, COUNT, "get_num_sub_groups"},
    {SpvBuiltInNumEnqueuedSubgroups, COUNT, "get_enqueued_num_sub_groups"},
    {SpvBuiltInSubgroupId, COUNT, "get_sub_group_id"},
    {SpvBuiltInSubgroupLocalInvocationId, COUNT, "get_sub_group_local_id"},
    {SpvBuiltInSubgroupEqMask, MASK, "get_sub_group_eq_mask"},
    {SpvBuiltInSubgroupGeMask, MASK, "get_sub_group_ge_mask"},
    {SpvBuiltInSubgroupGtMask, MASK, "get_sub_group_gt_mask"},
    {SpvBuiltInSubgroupLeMask, MASK, "get_sub_group_le_mask"},
    {SpvBuiltInSubgroupLtMask, MASK, "get_sub_group_lt_mask"},
};

static const struct builtin_variable *find_builtin(const struct reader *r, uint32_t number)
{
    for (size_t i = 0; i < COUNT_OF(builtin_variables); i++)
        if (builtin_variables[i].number == number)
            return &builtin_variables[i];
    unsupported(r, spirv_name("BuiltIn", number));
}

static LLVMValueRef build_builtin_value(struct reader *r, const struct builtin_variable *builtin, LLVMTypeRef type)
{
    static const unsigned counts[] = {[SIZE_BY_DIMENSION] = 3, [SIZE] = 1, [COUNT] = 1, [MASK] = 4};
    require(r, holds_integers(type) && component_count(type) == counts[builtin->form],
            "a built-in variable has the wrong type");
    LLVMTypeRef given = shaped_like(type, builtin->form <= SIZE ? LLVMInt64Type() : LLVMInt32Type());
    LLVMValueRef value = NULL;
    if (builtin->form != SIZE_BY_DIMENSION)
        value = call_builtin(r, NO_EFFECTS, given, builtin->function, NULL, 0);
    for (unsigned i = 0; builtin->form == SIZE_BY_DIMENSION && i < counts[SIZE_BY_DIMENSION]; i++) {
        LLVMValueRef part =
            CALL_BUILTIN(r, NO_EFFECTS, LLVMInt64Type(), builtin->function, unsigned_argument(r, const_i32(i)));
        value = with_component(r, given, value, i, part);
    }
    return LLVMBuildIntCast2(r->builder, value, type, false, "");
}

/* A private copy serves whatever a function does with the variable's address, and is soon optimised away. */
static LLVMValueRef build_private_copy(LLVMBuilderRef builder, LLVMValueRef variable, void *reader)
{
    struct reader r = *(struct reader *)reader;
    r.builder = builder;
    LLVMTypeRef type = LLVMGlobalGetValueType(variable);
    LLVMValueRef value = build_builtin_value(&r, find_builtin(&r, result_entity(&r)->decorations.builtin), type);
    LLVMValueRef copy = build_variable(builder, type);
    LLVMBuildStore(builder, value, copy);
    return LLVMBuildPointerCast(builder, copy, LLVMTypeOf(variable), "");
}

void replace_builtin_variables(struct reader *r)
{
    FOR_EACH (instruction, r->source.instructions) {
        if (instruction->opcode != SpvOpVariable)
            continue;
        r->at = instruction;
        struct entity *entity = result_entity(r);
        if (!(entity->decorations.flags & IS_BUILTIN) || !entity->value || entity->owner)
            continue;
        expand_constants_around(entity->value);
        replace_in_each_function(entity->value, build_private_copy, r);
        LLVMReplaceAllUsesWith(entity->value, LLVMConstNull(LLVMTypeOf(entity->value)));
        LLVMDeleteGlobal(entity->value);
        entity->value = NULL;
    }
}

LLVMValueRef declare_global(struct reader *r)
{
    struct entity *entity = result_entity(r);
    const struct type *pointer = result_type(r);
    require(r, pointer->kind == SpvOpTypePointer && pointer->element && pointer->element->scalars,
            "a variable's type is no pointer to something that has a size");
    LLVMTypeRef type = pointer->element->llvm;
    unsigned space = LLVMGetPointerAddressSpace(pointer->llvm);
    LLVMValueRef variable = LLVMAddGlobalInAddressSpace(r->module, type, "", space);
    if (entity->decorations.flags & IS_BUILTIN)
        return variable;

    const struct decorations *decorations = &entity->decorations;
    bool is_imported = decorations->linkage_name && decorations->linkage == SpvLinkageTypeImport;
    bool is_constant = space == SPACE_CONSTANT || (space != SPACE_LOCAL && decorations->flags & IS_CONSTANT);
    if (space == SPACE_GENERIC || (space == SPACE_PRIVATE && !is_constant && !is_imported))
        unsupported(r, arena_format("a variable of %s outside functions", spirv_name("StorageClass", word_at(r, 0))));
    if (space == SPACE_LOCAL && !is_imported)
        LLVMSetInitializer(variable, LLVMGetUndef(type));
    else if (r->at->count > 1)
        LLVMSetInitializer(variable, typed_at(r, 1, type));
    else if (!is_imported)
        LLVMSetInitializer(variable, LLVMConstNull(type));
    LLVMSetGlobalConstant(variable, is_constant);
    unsigned natural = LLVMABIAlignmentOfType(LLVMGetModuleDataLayout(r->module), type);
    LLVMSetAlignment(variable, alignment_of(r, entity) > natural ? alignment_of(r, entity) : natural);
    return variable;
}
