#include "compiler/cpu/sweep.h"

/* LLVM takes time quadratic in the accesses to saved values, and unrolling each of many regions multiplies those. */
enum { MAX_UNROLLED_REGIONS = 32 };

/* The group's shape, and a place in it, in the order of the loops. */
enum axis { ALONG_LANES, ALONG_ROWS, ALONG_PLANES };

static unsigned dimension_of(const struct group *group, enum axis axis)
{
    const struct plan *plan = group->plan;
    const unsigned dimensions[] = {plan->lane_dimension, plan->row_dimension,
                                   3 - plan->lane_dimension - plan->row_dimension};
    return dimensions[axis];
}

static LLVMValueRef length_along(struct group *group, const LLVMValueRef size[3], enum axis axis)
{
    if (!group->item->is_flat)
        return size[dimension_of(group, axis)];
    return axis == ALONG_LANES
               ? LLVMBuildMul(group->builder, LLVMBuildMul(group->builder, size[0], size[1], ""), size[2], "")
               : const_i64(1);
}

static LLVMValueRef end_along(struct group *group, enum axis axis)
{
    return axis == ALONG_LANES && group->end_of_piece ? group->end_of_piece : length_along(group, group->size, axis);
}

static LLVMValueRef packets_per_row(struct group *group, const LLVMValueRef size[3])
{
    LLVMValueRef padded =
        LLVMBuildAdd(group->builder, length_along(group, size, ALONG_LANES), const_i64(group->plan->width - 1), "");
    return LLVMBuildUDiv(group->builder, padded, const_i64(group->plan->width), "");
}

LLVMValueRef count_packets(struct group *group, const LLVMValueRef size[3])
{
    LLVMValueRef rows = LLVMBuildMul(group->builder, length_along(group, size, ALONG_ROWS),
                                     length_along(group, size, ALONG_PLANES), "");
    return LLVMBuildMul(group->builder, rows, packets_per_row(group, size), "");
}

void set_parameter(struct group *group, unsigned parameter, LLVMValueRef value)
{
    LLVMValueRef narrow = LLVMBuildTrunc(group->builder, value, group->item->parameter_types[parameter], "");
    if (narrow != value && LLVMIsAInstruction(narrow)) { /* which lets the packets' extensions fold away */
        LLVMSetNSW(narrow, true);
        LLVMSetNUW(narrow, true);
    }
    group->arguments[parameter] = narrow;
}

static LLVMValueRef call_packet(struct group *group, struct packet_code code, const LLVMValueRef place[3])
{
    LLVMBuilderRef builder = group->builder;
    for (enum axis axis = ALONG_LANES; axis <= ALONG_PLANES; axis++) {
        unsigned dimension = dimension_of(group, axis);
        LLVMValueRef origin = group->origin[dimension];
        set_parameter(group, ITEM_LOCAL_ID + dimension, place[axis]);
        set_parameter(group, ITEM_GLOBAL_ID + dimension,
                      group->item->is_flat ? origin : LLVMBuildNUWAdd(builder, origin, place[axis], ""));
    }
    LLVMValueRef left = LLVMBuildNUWSub(builder, end_along(group, ALONG_LANES), place[ALONG_LANES], "");
    set_parameter(group, ITEM_LANE_COUNT, build_minimum(builder, left, const_i64(code.width)));
    LLVMValueRef row = LLVMBuildNUWMul(builder, place[ALONG_PLANES], length_along(group, group->size, ALONG_ROWS), "");
    LLVMValueRef packet = LLVMBuildNUWMul(builder, LLVMBuildNUWAdd(builder, row, place[ALONG_ROWS], ""),
                                          packets_per_row(group, group->size), "");
    LLVMValueRef in_row = (group->end_of_piece ? LLVMBuildUDiv : LLVMBuildExactUDiv)(builder, place[ALONG_LANES],
                                                                                     const_i64(code.width), "");
    set_parameter(group, ITEM_PACKET, LLVMBuildNUWAdd(builder, packet, in_row, ""));
    prepare_for_inlining(code.function);
    return build_call(builder, code.function, group->arguments, LLVMCountParams(code.function));
}

/* LLVM's passes visit a loop's body once for each loop around it, so there is none where one turn is sure to do. */
static struct counted_loop begin_steps(LLVMBuilderRef builder, LLVMValueRef start, LLVMValueRef end, uint64_t step,
                                       bool has_one_turn)
{
    return has_one_turn ? (struct counted_loop){.counter = start} : begin_loop(builder, start, end, step);
}

/* To be told that it cannot unroll a loop saves LLVM from weighing its body. */
static void end_steps(LLVMBuilderRef builder, struct counted_loop loop, bool may_unroll)
{
    if (!loop.header)
        return;
    LLVMValueRef back_branch = end_loop(builder, loop);
    if (!may_unroll || !LLVMIsAConstantInt(loop.end))
        forbid_unrolling(back_branch);
}

static void run_with_edges(struct group *group, const struct sweep *sweep, const LLVMValueRef place[3])
{
    LLVMBuilderRef builder = group->builder;
    LLVMBasicBlockRef whole = append_block(builder, "whole"), edge = append_block(builder, "edge"),
                      done = append_block(builder, "");
    const unsigned block[] = {sweep->main.width, sweep->main.rows};
    LLVMValueRef ends[2], fits = LLVMConstAllOnes(LLVMInt1Type());
    for (enum axis axis = ALONG_LANES; axis <= ALONG_ROWS; axis++) {
        ends[axis] = LLVMBuildNUWAdd(builder, place[axis], const_i64(block[axis]), "");
        if (block[axis] > 1)
            fits = LLVMBuildAnd(builder, LLVMBuildICmp(builder, LLVMIntULE, ends[axis], end_along(group, axis), ""),
                                fits, "");
    }
    build_likely_branch(builder, fits, whole, edge);
    LLVMPositionBuilderAtEnd(builder, whole);
    build_likely_branch(builder, LLVMBuildIsNull(builder, call_packet(group, sweep->main, place), ""), done, edge);

    LLVMPositionBuilderAtEnd(builder, edge);
    for (enum axis axis = ALONG_LANES; axis <= ALONG_ROWS; axis++)
        if (block[axis] > 1)
            ends[axis] = build_minimum(builder, ends[axis], end_along(group, axis));
    struct counted_loop rows = begin_steps(builder, place[ALONG_ROWS], ends[ALONG_ROWS], 1, sweep->main.rows == 1);
    struct counted_loop lanes = begin_steps(builder, place[ALONG_LANES], ends[ALONG_LANES], sweep->edge.width,
                                            sweep->main.width <= sweep->edge.width);
    call_packet(group, sweep->edge, (LLVMValueRef[]){lanes.counter, rows.counter, place[ALONG_PLANES]});
    end_steps(builder, lanes, false);
    end_steps(builder, rows, false);
    LLVMBuildBr(builder, done);
    LLVMPositionBuilderAtEnd(builder, done);
}

/* Runs full packets of those that were set aside and, after the last packet of all, the rest. */
static void resume_stragglers(struct group *group, const struct sweep *sweep, const LLVMValueRef place[3])
{
    LLVMBuilderRef builder = group->builder;
    const unsigned steps[] = {sweep->main.width, sweep->main.rows, 1};
    LLVMValueRef is_last = group->is_last, width = const_i32(sweep->resume.width);
    for (enum axis axis = ALONG_LANES; axis <= ALONG_PLANES; axis++) {
        LLVMValueRef next = LLVMBuildNUWAdd(builder, place[axis], const_i64(steps[axis]), "");
        is_last = LLVMBuildAnd(
            builder, is_last, LLVMBuildICmp(builder, LLVMIntUGE, next, length_along(group, group->size, axis), ""), "");
    }
    LLVMValueRef enough = LLVMBuildSelect(builder, is_last, const_i32(1), width, "");
    LLVMBasicBlockRef look = append_block(builder, ""), resume = append_block(builder, "resume"),
                      done = append_block(builder, "");
    LLVMBuildBr(builder, look);
    LLVMPositionBuilderAtEnd(builder, look);
    LLVMValueRef stack = group->arguments[ITEM_SAVED_VALUES],
                 height = LLVMBuildLoad2(builder, LLVMInt32Type(), stack, "");
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntUGE, height, enough, ""), resume, done);

    LLVMPositionBuilderAtEnd(builder, resume);
    group->arguments[ITEM_LANE_COUNT] = build_minimum(builder, height, width);
    group->arguments[ITEM_PACKET] = LLVMBuildSub(builder, height, group->arguments[ITEM_LANE_COUNT], "");
    LLVMBuildStore(builder, group->arguments[ITEM_PACKET], stack);
    for (unsigned i = ITEM_LOCAL_ID; i < ITEM_LANE; i++) /* Each straggler has brought its own ids. */
        group->arguments[i] = LLVMGetPoison(group->item->parameter_types[i]);
    prepare_for_inlining(sweep->resume.function);
    build_call(builder, sweep->resume.function, group->arguments, group->item->parameter_count);
    LLVMBuildBr(builder, look);
    LLVMPositionBuilderAtEnd(builder, done);
}

/* Otherwise LLVM carries a whole tile from packet to packet in registers, which is to say in spills. */
static void forget_local_memory(struct group *group)
{
    for (unsigned i = ITEM_FIRST_ARGUMENT; i < group->item->parameter_count; i++)
        if (group->item->parameter_types[i] == pointer_type(SPACE_LOCAL))
            build_opaque_use(group->builder, group->arguments[i]);
}

/* The variable holds a region less one, so that a finished packet counts as the highest. Returns the lowest so far. */
static LLVMValueRef keep_lowest(LLVMBuilderRef builder, LLVMValueRef lowest, LLVMValueRef region)
{
    region = build_minimum(builder, LLVMBuildSub(builder, region, const_i32(1), ""),
                           LLVMBuildLoad2(builder, LLVMInt32Type(), lowest, ""));
    LLVMBuildStore(builder, region, lowest);
    return LLVMBuildAdd(builder, region, const_i32(1), "");
}

/* Runs the packets up to the end of a hidden row. Returns the place after them. */
static LLVMValueRef run_piece(struct group *group, const struct sweep *sweep, const LLVMValueRef start[3])
{
    LLVMBuilderRef builder = group->builder;
    LLVMValueRef rest = call_packet(group, (struct packet_code){sweep->rest_of_row, 1, 1}, start);
    LLVMValueRef end =
        LLVMBuildNUWAdd(builder, start[ALONG_LANES], LLVMBuildZExt(builder, rest, LLVMInt64Type(), ""), "");
    end = group->end_of_piece = build_minimum(builder, end, end_along(group, ALONG_LANES));
    struct counted_loop packets = begin_loop(builder, start[ALONG_LANES], end, sweep->main.width);
    const LLVMValueRef place[] = {packets.counter, start[ALONG_ROWS], start[ALONG_PLANES]};
    run_with_edges(group, sweep, place);
    if (sweep->resume.function)
        resume_stragglers(group, sweep, place);
    end_steps(builder, packets, false);
    group->end_of_piece = NULL;
    return end;
}

static void run_in_pieces(struct group *group, const struct sweep *sweep, const LLVMValueRef row[3])
{
    LLVMBuilderRef builder = group->builder;
    LLVMBasicBlockRef before = LLVMGetInsertBlock(builder), piece = append_block(builder, "piece");
    LLVMBuildBr(builder, piece);
    LLVMPositionBuilderAtEnd(builder, piece);
    LLVMValueRef start = LLVMBuildPhi(builder, LLVMInt64Type(), "");
    LLVMValueRef end = run_piece(group, sweep, (LLVMValueRef[]){start, row[ALONG_ROWS], row[ALONG_PLANES]});
    LLVMAddIncoming(start, (LLVMValueRef[]){const_i64(0), end},
                    (LLVMBasicBlockRef[]){before, LLVMGetInsertBlock(builder)}, 2);
    LLVMBasicBlockRef after = append_block(builder, "");
    LLVMValueRef goes_on = LLVMBuildICmp(builder, LLVMIntULT, end, end_along(group, ALONG_LANES), "");
    forbid_unrolling(LLVMBuildCondBr(builder, goes_on, piece, after));
    LLVMPositionBuilderAtEnd(builder, after);
}

/* Returns the region to run next. */
static LLVMValueRef run_sweep(struct group *group, const struct sweep *sweep, LLVMValueRef lowest)
{
    LLVMBuilderRef builder = group->builder;
    if (lowest)
        LLVMBuildStore(builder, const_i32(UINT32_MAX), lowest);
    const unsigned steps[] = {sweep->main.width, sweep->main.rows, 1};
    struct counted_loop loops[3];
    LLVMValueRef place[3], next = const_i32(PACKET_FINISHED);
    for (unsigned axis = 3; axis-- > 0;) {
        LLVMValueRef length = length_along(group, group->size, axis);
        bool is_short = LLVMIsAConstantInt(length) && LLVMConstIntGetZExtValue(length) <= steps[axis];
        loops[axis] = begin_steps(builder, const_i64(0), length, steps[axis],
                                  is_short || (axis == ALONG_LANES && sweep->rest_of_row));
        place[axis] = loops[axis].counter;
    }
    if (group->item->has_barriers && sweep->main.width > 1)
        forget_local_memory(group);
    if (sweep->rest_of_row)
        run_in_pieces(group, sweep, place);
    else if (sweep->edge.function)
        run_with_edges(group, sweep, place);
    else
        next = call_packet(group, sweep->main, place);
    if (sweep->resume.function && !sweep->rest_of_row)
        resume_stragglers(group, sweep, place);
    if (lowest)
        next = keep_lowest(builder, lowest, next);
    for (unsigned axis = 0; axis < 3; axis++)
        end_steps(builder, loops[axis], group->code->sweeps.count <= MAX_UNROLLED_REGIONS);
    return next;
}

/* The regions that a region's function can return, so that LLVM sees the kernel's own loops in the dispatch. */
static void add_cases(LLVMValueRef dispatch, LLVMValueRef result, const LLVMBasicBlockRef *starts, struct map *seen)
{
    if (!set_add(seen, result))
        return;
    if (LLVMIsAConstantInt(result) && !LLVMIsNull(result))
        LLVMAddCase(dispatch, result, starts[LLVMConstIntGetZExtValue(result)]);
    for (unsigned i = 0; (LLVMIsAPHINode(result) || LLVMIsASelectInst(result)) && i < operand_count(result); i++)
        if (LLVMTypeOf(LLVMGetOperand(result, i)) == LLVMTypeOf(result))
            add_cases(dispatch, LLVMGetOperand(result, i), starts, seen);
}

/* Runs a region for the work-items from `first` up to `end`, by linear id. Returns the lowest that they wait for. */
static LLVMValueRef run_lanes(struct group *group, LLVMValueRef region, LLVMValueRef first, LLVMValueRef end)
{
    LLVMBuilderRef builder = group->builder;
    LLVMValueRef lowest = build_variable(builder, LLVMInt32Type()), place[3];
    LLVMBuildStore(builder, const_i32(UINT32_MAX), lowest);
    struct counted_loop lanes = begin_loop(builder, first, end, 1);
    LLVMValueRef rest = lanes.counter;
    for (enum axis axis = ALONG_LANES; axis <= ALONG_PLANES; axis++) {
        place[axis] = LLVMBuildURem(builder, rest, length_along(group, group->size, axis), "");
        rest = LLVMBuildUDiv(builder, rest, length_along(group, group->size, axis), "");
    }
    LLVMBasicBlockRef ran = append_block(builder, "");
    LLVMValueRef dispatch = LLVMBuildSwitch(builder, region, ran, 0);
    for (unsigned i = 0; i < group->code->sweeps.count; i++) {
        LLVMBasicBlockRef start = LLVMInsertBasicBlock(ran, "region");
        LLVMAddCase(dispatch, const_i32(i), start);
        LLVMPositionBuilderAtEnd(builder, start);
        keep_lowest(builder, lowest, call_packet(group, group->code->sweeps.items[i].main, place));
        LLVMBuildBr(builder, ran);
    }
    LLVMPositionBuilderAtEnd(builder, ran);
    forbid_unrolling(end_loop(builder, lanes));
    return keep_lowest(builder, lowest, const_i32(PACKET_FINISHED));
}

struct region_loop {
    LLVMBasicBlockRef header;
    LLVMValueRef region;
};

static struct region_loop begin_region_loop(LLVMBuilderRef builder, LLVMValueRef first_region)
{
    LLVMBasicBlockRef before = LLVMGetInsertBlock(builder), header = append_block(builder, "");
    LLVMBuildBr(builder, header);
    LLVMPositionBuilderAtEnd(builder, header);
    LLVMValueRef region = LLVMBuildPhi(builder, LLVMInt32Type(), "");
    LLVMAddIncoming(region, &first_region, &before, 1);
    return (struct region_loop){header, region};
}

/* Goes round again if the next region is from 1 to `last`. */
static void end_region_loop(LLVMBuilderRef builder, struct region_loop loop, LLVMValueRef next, unsigned last)
{
    LLVMBasicBlockRef latch = LLVMGetInsertBlock(builder), after = append_block(builder, "");
    LLVMAddIncoming(loop.region, &next, &latch, 1);
    LLVMValueRef goes_on =
        LLVMBuildICmp(builder, LLVMIntULT, LLVMBuildSub(builder, next, const_i32(1), ""), const_i32(last), "");
    LLVMBuildCondBr(builder, goes_on, loop.header, after);
    LLVMPositionBuilderAtEnd(builder, after);
}

/* Lanes that have paused all go on, in whichever loop they wait, for one may be waiting for another. When that has
 * happened twice, the sub-group's turn is over: the first time it may have had no lane there. */
static LLVMValueRef choose_after_pauses(struct group *group, LLVMValueRef region, LLVMValueRef lowest,
                                        LLVMValueRef rounds)
{
    LLVMBuilderRef builder = group->builder;
    const struct regions *regions = &group->code->regions;
    LLVMValueRef next = lowest;
    for (unsigned i = 0; i < regions->pauses.count; i++) {
        LLVMValueRef is_here = LLVMBuildICmp(builder, LLVMIntEQ, region, const_i32(regions->pauses.items[i]), "");
        if (i + 1 < regions->pauses.count) {
            next = LLVMBuildSelect(builder, is_here, const_i32(regions->pauses.items[i + 1]), next, "");
            continue;
        }
        LLVMValueRef count = LLVMBuildAdd(builder, LLVMBuildLoad2(builder, LLVMInt32Type(), rounds, ""),
                                          LLVMBuildZExt(builder, is_here, LLVMInt32Type(), ""), "");
        LLVMBuildStore(builder, count, rounds);
        next = LLVMBuildSelect(builder, LLVMBuildICmp(builder, LLVMIntEQ, count, const_i32(2), ""), const_i32(0), next,
                               "");
    }
    return next;
}

/* Each sub-group runs on to the group's next barrier before the next one starts, just as a packet would, unless it has
 * to wait. */
static void run_sub_groups_in_turn(struct group *group)
{
    LLVMBuilderRef builder = group->builder;
    const struct group_code *code = group->code;
    LLVMValueRef items = count_packets(group, group->size), lowest = build_variable(builder, LLVMInt32Type());
    struct region_loop of_group = begin_region_loop(builder, const_i32(0));
    LLVMBuildStore(builder, const_i32(UINT32_MAX), lowest);
    struct counted_loop sub_groups = begin_loop(builder, const_i64(0), items, code->sub_group_size);
    LLVMValueRef end =
        build_minimum(builder, LLVMBuildAdd(builder, sub_groups.counter, const_i64(code->sub_group_size), ""), items);
    LLVMValueRef rounds = build_variable(builder, LLVMInt32Type());
    LLVMBuildStore(builder, const_i32(0), rounds);
    struct region_loop of_sub_group = begin_region_loop(builder, of_group.region);
    LLVMValueRef next = run_lanes(group, of_sub_group.region, sub_groups.counter, end);
    end_region_loop(builder, of_sub_group, choose_after_pauses(group, of_sub_group.region, next, rounds),
                    code->regions.lane_regions);
    next = keep_lowest(builder, lowest, next);
    forbid_unrolling(end_loop(builder, sub_groups));
    end_region_loop(builder, of_group, next, code->sweeps.count - 1);
}

void run_group(struct group *group)
{
    LLVMBuilderRef builder = group->builder;
    const struct group_code *code = group->code;
    if (code->regions.lane_regions) {
        run_sub_groups_in_turn(group);
        return;
    }
    if (code->sweeps.count == 1) {
        run_sweep(group, code->sweeps.items, NULL);
        return;
    }
    LLVMValueRef lowest = code->regions.packets_may_disagree ? build_variable(builder, LLVMInt32Type()) : NULL;
    LLVMBasicBlockRef *starts = NEW(LLVMBasicBlockRef, code->sweeps.count),
                      finished = append_block(builder, "finished");
    for (unsigned i = 0; i < code->sweeps.count; i++)
        starts[i] = append_block(builder, "region");
    LLVMBuildBr(builder, starts[0]);
    for (unsigned i = 0; i < code->sweeps.count; i++) {
        LLVMPositionBuilderAtEnd(builder, starts[i]);
        LLVMValueRef next = run_sweep(group, &code->sweeps.items[i], lowest);
        LLVMBuildMemCpy(builder, group->arguments[ITEM_SHARED_BEFORE], 1, group->arguments[ITEM_SHARED_AFTER], 1,
                        const_i64(code->regions.shared_bytes));
        LLVMValueRef dispatch = LLVMBuildSwitch(builder, next, finished, 0);
        struct map seen = {0};
        bool may_go_anywhere = lowest || group->item->variant->debug; /* whose regions are mere calls */
        for (unsigned region = 1; may_go_anywhere && region < code->sweeps.count; region++)
            add_cases(dispatch, const_i32(region), starts, &seen);
        FOR_EACH_BLOCK (block, code->sweeps.items[i].main.function)
            if (LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(block)))
                add_cases(dispatch, LLVMGetOperand(LLVMGetBasicBlockTerminator(block), 0), starts, &seen);
    }
    LLVMPositionBuilderAtEnd(builder, finished);
}
