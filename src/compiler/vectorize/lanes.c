/* What cannot run in all lanes at once runs in a loop over the active ones. */
#include "compiler/vectorize/widener.h"

#include "compiler/analysis/access.h"
#include "compiler/passes/barriers.h"

/* A widened value in memory, where a computed lane is one load away. It mirrors the parts of the scalar type. */
struct spill {
    LLVMTypeRef type;
    LLVMTypeRef stored; /* vectors of odd-sized integers would be packed by the bit, so those are extended */
    LLVMValueRef memory;
    struct spill *parts;
};

struct spilled_operand {
    LLVMValueRef operand;
    struct spill spill;
};

static struct spill make_spill(struct widener *w, LLVMTypeRef type)
{
    struct spill spill = {.type = type, .stored = type};
    if (LLVMGetTypeKind(wide_type(w, type)) != LLVMVectorTypeKind) {
        spill.parts = NEW(struct spill, part_count(type));
        for (unsigned i = 0; i < part_count(type); i++)
            spill.parts[i] = make_spill(w, part_type(type, i));
        return spill;
    }
    if (LLVMGetTypeKind(type) == LLVMIntegerTypeKind)
        spill.stored = LLVMIntType((unsigned)size_of(w->module, type) * 8);
    spill.memory = build_variable(w->builder, wide_type(w, spill.stored));
    set_name(spill.memory, TEMPORARY_PREFIX);
    return spill;
}

/* `lane` is null for all of them at once. */
static void write_spill(struct widener *w, const struct spill *spill, LLVMValueRef lane, LLVMValueRef value)
{
    if (spill->parts) {
        for (unsigned i = 0; i < part_count(spill->type); i++)
            write_spill(w, &spill->parts[i], lane, scalar_part(w, value, i));
        return;
    }
    value = LLVMBuildZExtOrBitCast(w->builder, value, lane ? spill->stored : wide_type(w, spill->stored), "");
    LLVMBuildStore(w->builder, value,
                   lane ? LLVMBuildGEP2(w->builder, spill->stored, spill->memory, &lane, 1, "") : spill->memory);
}

static LLVMValueRef read_spill(struct widener *w, const struct spill *spill, LLVMValueRef lane)
{
    LLVMTypeRef type = lane ? spill->type : wide_type(w, spill->type);
    if (spill->parts) {
        LLVMValueRef whole = LLVMGetPoison(type);
        for (unsigned i = 0; i < part_count(spill->type); i++)
            whole = with_scalar_part(w, whole, read_spill(w, &spill->parts[i], lane), i);
        return whole;
    }
    LLVMValueRef address = lane ? LLVMBuildGEP2(w->builder, spill->stored, spill->memory, &lane, 1, "") : spill->memory;
    LLVMValueRef value = LLVMBuildLoad2(w->builder, lane ? spill->stored : wide_type(w, spill->stored), address, "");
    return LLVMBuildTruncOrBitCast(w->builder, value, type, "");
}

static struct spill spill_vector(struct widener *w, LLVMTypeRef type, LLVMValueRef vector)
{
    struct spill spill = make_spill(w, type);
    write_spill(w, &spill, NULL, vector);
    return spill;
}

/* `cursor` holds the lanes that remain as bits or, when all lanes are active, the next lane's number. */
struct lane_loop {
    LLVMBasicBlockRef body;
    LLVMValueRef cursor, lane;
};

static struct lane_loop begin_lane_loop(struct widener *w)
{
    struct lane_loop loop = {.body = new_block(w, "lane")};
    LLVMBasicBlockRef before = LLVMGetInsertBlock(w->builder);
    LLVMValueRef start = w->mask ? LLVMBuildZExt(w->builder, mask_bits(w, w->mask), LLVMInt64Type(), "") : const_i64(0);
    LLVMBuildBr(w->builder, loop.body);
    LLVMPositionBuilderAtEnd(w->builder, loop.body);
    loop.cursor = LLVMBuildPhi(w->builder, LLVMInt64Type(), "");
    LLVMAddIncoming(loop.cursor, &start, &before, 1);
    loop.lane = w->mask ? build_trailing_zeros(w->builder, loop.cursor) : loop.cursor;
    return loop;
}

static void end_lane_loop(struct widener *w, struct lane_loop loop, bool may_unroll)
{
    LLVMValueRef next = LLVMBuildAdd(w->builder, loop.cursor, const_i64(w->mask ? UINT64_MAX : 1), "");
    if (w->mask)
        next = LLVMBuildAnd(w->builder, next, loop.cursor, "");
    LLVMAddIncoming(loop.cursor, &next, &loop.body, 1);
    LLVMValueRef is_done = LLVMBuildICmp(w->builder, LLVMIntEQ, next, const_i64(w->mask ? 0 : w->options.width), "");
    LLVMBasicBlockRef after = new_block(w, "");
    LLVMValueRef back_branch = LLVMBuildCondBr(w->builder, is_done, after, loop.body);
    if (!may_unroll)
        forbid_unrolling(back_branch);
    LLVMPositionBuilderAtEnd(w->builder, after);
}

/* An instruction whose varying operands and result lie in memory. */
struct repetition {
    LLVMValueRef instruction;
    bool is_rare;
    struct addresses addresses;
    struct spill indices, result;
    ARRAY(struct spilled_operand) operands;
};

static void run_active_lanes(struct widener *w, const struct repetition *repetition)
{
    const struct addresses *addresses = &repetition->addresses;
    struct lane_loop loop = begin_lane_loop(w);
    struct map values = {0};
    FOR_EACH (spilled, repetition->operands)
        map_put(&values, spilled->operand, read_spill(w, &spilled->spill, loop.lane));
    if (addresses->pointer_type) {
        LLVMValueRef index = addresses->index ? read_spill(w, &repetition->indices, loop.lane) : loop.lane;
        map_put(&values, address_of(repetition->instruction), address_at_index(w, addresses, index));
    }
    LLVMValueRef copy = copy_instruction(w, repetition->instruction, &values);
    if (LLVMGetFirstUse(repetition->instruction))
        write_spill(w, &repetition->result, loop.lane, copy);
    /* Unrolled, an exchange is many blocks, and no faster. */
    end_lane_loop(w, loop, !repetition->is_rare && !LLVMIsAAtomicCmpXchgInst(repetition->instruction));
}

/* For an instruction that costs less than finding the next active lane. */
static void run_all_lanes_if_active(struct widener *w, const struct repetition *repetition)
{
    LLVMValueRef mask = w->mask, bits = mask_bits(w, mask);
    LLVMBasicBlockRef all = new_block(w, "all"), some = new_block(w, "some"), after = new_block(w, "");
    LLVMBuildCondBr(w->builder, LLVMBuildIsNull(w->builder, LLVMBuildNot(w->builder, bits, ""), ""), all, some);
    for (int is_masked = 0; is_masked < 2; is_masked++) {
        LLVMPositionBuilderAtEnd(w->builder, is_masked ? some : all);
        w->mask = is_masked ? mask : NULL;
        run_active_lanes(w, repetition);
        LLVMBuildBr(w->builder, after);
    }
    LLVMPositionBuilderAtEnd(w->builder, after);
}

static LLVMValueRef repeat(struct widener *w, LLVMValueRef instruction, bool is_rare)
{
    LLVMValueRef pointer = address_of(instruction);
    struct repetition repetition = {.instruction = instruction, .is_rare = is_rare};
    struct addresses *addresses = &repetition.addresses;
    for (unsigned i = 0; i < operand_count(instruction); i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, i);
        if (is_uniform(shape(w, operand)))
            continue;
        if (operand == pointer) {
            *addresses = addresses_of(w, pointer);
            if (addresses->index)
                repetition.indices =
                    spill_vector(w, LLVMGetElementType(LLVMTypeOf(addresses->index)), addresses->index);
        } else {
            PUSH(repetition.operands, {operand, spill_vector(w, LLVMTypeOf(operand), vector_of(w, operand))});
        }
    }
    bool has_result = LLVMGetFirstUse(instruction);
    if (has_result)
        repetition.result = make_spill(w, LLVMTypeOf(instruction));
    bool is_cheap = !is_rare && pointer && space_reached_by(pointer) == SPACE_LOCAL;
    (w->mask && is_cheap ? run_all_lanes_if_active : run_active_lanes)(w, &repetition);
    return has_result ? read_spill(w, &repetition.result, NULL) : NULL;
}

LLVMValueRef repeat_for_lanes(struct widener *w, LLVMValueRef instruction)
{
    return repeat(w, instruction, false);
}

LLVMValueRef repeat_in_little_code(struct widener *w, LLVMValueRef instruction)
{
    return repeat(w, instruction, true);
}
