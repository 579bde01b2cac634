#include "compiler/gpu/thread.h"

#include "compiler/gpu/arguments.h"

#include <stddef.h>

struct thread {
    const struct item *item;
    const struct layout *layout;
    struct gpu_kernel *header;
    index_reader *read_index;
    LLVMBuilderRef builder;
    LLVMValueRef function;
    LLVMTypeRef id_type;
    LLVMValueRef *values; /* for the work-item function's parameters */
    LLVMValueRef index_in_group, group_in_block;
    LLVMValueRef positions[3]; /* by axis: the first work-item's global id, without the offset */
    LLVMBasicBlockRef done;
};

static LLVMValueRef launch_field(const struct thread *thread, LLVMTypeRef type, size_t offset)
{
    LLVMValueRef address = build_byte_offset(thread->builder, LLVMGetParam(thread->function, 0), const_i64(offset));
    return LLVMBuildLoad2(thread->builder, type, address, "");
}

/* A narrower type takes the number's low half. */
#define LAUNCH_NUMBER(thread, type, array, dimension)                                                                  \
    launch_field(thread, type, offsetof(struct gpu_launch, array) + (dimension) * sizeof(uint64_t))

static LLVMValueRef index_below(const struct thread *thread, enum grid_index index, unsigned axis, uint64_t end)
{
    if (end == 1)
        return const_i32(0);
    LLVMValueRef value = thread->read_index(thread->builder, index, axis);
    set_metadata(value, "range", LLVMMDNode((LLVMValueRef[]){const_i32(0), const_i32(end)}, 2));
    return value;
}

static LLVMValueRef as_id(const struct thread *thread, LLVMValueRef number)
{
    return LLVMBuildZExt(thread->builder, number, thread->id_type, "");
}

static LLVMValueRef times(const struct thread *thread, LLVMValueRef number, uint64_t factor)
{
    return LLVMBuildNUWMul(thread->builder, number, LLVMConstInt(LLVMTypeOf(number), factor, false), "");
}

/* For ids that lie inside the range. */
static LLVMValueRef add_ids(const struct thread *thread, LLVMValueRef a, LLVMValueRef b)
{
    LLVMValueRef sum = LLVMBuildNUWAdd(thread->builder, a, b, "");
    if (LLVMIsAInstruction(sum) && thread->item->variant->small_ids)
        LLVMSetNSW(sum, true);
    return sum;
}

static void go_on_if(const struct thread *thread, LLVMValueRef condition, LLVMBasicBlockRef otherwise)
{
    LLVMBasicBlockRef next = append_block(thread->builder, "");
    build_likely_branch(thread->builder, condition, next, otherwise);
    LLVMPositionBuilderAtEnd(thread->builder, next);
}

static void provide_buffers(struct thread *thread)
{
    LLVMTypeRef global = pointer_type(SPACE_GLOBAL);
    thread->values[ITEM_VARIABLES] = launch_field(thread, global, offsetof(struct gpu_launch, range.variables));
    thread->values[ITEM_PRINTF_BUFFER] = launch_field(thread, global, offsetof(struct gpu_launch, range.printf_buffer));
    thread->values[ITEM_SWITCHBOARD] = launch_field(thread, global, offsetof(struct gpu_launch, switchboard));
}

/* A block's threads are those of its first group, then of the next, and so on. */
static void divide_block(struct thread *thread)
{
    const struct gpu_kernel *header = thread->header;
    LLVMValueRef index = index_below(thread, THREAD_IN_BLOCK, 0,
                                     thread->item->variant->knows_local_size ? header->block[0] : MAX_GPU_GROUP_SIZE);
    thread->index_in_group = index;
    if (thread->layout->groups == 1)
        return;
    LLVMValueRef threads = const_i32(threads_per_group(thread->layout));
    thread->index_in_group = LLVMBuildURem(thread->builder, index, threads, "");
    thread->group_in_block = LLVMBuildUDiv(thread->builder, index, threads, "");
}

static void provide_range(struct thread *thread)
{
    LLVMValueRef *values = thread->values;
    values[ITEM_WORK_DIM] = launch_field(thread, LLVMInt32Type(), offsetof(struct gpu_launch, range.work_dim));
    for (unsigned axis = 0; axis < 3; axis++) {
        unsigned d = thread->header->axis[axis];
        values[ITEM_GLOBAL_OFFSET + d] = thread->item->variant->no_offset
                                             ? LLVMConstNull(thread->id_type)
                                             : LAUNCH_NUMBER(thread, thread->id_type, range.global_offset, d);
        values[ITEM_GLOBAL_SIZE + d] = LAUNCH_NUMBER(thread, thread->id_type, range.global_size, d);
        values[ITEM_GROUP_COUNT + d] = LAUNCH_NUMBER(thread, thread->id_type, range.group_count, d);
        LLVMValueRef group = as_id(thread, index_below(thread, BLOCK_IN_GRID, axis, INT32_MAX));
        LLVMValueRef first = LAUNCH_NUMBER(thread, thread->id_type, first_group, d);
        if (thread->header->further_groups[axis]) {
            group = LLVMBuildNUWAdd(thread->builder, times(thread, group, thread->layout->groups),
                                    as_id(thread, thread->group_in_block), "");
            LLVMValueRef left = LLVMBuildNUWSub(thread->builder, values[ITEM_GROUP_COUNT + d], first, "");
            go_on_if(thread, LLVMBuildICmp(thread->builder, LLVMIntULT, group, left, ""), thread->done);
        }
        values[ITEM_GROUP_ID + d] = add_ids(thread, group, first);
    }
}

/* Where the work-items of the thread with this number start, along an axis of its block. */
static LLVMValueRef first_of_copies(const struct thread *thread, LLVMValueRef number, unsigned axis)
{
    struct copies copies = thread->layout->copies[axis];
    return copies.step == 1 && copies.count > 1 ? times(thread, number, copies.count) : number;
}

/* A block is one row of threads, so that sub-groups lie in warps even in a group that the range cuts short. */
static void place_in_group(struct thread *thread)
{
    LLVMBuilderRef builder = thread->builder;
    const struct layout *layout = thread->layout;
    const struct variant *variant = thread->item->variant;
    LLVMValueRef *values = thread->values, linear_id = thread->index_in_group, rest = linear_id, items = const_i32(1);
    values[ITEM_LANE] = LLVMBuildAnd(builder, linear_id, const_i32(thread->item->sub_group_size - 1), "");
    values[ITEM_PACKET] = LLVMBuildUDiv(builder, linear_id, const_i32(thread->item->sub_group_size), "");
    for (unsigned axis = 0; axis < 3; axis++) {
        unsigned d = layout->dimension[axis];
        LLVMValueRef enqueued = variant->knows_local_size ? const_i32(variant->extent[d])
                                                          : LAUNCH_NUMBER(thread, LLVMInt32Type(), range.local_size, d);
        LLVMValueRef first = LLVMBuildNUWMul(builder, values[ITEM_GROUP_ID + d], as_id(thread, enqueued), "");
        LLVMValueRef size = enqueued, threads = const_i32(layout->threads[axis]);
        if (!variant->knows_local_size) {
            LLVMValueRef left = LLVMBuildSub(builder, values[ITEM_GLOBAL_SIZE + d], first, "");
            threads = size =
                LLVMBuildTrunc(builder, build_minimum(builder, left, as_id(thread, enqueued)), LLVMInt32Type(), "");
        }
        LLVMValueRef id = axis < 2 ? LLVMBuildURem(builder, rest, threads, "") : rest;
        id = first_of_copies(thread, id, axis);
        rest = LLVMBuildUDiv(builder, rest, threads, "");
        items = LLVMBuildMul(builder, items, threads, "");
        values[ITEM_ENQUEUED_SIZE + d] = enqueued;
        values[ITEM_LOCAL_SIZE + d] = size;
        LLVMValueRef flat_id = d ? const_i32(0) : linear_id;
        values[ITEM_LOCAL_ID + d] = thread->item->is_flat ? flat_id : id;
        first = add_ids(thread, first, values[ITEM_GLOBAL_OFFSET + d]);
        values[ITEM_GLOBAL_ID + d] = thread->item->is_flat ? first : add_ids(thread, first, as_id(thread, id));
    }
    if (!variant->knows_local_size)
        go_on_if(thread, LLVMBuildICmp(builder, LLVMIntULT, linear_id, items, ""), thread->done);
}

static void place_in_range(struct thread *thread)
{
    for (unsigned axis = 0; axis < 3; axis++) {
        unsigned d = thread->layout->dimension[axis];
        LLVMValueRef id = as_id(thread, index_below(thread, THREAD_IN_BLOCK, axis, thread->layout->threads[axis]));
        thread->positions[axis] =
            LLVMBuildNUWAdd(thread->builder, times(thread, thread->values[ITEM_GROUP_ID + d], thread->header->tile[d]),
                            first_of_copies(thread, id, axis), "");
    }
}

/* Calls the function for the work-item that lies these many steps along each axis from the thread's first. If the one
 * that lies at `last_steps` is outside the range, goes to `outside` instead. */
static LLVMValueRef call_items(const struct thread *thread, LLVMValueRef function, LLVMValueRef const steps[3],
                               LLVMValueRef const last_steps[3], LLVMBasicBlockRef outside)
{
    LLVMBuilderRef builder = thread->builder;
    unsigned count = thread->item->parameter_count;
    LLVMValueRef *values = NEW(LLVMValueRef, count), is_inside = LLVMConstAllOnes(LLVMInt1Type());
    for (unsigned i = 0; i < count; i++)
        values[i] = thread->values[i];
    for (unsigned axis = 0; axis < 3; axis++) {
        unsigned d = thread->layout->dimension[axis], step = thread->layout->copies[axis].step;
        LLVMValueRef distance = times(thread, steps[axis], step), offset = values[ITEM_GLOBAL_OFFSET + d];
        if (uses_groups(thread->item)) {
            values[ITEM_LOCAL_ID + d] = add_ids(thread, values[ITEM_LOCAL_ID + d], distance);
            values[ITEM_GLOBAL_ID + d] = add_ids(thread, values[ITEM_GLOBAL_ID + d], as_id(thread, distance));
            continue;
        }
        LLVMValueRef last =
            LLVMBuildNUWAdd(builder, thread->positions[axis], as_id(thread, times(thread, last_steps[axis], step)), "");
        is_inside = LLVMBuildAnd(builder, is_inside,
                                 LLVMBuildICmp(builder, LLVMIntULT, last, values[ITEM_GLOBAL_SIZE + d], ""), "");
        values[ITEM_GLOBAL_ID + d] =
            add_ids(thread, add_ids(thread, thread->positions[axis], as_id(thread, distance)), offset);
    }
    go_on_if(thread, is_inside, outside);
    return build_call(builder, function, values, count);
}

static void run_items_in_turn(const struct thread *thread)
{
    LLVMBuilderRef builder = thread->builder;
    struct counted_loop loop = begin_loop(builder, const_i32(0), const_i32(items_per_thread(thread->layout)), 1);
    LLVMValueRef steps[3], rest = loop.counter;
    for (unsigned axis = 0; axis < 3; axis++) {
        LLVMValueRef count = const_i32(thread->layout->copies[axis].count);
        steps[axis] = LLVMBuildURem(builder, rest, count, "");
        rest = LLVMBuildUDiv(builder, rest, count, "");
    }
    LLVMBasicBlockRef next = append_block(builder, "");
    call_items(thread, thread->item->function, steps, steps, next);
    LLVMBuildBr(builder, next);
    LLVMPositionBuilderAtEnd(builder, next);
    forbid_unrolling(end_loop(builder, loop));
}

/* A thread at the range's edge, or whose work-items would part, runs them one after another. */
static void run_items(const struct thread *thread, struct joined_items joined)
{
    LLVMBuilderRef builder = thread->builder;
    LLVMValueRef first[3], last[3];
    for (unsigned axis = 0; axis < 3; axis++) {
        first[axis] = const_i32(0);
        last[axis] = const_i32(thread->layout->copies[axis].count - 1);
    }
    bool needs_turns = joined.function && (joined.may_bail || !uses_groups(thread->item));
    LLVMBasicBlockRef otherwise = needs_turns ? append_block(builder, "turns") : thread->done;
    LLVMValueRef result =
        call_items(thread, joined.function ? joined.function : thread->item->function, first, last, otherwise);
    if (needs_turns) {
        build_likely_branch(builder, LLVMBuildIsNull(builder, result, ""), thread->done, otherwise);
        LLVMPositionBuilderAtEnd(builder, otherwise);
        run_items_in_turn(thread);
    }
    LLVMBuildBr(builder, thread->done);
}

static void describe_launch(const struct item *item, const struct layout *layout, struct gpu_kernel *header)
{
    const unsigned *threads = layout->threads;
    for (unsigned axis = 0; axis < 3; axis++) {
        header->axis[axis] = layout->dimension[axis];
        if (uses_groups(item)) {
            header->block[axis] = axis ? item->variant->knows_local_size : threads_per_group(layout) * layout->groups;
            if (layout->dimension[axis] + 1 == item->variant->crowded_dimension)
                header->further_groups[axis] = layout->groups - 1;
        } else {
            header->block[axis] = threads[axis];
            header->tile[layout->dimension[axis]] = threads[axis] * layout->copies[axis].count;
        }
    }
}

static LLVMValueRef declare_entry(const struct item *item, unsigned texture_count)
{
    LLVMTypeRef pointers[] = {pointer_type(SPACE_PRIVATE), pointer_type(SPACE_PRIVATE)};
    uint64_t sizes[] = {sizeof(struct gpu_launch) + texture_count * sizeof(uint64_t),
                        item->kernel->metadata.argument_block_size};
    unsigned count = sizes[1] ? 2 : 1;
    LLVMValueRef entry = LLVMAddFunction(item->kernel->module, "clarion.thread",
                                         LLVMFunctionType(LLVMVoidType(), pointers, count, false));
    for (unsigned i = 0; i < count; i++) {
        unsigned kind = attribute_kind("byval");
        LLVMTypeRef bytes = LLVMArrayType2(LLVMInt8Type(), sizes[i]);
        LLVMAddAttributeAtIndex(entry, i + 1, LLVMCreateTypeAttribute(LLVMGetGlobalContext(), kind, bytes));
        add_attribute(entry, i + 1, "align", PARAMETER_ALIGNMENT);
    }
    add_attribute(entry, WHOLE_FUNCTION, "convergent", 0);
    return entry;
}

LLVMValueRef build_thread(const struct item *item, const struct layout *layout, struct joined_items joined,
                          index_reader *read_index, struct gpu_kernel *header)
{
    struct thread thread = {.item = item,
                            .layout = layout,
                            .header = header,
                            .read_index = read_index,
                            .builder = LLVMCreateBuilder(),
                            .function = declare_entry(item, header->texture_count),
                            .id_type = item->parameter_types[ITEM_GLOBAL_ID],
                            .values = NEW(LLVMValueRef, item->parameter_count)};
    for (unsigned i = 0; i < item->parameter_count; i++)
        thread.values[i] = LLVMConstNull(item->parameter_types[i]);
    describe_launch(item, layout, header);
    LLVMPositionBuilderAtEnd(thread.builder, LLVMAppendBasicBlock(thread.function, ""));
    thread.done = append_block(thread.builder, "done");
    provide_buffers(&thread);
    if (uses_groups(item))
        divide_block(&thread);
    provide_arguments(item, thread.builder, thread.values,
                      (struct share){thread.group_in_block, layout->groups, threads_per_group(layout)}, header);
    provide_range(&thread);
    (uses_groups(item) ? place_in_group : place_in_range)(&thread);
    run_items(&thread, joined);
    LLVMPositionBuilderAtEnd(thread.builder, thread.done);
    LLVMBuildRetVoid(thread.builder);
    LLVMDisposeBuilder(thread.builder);
    prepare_for_inlining(item->function);
    return thread.function;
}

bool is_thread_barrier(LLVMValueRef instruction)
{
    return is_barrier(instruction) || calls(instruction, "llvm.nvvm.bar");
}
