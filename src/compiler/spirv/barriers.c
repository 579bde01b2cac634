/* The widest memory scope and the strongest semantics are right for any that are not known. The execution scope has no
 * such choice, since only one sub-group need reach a sub-group's barrier, so it is tested when the kernel runs. */
#include "compiler/spirv/barriers.h"

#include <stdbool.h>

enum {
    SCOPE_CROSS_DEVICE = 0,
    SCOPE_WORKGROUP = 2,
    SCOPE_SUBGROUP = 3,
    STRONGEST_SEMANTICS = 0xb10, /* sequentially consistent, for local memory, global memory and images */
    CONTROL_INLINE = 1,
};

static bool is_constant(const struct spirv_module *module, uint32_t id)
{
    unsigned opcode = spirv_opcode(spirv_definition(module, id));
    return opcode == OP_CONSTANT || opcode == OP_SPEC_CONSTANT;
}

static uint32_t constant_or_else(struct spirv_module *module, uint32_t id, uint32_t value)
{
    return is_constant(module, id) ? id : SPIRV_DEFINE(module, OP_CONSTANT, spirv_type_of(module, id), value);
}

void spirv_emit_barrier(struct spirv_module *module, spirv_instruction barrier, struct barrier_chooser *chooser)
{
    uint32_t execution = spirv_word(barrier, 1);
    if (is_constant(module, execution)) {
        SPIRV_EMIT(module, OP_CONTROL_BARRIER, execution,
                   constant_or_else(module, spirv_word(barrier, 2), SCOPE_CROSS_DEVICE),
                   constant_or_else(module, spirv_word(barrier, 3), STRONGEST_SEMANTICS));
        return;
    }
    if (!chooser->id)
        *chooser = (struct barrier_chooser){spirv_new_id(module), spirv_type_of(module, execution),
                                            spirv_define(module, OP_TYPE_VOID, 0, NULL, 0)};
    SPIRV_DEFINE(module, OP_FUNCTION_CALL, chooser->void_type, chooser->id, execution);
}

static void emit_arm(struct spirv_module *module, uint32_t label, uint32_t type, uint32_t scope)
{
    SPIRV_EMIT(module, OP_LABEL, label);
    SPIRV_EMIT(module, OP_CONTROL_BARRIER, SPIRV_DEFINE(module, OP_CONSTANT, type, scope),
               SPIRV_DEFINE(module, OP_CONSTANT, type, SCOPE_CROSS_DEVICE),
               SPIRV_DEFINE(module, OP_CONSTANT, type, STRONGEST_SEMANTICS));
    spirv_emit(module, OP_RETURN, NULL, 0);
}

void spirv_emit_barrier_chooser(struct spirv_module *module, const struct barrier_chooser *chooser)
{
    if (!chooser->id)
        return;
    uint32_t type = chooser->scope_type, narrow = spirv_new_id(module), wide = spirv_new_id(module);
    SPIRV_EMIT(module, OP_FUNCTION, chooser->void_type, chooser->id, CONTROL_INLINE,
               SPIRV_DEFINE(module, OP_TYPE_FUNCTION, 0, chooser->void_type, type));
    uint32_t scope = spirv_define(module, OP_FUNCTION_PARAMETER, type, NULL, 0);
    spirv_define(module, OP_LABEL, 0, NULL, 0);
    uint32_t is_narrow = SPIRV_DEFINE(module, OP_I_EQUAL, spirv_define(module, OP_TYPE_BOOL, 0, NULL, 0), scope,
                                      SPIRV_DEFINE(module, OP_CONSTANT, type, SCOPE_SUBGROUP));
    SPIRV_EMIT(module, OP_BRANCH_CONDITIONAL, is_narrow, narrow, wide);
    emit_arm(module, narrow, type, SCOPE_SUBGROUP);
    emit_arm(module, wide, type, SCOPE_WORKGROUP);
    spirv_emit(module, OP_FUNCTION_END, NULL, 0);
}
