/* A value counts as live from its definition to its last use in the block order, and through a loop that uses it. */
#include "compiler/analysis/pressure.h"

#include "compiler/analysis/access.h"
#include "compiler/passes/work_item.h"

struct positions {
    struct map of_instruction; /* to its entry in `changes` */
    int *changes;              /* in live bytes per lane, at each position */
    int **block_starts;
};

static int *last_use(const struct cfg *cfg, const struct positions *positions, LLVMValueRef value)
{
    const struct block *home = block_holding(cfg, value);
    int *last = map_get(&positions->of_instruction, value);
    FOR_EACH_USE (use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        const struct block *block = block_holding(cfg, user);
        int *position = map_get(&positions->of_instruction, user);
        if (!block)
            continue;
        if (LLVMIsAPHINode(user) && is_header(block) && loop_contains(block->loop, home))
            position = positions->block_starts[block->loop->end->index];
        for (const struct loop *loop = block->loop; loop && !loop_contains(loop, home); loop = loop->parent)
            if (!LLVMIsAPHINode(user) || block != loop->header)
                position = positions->block_starts[loop->end->index];
        if (position > last)
            last = position;
    }
    return last;
}

static int bytes_per_lane(const struct divergence *divergence, LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    if (shape_of(divergence, value).kind != SHAPE_VARYING || !LLVMGetFirstUse(value) || LLVMIsAInsertElementInst(value))
        return 0;
    return type == LLVMInt1Type() ? (int)sizeof(float) : (int)size_of(module_of(value), type);
}

unsigned live_registers(const struct divergence *divergence)
{
    const struct cfg *cfg = divergence->cfg;
    struct positions positions = {.changes = NEW(int, count_instructions(cfg->function) + 1),
                                  .block_starts = NEW(int *, cfg->order.count)};
    value_list instructions = {0};
    unsigned deepest = 0;
    FOR_EACH (block, cfg->order) {
        positions.block_starts[(*block)->index] = positions.changes + instructions.count;
        if (!(*block)->ref)
            continue;
        if ((*block)->loop && (*block)->loop->depth > deepest)
            deepest = (*block)->loop->depth;
        FOR_EACH_INSTRUCTION (instruction, (*block)->ref) {
            map_put(&positions.of_instruction, instruction, positions.changes + instructions.count);
            PUSH(instructions, instruction);
        }
    }

    int live = 0, most = 0;
    for (unsigned i = 0, next_barrier = 0; i < instructions.count; i++) {
        LLVMValueRef value = instructions.items[i];
        const struct loop *loop = block_holding(cfg, value)->loop;
        int *last = last_use(cfg, &positions, value);
        /* What outlasts a barrier waits in memory, or is computed again. In a loop it is mostly needed in each turn. */
        while (!deepest && next_barrier < instructions.count &&
               (next_barrier <= i || !is_barrier(instructions.items[next_barrier])))
            next_barrier++;
        if (!deepest && last > positions.changes + next_barrier)
            last = positions.changes + next_barrier;
        live += bytes_per_lane(divergence, value);
        *last -= bytes_per_lane(divergence, value);
        live += positions.changes[i];
        if (live > most && (loop ? loop->depth : 0) == deepest)
            most = live;
    }
    return (unsigned)align_up((uint64_t)most, sizeof(float)) / sizeof(float);
}
