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

static LLVMValueRef copy_value(struct filler *filler, LLVMValueRef value);

/* An inner condition may be poison where an outer one fails. */
static LLVMValueRef build_all_hold(struct filler *filler, guard_list guards)
{
    LLVMValueRef all = LLVMConstAllOnes(LLVMInt1Type());
    FOR_EACH (guard, guards) {
        LLVMValueRef holds = LLVMBuildFreeze(filler->builder, copy_value(filler, LLVMGetCondition(guard->branch)), "");
        all = LLVMBuildAnd(filler->builder, holds_if_true(*guard) ? holds : LLVMBuildNot(filler->builder, holds, ""),
                           all, "");
    }
    return all;
}

static LLVMValueRef copy_phi(struct filler *filler, case_list cases)
{
    LLVMValueRef chosen = copy_value(filler, cases.items[cases.count - 1].value);
    for (unsigned i = cases.count - 1; i--;) {
        LLVMValueRef holds = build_all_hold(filler, cases.items[i].guards);
        chosen = LLVMBuildSelect(filler->builder, holds, copy_value(filler, cases.items[i].value), chosen, "");
    }
    return chosen;
}

static LLVMValueRef copy_rare_call(struct filler *filler, struct guarded_value call, const LLVMValueRef *operands)
{
    LLVMBuilderRef builder = filler->builder;
    LLVMValueRef is_needed = build_all_hold(filler, call.guards);
    LLVMBasicBlockRef test = LLVMGetInsertBlock(builder), rare = append_block(builder, ""),
                      rest = append_block(builder, "");
    LLVMBuildCondBr(builder, is_needed, rare, rest);
    LLVMPositionBuilderAtEnd(builder, rare);
    LLVMValueRef values[] = {copy_instruction(builder, call.value, operands), LLVMConstNull(LLVMTypeOf(call.value))};
    LLVMBuildBr(builder, rest);
    LLVMPositionBuilderAtEnd(builder, rest);
    LLVMValueRef result = LLVMBuildPhi(builder, LLVMTypeOf(call.value), "");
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
    } else if (LLVMIsAPHINode(value)) {
        copy = copy_phi(filler, cases_of(filler->formulas->cfg, value));
    } else {
        LLVMValueRef *operands = NEW(LLVMValueRef, operand_count(value));
        for (unsigned i = 0; i < operand_count(value); i++)
            operands[i] = copy_value(filler, LLVMGetOperand(value, i));
        copy = is_rare_call(value) ? copy_rare_call(filler, cases_of(filler->formulas->cfg, value).items[0], operands)
                                   : copy_instruction(filler->builder, value, operands);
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
