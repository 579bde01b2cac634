#include "compiler/passes/passes.h"

#include "compiler/support/notes.h"

static LLVMValueRef ask(LLVMBuilderRef builder, LLVMValueRef call, const char *query)
{
    LLVMValueRef function = declare_function(module_of(call), query, LLVMGetCalledFunctionType(call));
    return build_call(builder, function, (LLVMValueRef[]){LLVMGetOperand(call, 0)}, 1);
}

static LLVMValueRef answer(LLVMBuilderRef builder, LLVMValueRef call)
{
    if (calls(call, "_Z12get_local_idj"))
        return const_i64(0);
    if (calls(call, "_Z14get_local_sizej") || calls(call, "_Z23get_enqueued_local_sizej"))
        return const_i64(1);
    if (calls(call, "_Z14get_num_groupsj"))
        return ask(builder, call, "_Z15get_global_sizej");
    if (!calls(call, "_Z12get_group_idj"))
        return NULL;
    LLVMValueRef id = ask(builder, call, "_Z13get_global_idj");
    return LLVMBuildNUWSub(builder, id, ask(builder, call, "_Z17get_global_offsetj"), "");
}

void forget_groups_of_one(LLVMValueRef function)
{
    value_list instructions = instructions_of(function);
    FOR_EACH (call, instructions) {
        LLVMBuilderRef builder = builder_before(*call);
        LLVMValueRef value = answer(builder, *call);
        if (value)
            replace_instruction(*call, value);
        LLVMDisposeBuilder(builder);
    }
    add_note("groups of one work-item run as one range");
}
