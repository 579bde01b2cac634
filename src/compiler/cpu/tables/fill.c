#include "compiler/cpu/tables/fill.h"

#include "compiler/cpu/groups.h"
#include "compiler/passes/maths_primitives.h"

#include <llvm-c/DebugInfo.h>

struct filler {
    const struct formulas *formulas;
    LLVMBuilderRef builder;
    LLVMValueRef function;
    struct map copies; /* for the entry that is being computed */
};

LLVMTypeRef entry_type_of(LLVMValueRef value)
{
    return LLVMTypeOf(value) == LLVMInt1Type() ? LLVMInt8Type() : LLVMTypeOf(value);
}

static LLVMValueRef copy_instruction(LLVMBuilderRef builder, LLVMValueRef instruction, const LLVMValueRef *operands)
{
    LLVMValueRef copy = LLVMInstructionClone(instruction);
    LLVMInstructionSetDebugLoc(copy, NULL);
    for (unsigned i = 0; i < operand_count(copy); i++)
        LLVMSetOperand(copy, i, operands[i]);
    LLVMInsertIntoBuilder(builder, copy);
    return copy;
}

static LLVMValueRef copy_rare_call(const struct filler *filler, LLVMValueRef call, value_list inputs)
{
    LLVMBuilderRef builder = filler->builder;
    LLVMBasicBlockRef test = LLVMGetInsertBlock(builder), rare = append_block(builder, ""),
                      rest = append_block(builder, "");
    bool if_true = is_called_if_true(filler->formulas->cfg, call);
    LLVMBuildCondBr(builder, LLVMBuildFreeze(builder, inputs.items[0], ""), if_true ? rare : rest,
                    if_true ? rest : rare);
    LLVMPositionBuilderAtEnd(builder, rare);
    LLVMValueRef values[] = {copy_instruction(builder, call, inputs.items + 1), LLVMConstNull(LLVMTypeOf(call))};
    LLVMBuildBr(builder, rest);
    LLVMPositionBuilderAtEnd(builder, rest);
    LLVMValueRef result = LLVMBuildPhi(builder, LLVMTypeOf(call), "");
    LLVMAddIncoming(result, values, (LLVMBasicBlockRef[]){rare, test}, 2);
    return result;
}

/* Both arms of a branch are computed. */
static LLVMValueRef copy_value(struct filler *filler, LLVMValueRef value)
{
    LLVMValueRef copy = LLVMIsConstant(value) ? value : map_get(&filler->copies, value);
    if (copy)
        return copy;
    if (LLVMIsAArgument(value)) {
        copy = load_launch_parameter(filler->formulas->item, filler->builder, filler->function, value);
    } else {
        value_list inputs = inputs_of(filler->formulas->cfg, value);
        FOR_EACH (input, inputs)
            *input = copy_value(filler, *input);
        if (LLVMIsAPHINode(value))
            copy = LLVMBuildSelect(filler->builder, inputs.items[0], inputs.items[1], inputs.items[2], "");
        else if (is_rare_call(value))
            copy = copy_rare_call(filler, value, inputs);
        else
            copy = copy_instruction(filler->builder, value, inputs.items);
    }
    map_put(&filler->copies, value, copy);
    return copy;
}

static void fill_table(struct filler *filler, const struct launch_table *table)
{
    LLVMBuilderRef builder = filler->builder;
    struct counted_loop loop = begin_loop(builder, const_i32(0), const_i32(table->formula.entries), 1);
    filler->copies = (struct map){0};
    LLVMValueRef rest = loop.counter;
    for (unsigned i = 0; i < table->formula.key_count; i++) {
        struct key key = table->formula.keys[i];
        LLVMTypeRef type = LLVMTypeOf(key.value);
        LLVMValueRef place =
            LLVMBuildIntCast2(builder, LLVMBuildURem(builder, rest, const_i32(key.count), ""), type, false, "");
        place = LLVMBuildMul(builder, place, LLVMConstInt(type, (uint64_t)key.step, true), "");
        map_put(&filler->copies, key.value,
                LLVMBuildAdd(builder, place, LLVMConstInt(type, (uint64_t)key.first, true), ""));
        rest = LLVMBuildUDiv(builder, rest, const_i32(key.count), "");
    }
    FOR_EACH (column, table->columns) {
        LLVMTypeRef type = entry_type_of(column->value);
        LLVMValueRef entry = LLVMBuildZExtOrBitCast(builder, copy_value(filler, column->value), type, "");
        LLVMValueRef start = build_byte_offset(builder, LLVMGetParam(filler->function, 0), const_i64(column->start));
        LLVMBuildStore(builder, entry, LLVMBuildGEP2(builder, type, start, &loop.counter, 1, ""));
    }
    forbid_unrolling(end_loop(builder, loop));
}

LLVMValueRef build_table_filler(const struct formulas *formulas, table_list tables)
{
    const struct extracted_kernel *kernel = formulas->item->kernel;
    struct filler filler = {
        formulas, LLVMCreateBuilder(), declare_entry(kernel->module, arena_format("tables.%s", kernel->name)), {0}};
    LLVMPositionBuilderAtEnd(filler.builder, LLVMAppendBasicBlock(filler.function, ""));
    FOR_EACH (table, tables)
        fill_table(&filler, table);
    LLVMBuildRetVoid(filler.builder);
    LLVMDisposeBuilder(filler.builder);
    return filler.function;
}
