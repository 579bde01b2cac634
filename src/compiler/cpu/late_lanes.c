#include "compiler/cpu/late.h"

#include "abi/cpu_level.h"
#include "compiler/analysis/access.h"
#include "compiler/passes/work_item.h"

enum { FEWEST_LANES = 4, SLOT_COUNT = 8, SLOT_BYTES = MAX_PACKET_WIDTH * sizeof(uint64_t) };

struct slot {
    LLVMValueRef memory, vector;
    unsigned reads_left;
};

/* One that is only stored goes straight from its register to memory. */
static bool is_lane_for_scalar_code(LLVMValueRef value)
{
    if (!LLVMIsAExtractElementInst(value) || !LLVMIsAConstantInt(LLVMGetOperand(value, 1)) ||
        LLVMGetTypeKind(LLVMTypeOf(value)) != LLVMIntegerTypeKind || LLVMGetIntTypeWidth(LLVMTypeOf(value)) % 8)
        return false;
    FOR_EACH_USE (use, value)
        if (LLVMIsACastInst(LLVMGetUser(use)) || LLVMIsAGetElementPtrInst(LLVMGetUser(use)))
            return true;
    return false;
}

static unsigned count_lanes_read(LLVMValueRef vector, LLVMBasicBlockRef block)
{
    unsigned count = 0;
    FOR_EACH_USE (use, vector)
        count += is_lane_for_scalar_code(LLVMGetUser(use)) && LLVMGetInstructionParent(LLVMGetUser(use)) == block;
    return count;
}

static struct slot *find_slot(struct slot *slots, LLVMValueRef vector)
{
    for (unsigned i = 0; i < SLOT_COUNT; i++)
        if (slots[i].vector == vector && slots[i].reads_left)
            return &slots[i];
    return NULL;
}

/* Returns null if the vector is better left in its registers. */
static struct slot *fill_slot(LLVMBuilderRef builder, struct slot *slot, LLVMValueRef vector)
{
    bool is_read_apart =
        LLVMIsALoadInst(vector) && LLVMGetIntTypeWidth(element_type(LLVMTypeOf(vector))) >= 32; /* by LLVM */
    if (slot->reads_left || !LLVMIsAInstruction(vector) || is_read_apart ||
        size_of(module_of(vector), LLVMTypeOf(vector)) > SLOT_BYTES)
        return NULL;
    unsigned count = count_lanes_read(vector, LLVMGetInsertBlock(builder));
    if (count < FEWEST_LANES)
        return NULL;
    if (!slot->memory) {
        slot->memory = build_variable(builder, LLVMArrayType2(LLVMInt8Type(), SLOT_BYTES));
        LLVMSetAlignment(slot->memory, CACHE_LINE_BYTES);
    }
    *slot = (struct slot){slot->memory, vector, count};
    build_aligned_store(builder, vector, slot->memory, CACHE_LINE_BYTES);
    return slot;
}

static LLVMValueRef load_element(LLVMBuilderRef builder, LLVMTypeRef type, LLVMValueRef pointer, uint64_t index)
{
    return build_aligned_load(
        builder, type, LLVMBuildInBoundsGEP2(builder, type, pointer, (LLVMValueRef[]){const_i64(index)}, 1, ""), 1);
}

void read_lanes_from_memory(LLVMValueRef function)
{
    struct slot slots[SLOT_COUNT] = {0};
    unsigned filled = 0;
    value_list instructions = instructions_of(function);
    FOR_EACH (lane, instructions) {
        if (!is_lane_for_scalar_code(*lane))
            continue;
        LLVMBuilderRef builder = builder_before(*lane);
        LLVMValueRef vector = LLVMGetOperand(*lane, 0);
        struct slot *slot = find_slot(slots, vector);
        if (!slot) {
            slot = fill_slot(builder, &slots[filled % SLOT_COUNT], vector);
            filled += slot != NULL;
        }
        if (slot) {
            slot->reads_left--;
            uint64_t index = LLVMConstIntGetZExtValue(LLVMGetOperand(*lane, 1)) % LLVMGetVectorSize(LLVMTypeOf(vector));
            replace_instruction(*lane, load_element(builder, LLVMTypeOf(*lane), slot->memory, index));
        }
        LLVMDisposeBuilder(builder);
    }
}

/* Returns -1 unless the shuffle repeats one element of its first operand. */
static int repeated_element(LLVMValueRef shuffle)
{
    int element = LLVMGetMaskValue(shuffle, 0);
    for (unsigned i = 1; i < LLVMGetNumMaskElements(shuffle); i++)
        if (LLVMGetMaskValue(shuffle, i) != element)
            return -1;
    return element < (int)LLVMGetVectorSize(LLVMTypeOf(LLVMGetOperand(shuffle, 0))) ? element : -1;
}

/* The load whose element the shuffle repeats, or null. */
static LLVMValueRef source_of_repeats(LLVMValueRef shuffle)
{
    if (!LLVMIsAShuffleVectorInst(shuffle) || repeated_element(shuffle) < 0)
        return NULL;
    LLVMValueRef source = LLVMGetOperand(shuffle, 0);
    if (LLVMIsAInsertElementInst(source) && LLVMIsNull(LLVMGetOperand(source, 2)) && !repeated_element(shuffle))
        source = LLVMGetOperand(source, 1);
    bool is_plain = LLVMIsALoadInst(source) && !LLVMGetVolatile(source) && !is_atomic(source);
    return is_plain && size_of(module_of(source), element_type(LLVMTypeOf(source))) >= sizeof(float) ? source : NULL;
}

void repeat_elements_from_memory(LLVMValueRef function)
{
    value_list instructions = instructions_of(function);
    FOR_EACH (shuffle, instructions) {
        LLVMValueRef load = source_of_repeats(*shuffle);
        if (!load)
            continue;
        LLVMBuilderRef builder = builder_before(load);
        LLVMValueRef element = load_element(builder, element_type(LLVMTypeOf(load)), address_of(load),
                                            (uint64_t)repeated_element(*shuffle));
        replace_instruction(*shuffle, build_splat(builder, element, LLVMGetNumMaskElements(*shuffle)));
        LLVMDisposeBuilder(builder);
    }
}
