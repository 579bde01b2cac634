#include "compiler/gpu/banks/rehearsal.h"

#include "compiler/support/internals.h"

enum { MOST_STEPS = 20000, MOST_TURNS = 32 };
enum { TURNS_LEFT_OUT = 15 }; /* that the last turn stands for, of a loop that is cut short */

#define FOR_EACH_THREAD(thread, threads)                                                                               \
    for (unsigned thread = 0; thread < WARP_SIZE; thread++)                                                            \
        if ((threads) >> thread & 1)

struct lanes {
    int64_t values[WARP_SIZE];
    bool is_guess, is_noise; /* The second: a guess that differs among the threads. */
    struct lanes *arriving;  /* at a phi */
};

struct turn {
    bool is_last;      /* so every way out is taken */
    bool ends_unknown; /* It has met a way out that it could not decide. */
};

struct rehearsal {
    const struct cfg *cfg;
    LLVMValueRef thread_index;
    struct audience audience;
    struct map lanes;  /* of the values that matter */
    uint32_t *waiting; /* the threads in front of each block */
    unsigned steps;
};

static unsigned width_of(LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    return LLVMGetTypeKind(type) == LLVMIntegerTypeKind ? smaller(64, LLVMGetIntTypeWidth(type)) : 64;
}

static void follow(struct rehearsal *rehearsal, LLVMValueRef value)
{
    if (map_get(&rehearsal->lanes, value))
        return;
    struct lanes *lanes = NEW(struct lanes, LLVMIsAPHINode(value) ? 2 : 1);
    map_put(&rehearsal->lanes, value, lanes);
    lanes->arriving = LLVMIsAPHINode(value) ? lanes + 1 : NULL;
    lanes->is_guess = !LLVMIsAConstantInt(value) || LLVMGetTypeKind(LLVMTypeOf(value)) != LLVMIntegerTypeKind ||
                      LLVMGetIntTypeWidth(LLVMTypeOf(value)) > 64;
    FOR_EACH_THREAD (thread, UINT32_MAX)
        lanes->values[thread] = lanes->is_guess ? 1 : LLVMConstIntGetSExtValue(value);
    if (LLVMIsAInstruction(value) && !LLVMIsAFCmpInst(value))
        for (unsigned i = 0; i < operand_count(value); i++)
            follow(rehearsal, LLVMGetOperand(value, i));
}

static uint64_t without_sign(int64_t value, unsigned width)
{
    return (uint64_t)value << (64 - width) >> (64 - width);
}

/* Numbers that were extended with their signs keep their unsigned order too. */
static bool compare(LLVMIntPredicate predicate, int64_t a, int64_t b)
{
    switch (predicate) {
    case LLVMIntEQ: return a == b;
    case LLVMIntNE: return a != b;
    case LLVMIntULT: return (uint64_t)a < (uint64_t)b;
    case LLVMIntULE: return (uint64_t)a <= (uint64_t)b;
    case LLVMIntUGT: return (uint64_t)a > (uint64_t)b;
    case LLVMIntUGE: return (uint64_t)a >= (uint64_t)b;
    case LLVMIntSLT: return a < b;
    case LLVMIntSLE: return a <= b;
    case LLVMIntSGT: return a > b;
    default: return a >= b;
    }
}

/* False for an operation that it does not know. `width` is that of the first operand. */
static bool compute(LLVMOpcode opcode, const int64_t operands[3], unsigned width, uint64_t *result)
{
    uint64_t a = without_sign(operands[0], width), b = without_sign(operands[1], width);
    int64_t divisor = operands[1] > 0 ? operands[1] : 1;
    switch (opcode) {
    case LLVMAdd: *result = a + b; break;
    case LLVMSub: *result = a - b; break;
    case LLVMMul: *result = a * b; break;
    case LLVMUDiv: *result = a / (uint64_t)divisor; break;
    case LLVMURem: *result = a % (uint64_t)divisor; break;
    case LLVMSDiv: *result = (uint64_t)(operands[0] / divisor); break;
    case LLVMSRem: *result = (uint64_t)(operands[0] % divisor); break;
    case LLVMShl: *result = a << b % 64; break;
    case LLVMLShr: *result = a >> b % 64; break;
    case LLVMAShr: *result = (uint64_t)(operands[0] >> b % 64); break;
    case LLVMAnd: *result = a & b; break;
    case LLVMOr: *result = a | b; break;
    case LLVMXor: *result = a ^ b; break;
    case LLVMSExt: *result = (uint64_t)operands[0]; break;
    case LLVMZExt:
    case LLVMTrunc:
    case LLVMFreeze: *result = a; break;
    case LLVMSelect: *result = (uint64_t)operands[a ? 1 : 2]; break;
    default: return false;
    }
    return true;
}

static bool compute_call(const char *name, const int64_t operands[3], unsigned width, uint64_t *result)
{
    static const struct {
        const char *name;
        LLVMIntPredicate takes_first;
    } extremes[] = {
        {"llvm.smin.", LLVMIntSLT}, {"llvm.smax.", LLVMIntSGT}, {"llvm.umin.", LLVMIntULT}, {"llvm.umax.", LLVMIntUGT}};
    for (size_t i = 0; i < COUNT_OF(extremes); i++) {
        if (starts_with(name, extremes[i].name)) {
            *result = (uint64_t)operands[!compare(extremes[i].takes_first, operands[0], operands[1])];
            return true;
        }
    }
    for (unsigned bit = 0; bit < width; bit++)
        *result = *result << 1 | ((uint64_t)operands[0] >> bit & 1);
    return starts_with(name, "llvm.bitreverse.");
}

/* 1 for what all threads share, since a stride of 1 asks for no remedy. Else noise. */
static uint64_t guess(const struct lanes *const operands[3], uint32_t threads, unsigned thread)
{
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    uint64_t noise = 0;
    for (unsigned i = 0; i < 3; i++) {
        noise += (uint64_t)(operands[i]->values[thread] - operands[i]->values[__builtin_ctz(threads)]);
        noise *= golden_ratio;
        noise ^= noise >> 32;
    }
    return 1 + (noise * golden_ratio >> 33);
}

static void run_instruction(const struct rehearsal *rehearsal, LLVMValueRef instruction, struct lanes *lanes,
                            uint32_t threads)
{
    static const struct lanes none;
    const struct lanes *operands[3] = {&none, &none, &none};
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    unsigned count = opcode == LLVMFCmp ? 0 : operand_count(instruction) - (opcode == LLVMCall);
    lanes->is_guess = lanes->is_noise = false;
    for (unsigned i = 0; i < smaller(3, count); i++) {
        operands[i] = map_get(&rehearsal->lanes, LLVMGetOperand(instruction, i));
        lanes->is_guess |= operands[i]->is_guess;
        lanes->is_noise |= operands[i]->is_noise;
    }
    unsigned width = count ? width_of(LLVMGetOperand(instruction, 0)) : 64, unused = 64 - width_of(instruction);
    bool is_index = opcode == LLVMCall && are_identical(instruction, rehearsal->thread_index);
    FOR_EACH_THREAD (thread, threads) {
        const int64_t values[] = {operands[0]->values[thread], operands[1]->values[thread],
                                  operands[2]->values[thread]};
        uint64_t result = 0;
        if (is_index) {
            result = thread;
        } else if (opcode == LLVMICmp) {
            result = compare(LLVMGetICmpPredicate(instruction), values[0], values[1]);
        } else if (callee_of(instruction) ? !compute_call(name_of(callee_of(instruction)), values, width, &result)
                                          : !compute(opcode, values, width, &result)) {
            result = guess(operands, threads, thread);
            lanes->is_guess = true;
            lanes->is_noise |= result != 1;
        }
        lanes->values[thread] = (int64_t)(result << unused) >> unused;
    }
}

static void copy_lanes(struct lanes *to, const struct lanes *from, uint32_t threads)
{
    FOR_EACH_THREAD (thread, threads)
        to->values[thread] = from->values[thread];
    to->is_guess = from->is_guess;
    to->is_noise = from->is_noise;
}

static void take_edge(struct rehearsal *rehearsal, const struct block *from, const struct block *to, uint32_t threads)
{
    if (!threads || !to->ref)
        return;
    rehearsal->waiting[to->index] |= threads;
    FOR_EACH_PHI (phi, to->ref) {
        const struct lanes *lanes = map_get(&rehearsal->lanes, phi);
        if (lanes)
            copy_lanes(lanes->arriving, map_get(&rehearsal->lanes, incoming_from(phi, from->ref)), threads);
    }
}

static LLVMValueRef condition_of(const struct block *block)
{
    LLVMValueRef branch = block->ref ? LLVMIsABranchInst(LLVMGetBasicBlockTerminator(block->ref)) : NULL;
    return branch && LLVMIsConditional(branch) ? LLVMGetCondition(branch) : NULL;
}

/* Where it cannot tell, the threads go both ways. */
static void leave_block(struct rehearsal *rehearsal, const struct block *block, uint32_t threads, struct turn *turn)
{
    const struct lanes *condition = condition_of(block) ? map_get(&rehearsal->lanes, condition_of(block)) : NULL;
    bool is_decided = condition && !condition->is_guess && !(turn->is_last && leaves_loop(block));
    turn->ends_unknown |= !is_decided && leaves_loop(block);
    uint32_t holds = 0;
    FOR_EACH_THREAD (thread, is_decided ? threads : 0)
        holds |= (uint32_t)(condition->values[thread] != 0) << thread;
    for (unsigned i = 0; i < block->successors.count; i++) {
        uint32_t takers = i ? threads & ~holds : holds;
        take_edge(rehearsal, block, block->successors.items[i], is_decided ? takers : threads);
    }
}

static void run_block(struct rehearsal *rehearsal, const struct block *block, double weight, struct turn *turn)
{
    uint32_t threads = rehearsal->waiting[block->index];
    rehearsal->waiting[block->index] = 0;
    if (!threads)
        return;
    FOR_EACH_INSTRUCTION (instruction, block->ref) {
        struct lanes *lanes = map_get(&rehearsal->lanes, instruction);
        rehearsal->steps++;
        if (lanes && lanes->arriving)
            copy_lanes(lanes, lanes->arriving, threads);
        else if (lanes)
            run_instruction(rehearsal, instruction, lanes, threads);
    }
    rehearsal->audience.watch(&(struct visit){rehearsal, block->ref, threads, weight}, rehearsal->audience.context);
    leave_block(rehearsal, block, threads, turn);
}

static void run_loop(struct rehearsal *rehearsal, const struct block *header, double weight);

/* The block, and all that hangs from it. */
static void run_tree(struct rehearsal *rehearsal, const struct block *root, double weight, struct turn *turn)
{
    run_block(rehearsal, root, weight, turn);
    for (unsigned i = root->index + 1; i < root->subtree_end;) {
        const struct block *block = rehearsal->cfg->order.items[i];
        if (is_header(block))
            run_loop(rehearsal, block, weight);
        else
            run_block(rehearsal, block, weight, turn);
        i = is_header(block) ? block->subtree_end : i + 1;
    }
}

static void run_loop(struct rehearsal *rehearsal, const struct block *header, double weight)
{
    struct turn turn = {0};
    for (unsigned count = 1; rehearsal->waiting[header->index] && !turn.is_last; count++) {
        turn.is_last = turn.ends_unknown || count > MOST_TURNS || rehearsal->steps > MOST_STEPS;
        run_tree(rehearsal, header, turn.is_last ? TURNS_LEFT_OUT * weight : weight, &turn);
    }
    rehearsal->waiting[header->index] = 0;
}

void rehearse_warp(LLVMValueRef function, LLVMValueRef thread_index, unsigned threads, struct audience audience)
{
    const struct cfg *cfg = build_cfg(function);
    struct rehearsal rehearsal = {cfg, thread_index, audience, .waiting = NEW(uint32_t, cfg->order.count)};
    FOR_EACH (value, audience.wanted)
        follow(&rehearsal, *value);
    FOR_EACH (block, cfg->order)
        if (condition_of(*block))
            follow(&rehearsal, condition_of(*block));
    rehearsal.waiting[0] = UINT32_MAX >> (WARP_SIZE - smaller(WARP_SIZE, threads));
    run_tree(&rehearsal, cfg->order.items[0], 1, &(struct turn){0});
}

const int64_t *rehearsed_values(const struct rehearsal *rehearsal, LLVMValueRef wanted)
{
    const struct lanes *lanes = map_get(&rehearsal->lanes, wanted);
    return lanes->values;
}

bool is_rehearsed_noise(const struct rehearsal *rehearsal, LLVMValueRef wanted)
{
    const struct lanes *lanes = map_get(&rehearsal->lanes, wanted);
    return lanes->is_noise;
}
