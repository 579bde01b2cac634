#include "compiler/vectorize/prefetch.h"

#include "compiler/analysis/access.h"
#include "compiler/analysis/foresight.h"
#include "compiler/passes/work_item.h"
#include "compiler/support/notes.h"
#include "compiler/vectorize/streamed_stores.h"
#include "compiler/vectorize/widener.h"

#define FOR_LATER_PACKETS "clarion.prefetch.packets"
#define FOR_LATER_TURNS "clarion.prefetch.turns"

enum { BYTES_AHEAD = 128, MOST_LINES_AHEAD = 4 };

static bool is_masked_access(LLVMValueRef instruction)
{
    return calls(instruction, "llvm.masked.load.") || calls(instruction, "llvm.masked.store.");
}

/* A stride is often a power of two, so all that the loop has on its way may share one set of the cache. */
static uint64_t turns_ahead(const struct cfg *cfg, const struct loop *loop)
{
    struct map pointers = {0};
    unsigned streams = 0;
    for (unsigned i = loop->header->index; i < loop->end->index; i++) {
        if (!cfg->order.items[i]->ref)
            continue;
        FOR_EACH_INSTRUCTION (instruction, cfg->order.items[i]->ref) {
            LLVMValueRef pointer = address_of(instruction);
            streams += pointer && space_of(pointer) == SPACE_GLOBAL && is_made_in(cfg, loop, pointer) &&
                       set_add(&pointers, pointer);
        }
    }
    return streams ? MOST_LINES_AHEAD / streams : 0;
}

void mark_for_prefetch(struct widener *w, LLVMValueRef access, LLVMValueRef last)
{
    const struct cfg *cfg = w->divergence->cfg;
    const struct block *block = block_holding(cfg, access);
    LLVMValueRef pointer = address_of(access);
    bool lanes_have_parted = flow_of(w->divergence, block)->mask_owner->parent != NULL;
    if (space_of(pointer) != SPACE_GLOBAL || !(lanes_have_parted || (w->options.has_tiles && !block->loop)))
        return;
    bool strides = block->loop && flow_of(w->divergence, block->loop->header)->heads_divergent_loop &&
                   is_foreseeable(cfg, block->loop, pointer) && !moves_little(cfg, block->loop, pointer);
    /* A line of narrow accesses serves many packets, so few of them miss it. */
    bool is_wide = accessed_bytes(access) * w->options.width >= CACHE_LINE_BYTES / 2;
    uint64_t turns = strides && is_wide ? turns_ahead(cfg, block->loop) : 0;
    add_note(turns ? "loops prefetch for their later turns" : "accesses prefetch for later packets");
    LLVMValueRef each = LLVMGetLastInstruction(LLVMGetInsertBlock(w->builder));
    for (; each && each != last; each = LLVMGetPreviousInstruction(each)) {
        if ((!address_of(each) && !is_masked_access(each)) || is_streamed(each))
            continue;
        set_metadata(each, FOR_LATER_PACKETS, LLVMMDNode(NULL, 0));
        if (turns)
            set_metadata(each, FOR_LATER_TURNS, LLVMMDNode((LLVMValueRef[]){const_i64(turns)}, 1));
    }
}

struct line {
    LLVMValueRef base;
    uint64_t offset;
};

typedef ARRAY(struct line) line_list;

/* False if the list has one that lies within a line of it. */
static bool add_line(line_list *lines, LLVMValueRef pointer, uint64_t offset)
{
    for (; LLVMIsAGetElementPtrInst(pointer) && !offset_of(pointer).terms.count; pointer = LLVMGetOperand(pointer, 0))
        offset += offset_of(pointer).constant;
    FOR_EACH (line, *lines)
        if (line->base == pointer && offset - line->offset + CACHE_LINE_BYTES - 1 < 2 * CACHE_LINE_BYTES - 1)
            return false;
    PUSH(*lines, ((struct line){pointer, offset}));
    return true;
}

/* Makes a variable that is `first` when the function starts, and loads it. */
static LLVMValueRef build_memory_of(LLVMBuilderRef builder, LLVMValueRef first, LLVMValueRef *variable)
{
    *variable = build_variable(builder, LLVMTypeOf(first));
    LLVMBuilderRef start = builder_before(LLVMGetNextInstruction(*variable));
    LLVMBuildStore(start, first, *variable);
    LLVMDisposeBuilder(start);
    return LLVMBuildLoad2(builder, LLVMTypeOf(first), *variable, "");
}

static LLVMValueRef build_extreme(LLVMBuilderRef builder, const char *name, LLVMValueRef a, LLVMValueRef b)
{
    return build_intrinsic(builder, name, (LLVMTypeRef[]){LLVMTypeOf(a)}, 1, (LLVMValueRef[]){a, b}, 2);
}

/* It goes no further than earlier packets went, since a prefetch from a page that does not exist is slow. */
static LLVMValueRef build_later_address(LLVMBuilderRef builder, LLVMValueRef pointer, LLVMValueRef turns)
{
    LLVMValueRef last, highest, now = LLVMBuildPtrToInt(builder, pointer, LLVMInt64Type(), "");
    LLVMValueRef step = LLVMBuildSub(builder, now, build_memory_of(builder, const_i64(INT64_MAX), &last), "");
    LLVMValueRef limit = build_extreme(builder, "llvm.smax", now, build_memory_of(builder, const_i64(0), &highest));
    LLVMBuildStore(builder, now, last);
    LLVMBuildStore(builder, limit, highest);
    LLVMValueRef distance = LLVMBuildMul(builder, build_extreme(builder, "llvm.smax", step, const_i64(0)), turns, "");
    return build_byte_offset(builder, pointer,
                             build_extreme(builder, "llvm.smin", distance, LLVMBuildSub(builder, limit, now, "")));
}

static void build_prefetch(LLVMBuilderRef builder, LLVMValueRef pointer, uint64_t offset)
{
    enum { READS = 0, INTO_ALL_CACHES = 3, DATA = 1 };
    LLVMTypeRef type = LLVMTypeOf(pointer);
    LLVMValueRef arguments[] = {build_byte_offset(builder, pointer, const_i64(offset)), const_i32(READS),
                                const_i32(INTO_ALL_CACHES), const_i32(DATA)};
    build_intrinsic(builder, "llvm.prefetch", &type, 1, arguments, COUNT_OF(arguments));
}

static void prefetch_for(LLVMValueRef access, line_list *covered)
{
    bool stores = LLVMIsAStoreInst(access) || calls(access, "llvm.masked.store.");
    LLVMValueRef pointer = LLVMGetOperand(access, stores), later = NULL;
    uint64_t bytes = size_of(module_of(access), LLVMTypeOf(stores ? LLVMGetOperand(access, 0) : access));
    LLVMBuilderRef builder = builder_before(access);
    for (uint64_t offset = 0; offset < bytes; offset += CACHE_LINE_BYTES) {
        if (!add_line(covered, pointer, offset))
            continue;
        build_prefetch(builder, pointer, offset + BYTES_AHEAD);
        if (!later && get_metadata(access, FOR_LATER_TURNS))
            later = build_later_address(builder, pointer, LLVMGetOperand(get_metadata(access, FOR_LATER_TURNS), 0));
        if (later)
            build_prefetch(builder, later, offset);
    }
    LLVMDisposeBuilder(builder);
}

void add_prefetches(LLVMValueRef function)
{
    FOR_EACH_BLOCK (block, function) {
        line_list covered = {0};
        FOR_EACH_INSTRUCTION (instruction, block)
            if ((address_of(instruction) || is_masked_access(instruction)) &&
                get_metadata(instruction, FOR_LATER_PACKETS))
                prefetch_for(instruction, &covered);
    }
}
