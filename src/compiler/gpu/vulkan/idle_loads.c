/* lavapipe runs short branches, and the rest of a loop after a break, even when no lane is active. It masks every
 * access there, but for a load whose address is the same in all lanes. So such a load is given a harmless address for
 * that case, or `if (p) x = *p` would crash. */
#include "compiler/gpu/vulkan/passes.h"

#include "compiler/analysis/access.h"
#include "compiler/gpu/vulkan/places.h"
#include "compiler/gpu/vulkan/structure.h"

#include <stddef.h>

enum { BALLOT_WORDS = 4 };

struct level {
    const struct construct *construct;
    bool follows_break;
};

typedef ARRAY(struct level) level_list;

/* A block whose size is left open may turn out to have one thread. */
static struct map find_varying(const struct shader *shader)
{
    struct map varying = {0};
    value_list open = shader->header.common.block[0] ? calls_to(shader->module, "vulkan.thread") : (value_list){0};
    for (unsigned i = 0; i < open.count; i++)
        FOR_EACH_USE (use, open.items[i])
            if (!calls(LLVMGetUser(use), "vulkan.lanes.") && set_add(&varying, LLVMGetUser(use)))
                PUSH(open, LLVMGetUser(use));
    return varying;
}

static bool is_at_risk(LLVMValueRef load, const struct map *varying)
{
    if (!LLVMIsALoadInst(load) || map_get(varying, address_of(load)))
        return false;
    return space_of(address_of(load)) == SPACE_GLOBAL || space_of(address_of(load)) == SPACE_SHARED;
}

/* At the entry, since lavapipe skips long branches, and would leave what is computed there unset. */
static LLVMValueRef build_harmless_address(struct shader *shader)
{
    LLVMBuilderRef builder = builder_before(LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(shader->function)));
    LLVMValueRef tables = build_pushed_long(shader, builder, offsetof(struct vulkan_launch, tables));
    tables = LLVMBuildIntToPtr(builder, tables, pointer_type(SPACE_GLOBAL), "");
    LLVMDisposeBuilder(builder);
    return tables;
}

static void guard_loads(LLVMBasicBlockRef block, const struct map *varying, LLVMValueRef harmless_global)
{
    LLVMBuilderRef builder = LLVMCreateBuilder();
    LLVMValueRef is_busy = NULL;
    FOR_EACH_INSTRUCTION (load, block) {
        if (!is_at_risk(load, varying))
            continue;
        LLVMPositionBuilderBefore(builder, load);
        if (!is_busy) {
            LLVMValueRef votes =
                build_collective(builder, "lanes.ballot", LLVMVectorType(LLVMInt32Type(), BALLOT_WORDS),
                                 (LLVMValueRef[]){LLVMConstAllOnes(LLVMInt1Type())}, 1);
            is_busy = LLVMBuildIsNotNull(builder, LLVMBuildExtractElement(builder, votes, const_i32(0), ""), "");
        }
        LLVMValueRef address = address_of(load);
        LLVMValueRef harmless =
            space_of(address) == SPACE_GLOBAL ? harmless_global : LLVMConstNull(LLVMTypeOf(address));
        LLVMSetOperand(load, 0, LLVMBuildSelect(builder, is_busy, address, harmless, ""));
    }
    LLVMDisposeBuilder(builder);
}

static void note_break(level_list levels, LLVMBasicBlockRef to)
{
    unsigned loop = levels.count - 1;
    while (loop && !levels.items[loop].construct->latch)
        loop--;
    for (unsigned i = loop; loop && levels.items[loop].construct->merge == to && i < levels.count; i++)
        levels.items[i].follows_break = true;
}

/* A branch that holds a loop is never short. */
void guard_idle_loads(struct shader *shader)
{
    struct map varying = find_varying(shader);
    LLVMValueRef harmless = build_harmless_address(shader);
    level_list levels = {0};
    PUSH(levels, {NULL, false});
    FOR_EACH_BLOCK (block, shader->function) {
        levels.count -= levels.count > 1 && levels.items[levels.count - 1].construct->merge == block;
        struct level level = levels.items[levels.count - 1];
        if (level.follows_break || (level.construct && !level.construct->latch))
            guard_loads(block, &varying, harmless);
        const struct construct *construct = map_get(&shader->constructs, block);
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
        if (construct)
            PUSH(levels, {construct, construct->latch && level.follows_break});
        else if (LLVMGetNumSuccessors(branch))
            note_break(levels, LLVMGetSuccessor(branch, 0));
    }
}
