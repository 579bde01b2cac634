/* Pipes. Each instruction has the operands of the function that clang calls for it. */
#include "compiler/spirv/builtins.h"

/* A letter for each: a handle, an integer, or a packet's address. */
static LLVMValueRef call_from(struct reader *r, unsigned first, const char *symbol, LLVMTypeRef result,
                              const char *operands)
{
    value_list values = {0};
    LLVMTypeRef types[sizeof "hhiaii"];
    for (unsigned i = 0; operands[i]; i++) {
        if (operands[i] == 'a')
            PUSH(values, LLVMBuildPointerCast(r->builder, pointer_at(r, first + i), pointer_type(SPACE_GENERIC), ""));
        else
            PUSH(values, operands[i] == 'h' ? typed_at(r, first + i, LLVMInt64Type())
                                            : resized_at(r, first + i, LLVMInt32Type()));
        types[i] = LLVMTypeOf(values.items[i]);
    }
    LLVMValueRef function = declare_builtin(r, symbol, LLVMFunctionType(result, types, values.count, false));
    return build_call(r->builder, function, values.items, values.count);
}

static LLVMValueRef call_for_group(struct reader *r, const char *operation, LLVMTypeRef result, const char *operands)
{
    const char *group = constant_at(r, 0) == SpvScopeSubgroup ? "sub" : "work";
    return call_from(r, 1, arena_format("__%s_group_%s_pipe", group, operation), result, operands);
}

LLVMValueRef build_pipe_operation(struct reader *r)
{
    LLVMTypeRef number = LLVMInt32Type(), handle = LLVMInt64Type(), nothing = LLVMVoidType();
    switch (r->at->opcode) {
    case SpvOpReadPipe: return call_from(r, 0, "__read_pipe_2", number, "haii");
    case SpvOpWritePipe: return call_from(r, 0, "__write_pipe_2", number, "haii");
    case SpvOpReservedReadPipe: return call_from(r, 0, "__read_pipe_4", number, "hhiaii");
    case SpvOpReservedWritePipe: return call_from(r, 0, "__write_pipe_4", number, "hhiaii");
    case SpvOpReserveReadPipePackets: return call_from(r, 0, "__reserve_read_pipe", handle, "hiii");
    case SpvOpReserveWritePipePackets: return call_from(r, 0, "__reserve_write_pipe", handle, "hiii");
    case SpvOpCommitReadPipe: return call_from(r, 0, "__commit_read_pipe", nothing, "hhii");
    case SpvOpCommitWritePipe: return call_from(r, 0, "__commit_write_pipe", nothing, "hhii");
    case SpvOpIsValidReserveId: return call_from(r, 0, "_Z19is_valid_reserve_id13ocl_reserveid", LLVMInt1Type(), "h");
    case SpvOpGetNumPipePackets: return call_from(r, 0, "__get_pipe_num_packets_ro", number, "hii");
    case SpvOpGetMaxPipePackets: return call_from(r, 0, "__get_pipe_max_packets_ro", number, "hii");
    case SpvOpGroupReserveReadPipePackets: return call_for_group(r, "reserve_read", handle, "hiii");
    case SpvOpGroupReserveWritePipePackets: return call_for_group(r, "reserve_write", handle, "hiii");
    case SpvOpGroupCommitReadPipe: return call_for_group(r, "commit_read", nothing, "hhii");
    case SpvOpGroupCommitWritePipe: return call_for_group(r, "commit_write", nothing, "hhii");
    default: return NULL;
    }
}
