#include "compiler/cpu/late.h"

#include "compiler/support/map.h"
#include "util/numbers.h"

/* LLVM fuses two operations by itself. */
enum { MAX_INPUTS = 3, FEWEST_OPERATIONS = 3, MAX_DEPTH = 4, MIN_BYTES = 16, REGISTER_BYTES = 64 };

/* One way to see a value: as a tree of operations on a few inputs. */
struct tree {
    LLVMValueRef inputs[MAX_INPUTS];
    unsigned input_count, operations;
};

typedef ARRAY(struct tree) tree_list;

static bool is_all_ones(LLVMValueRef value)
{
    return value == LLVMConstAllOnes(LLVMTypeOf(value));
}

/* The number of inputs, if the value is not one. */
static unsigned input_number(const struct tree *tree, LLVMValueRef value)
{
    unsigned i = 0;
    while (i < tree->input_count && tree->inputs[i] != value)
        i++;
    return i;
}

static bool join_trees(struct tree *tree, const struct tree *other)
{
    tree->operations += other->operations + 1;
    for (unsigned i = 0; i < other->input_count; i++) {
        unsigned number = input_number(tree, other->inputs[i]);
        if (number == MAX_INPUTS)
            return false;
        tree->inputs[number] = other->inputs[i];
        tree->input_count += number == tree->input_count;
    }
    return true;
}

static tree_list trees_of(LLVMValueRef value, LLVMValueRef root, unsigned depth)
{
    tree_list trees = {0};
    PUSH(trees, {{value}, !is_all_ones(value), 0});
    /* An operation with other uses would remain, and one from another block may have been hoisted out of a loop. */
    if (!depth || !is_bitwise_logic(value) || LLVMGetInstructionParent(value) != LLVMGetInstructionParent(root) ||
        (value != root && LLVMGetNextUse(LLVMGetFirstUse(value))))
        return trees;
    tree_list lefts = trees_of(LLVMGetOperand(value, 0), root, depth - 1);
    tree_list rights = trees_of(LLVMGetOperand(value, 1), root, depth - 1);
    FOR_EACH (left, lefts) {
        FOR_EACH (right, rights) {
            struct tree tree = *left;
            if (join_trees(&tree, right))
                PUSH(trees, tree);
        }
    }
    return trees;
}

static uint8_t truth_table(const struct tree *tree, LLVMValueRef value)
{
    static const uint8_t of_input[MAX_INPUTS] = {0xf0, 0xcc, 0xaa};
    if (is_all_ones(value))
        return UINT8_MAX;
    if (input_number(tree, value) < tree->input_count)
        return of_input[input_number(tree, value)];
    uint8_t left = truth_table(tree, LLVMGetOperand(value, 0)), right = truth_table(tree, LLVMGetOperand(value, 1));
    switch (LLVMGetInstructionOpcode(value)) {
    case LLVMAnd: return left & right;
    case LLVMOr: return left | right;
    default: return left ^ right;
    }
}

/* The instruction takes one register of 32-bit words. */
static LLVMValueRef build_instructions(LLVMBuilderRef builder, LLVMValueRef root, const struct tree *tree)
{
    unsigned bytes = (unsigned)size_of(module_of(root), LLVMTypeOf(root)), piece_bytes = smaller(REGISTER_BYTES, bytes);
    unsigned piece_length = piece_bytes / sizeof(uint32_t), count = bytes / piece_bytes;
    LLVMTypeRef words = LLVMVectorType(LLVMInt32Type(), count * piece_length);
    const char *intrinsic = arena_format("llvm.x86.avx512.pternlog.d.%u", 8 * piece_bytes);
    LLVMValueRef *pieces = NEW(LLVMValueRef, count);
    for (unsigned piece = 0; piece < count; piece++) {
        LLVMValueRef operands[] = {[MAX_INPUTS] = const_i32(truth_table(tree, root))};
        for (unsigned i = 0; i < MAX_INPUTS; i++) {
            LLVMValueRef input = LLVMBuildBitCast(builder, tree->inputs[i < tree->input_count ? i : 0], words, "");
            operands[i] = count > 1 ? build_slice(builder, input, piece * piece_length, piece_length) : input;
        }
        pieces[piece] = build_intrinsic(builder, intrinsic, NULL, 0, operands, COUNT_OF(operands));
    }
    return LLVMBuildBitCast(builder, build_concatenation(builder, pieces, count), LLVMTypeOf(root), "");
}

static bool fills_registers(LLVMValueRef instruction)
{
    LLVMTypeRef type = LLVMTypeOf(instruction);
    if (LLVMGetTypeKind(type) != LLVMVectorTypeKind)
        return false;
    size_t lane_bits = LLVMGetIntTypeWidth(LLVMGetElementType(type)), bits = lane_bits * LLVMGetVectorSize(type);
    return lane_bits >= 8 && is_power_of_two(bits) && bits >= 8 * MIN_BYTES;
}

static void note_operations(const struct tree *tree, LLVMValueRef value, struct map *fused)
{
    if (is_all_ones(value) || input_number(tree, value) < tree->input_count)
        return;
    set_add(fused, value);
    note_operations(tree, LLVMGetOperand(value, 0), fused);
    note_operations(tree, LLVMGetOperand(value, 1), fused);
}

/* From the last instruction back, so that each tree is met at its root. */
void fuse_bitwise_logic(LLVMValueRef function)
{
    value_list instructions = instructions_of(function);
    struct map fused = {0};
    for (unsigned i = instructions.count; i-- > 0;) {
        LLVMValueRef root = instructions.items[i];
        if (!is_bitwise_logic(root) || !fills_registers(root) || map_get(&fused, root))
            continue;
        tree_list trees = trees_of(root, root, MAX_DEPTH);
        const struct tree *largest = trees.items;
        FOR_EACH (tree, trees)
            largest = tree->operations > largest->operations ? tree : largest;
        if (largest->operations < FEWEST_OPERATIONS || !largest->input_count)
            continue;
        note_operations(largest, root, &fused);
        LLVMBuilderRef builder = builder_before(root);
        replace_instruction(root, build_instructions(builder, root, largest));
        LLVMDisposeBuilder(builder);
    }
}
