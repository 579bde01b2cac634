#include "compiler/vectorize/window.h"

#include "compiler/analysis/access.h"
#include "compiler/support/notes.h"
#include "compiler/vectorize/tables.h"
#include "compiler/vectorize/widener.h"
#include "util/numbers.h"

/* Registers of fewer lanes have no permute by a variable. */
enum { FEWEST_LANES = 8, SMALLEST_PAGE_BYTES = 4096, MAX_STEPS = 200, LARGEST_FACTOR = 4 };

struct search {
    const struct divergence *divergence;
    unsigned steps;
    bool is_scaled, is_scaled_in_loop;
};

static bool is_small_factor(LLVMValueRef value, bool is_shift)
{
    return LLVMIsAConstantInt(value) && LLVMConstIntGetZExtValue(value) <= (is_shift ? 2 : LARGEST_FACTOR);
}

/* What follows the scaling must keep neighbours near, as a product with a row's length would not. */
static bool follows_position(struct search *search, LLVMValueRef value, bool precedes_scaling)
{
    struct shape shape = shape_of(search->divergence, value);
    if (shape.kind == SHAPE_LINEAR)
        return precedes_scaling || (!shape.stride_is_dynamic && shape.stride >= 0 && shape.stride <= LARGEST_FACTOR);
    if (++search->steps > MAX_STEPS)
        return false;
    unsigned first = 0, end = LLVMIsACallInst(value) ? LLVMGetNumArgOperands(value) : operand_count(value);
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    switch (opcode) {
    case LLVMSDiv:
    case LLVMUDiv:
    case LLVMAShr:
    case LLVMLShr:
    case LLVMFPToSI:
    case LLVMFPToUI: search->is_scaled = precedes_scaling = true; break;
    case LLVMCall:
        if (!has_vector_form(value))
            return false;
        if (LLVMTypeOf(LLVMGetOperand(value, 0)) == LLVMFloatType())
            search->is_scaled = precedes_scaling = true;
        break;
    case LLVMMul:
    case LLVMShl:
        if (!precedes_scaling && !is_small_factor(LLVMGetOperand(value, 1), opcode == LLVMShl))
            return false;
        break;
    case LLVMSelect: first = 1; break;
    case LLVMGetElementPtr: {
        struct offset offset = offset_of(value);
        FOR_EACH (term, offset.terms)
            if (term->scale > sizeof(float) && !is_uniform(shape_of(search->divergence, term->index)))
                return false;
        break;
    }
    case LLVMXor:
    case LLVMAnd: return false;
    default:
        if (!LLVMIsABinaryOperator(value) && !LLVMIsACastInst(value) && !LLVMIsAFreezeInst(value) && opcode != LLVMFNeg)
            return false;
    }
    search->is_scaled_in_loop |= precedes_scaling && block_holding(search->divergence->cfg, value)->loop;
    for (unsigned i = first; i < end; i++)
        if (!follows_position(search, LLVMGetOperand(value, i), precedes_scaling))
            return false;
    return true;
}

bool resamples_row(const struct divergence *divergence, LLVMValueRef access)
{
    struct search search = {.divergence = divergence};
    return divergence->options.width >= FEWEST_LANES && can_pick(access) &&
           space_reached_by(address_of(access)) == SPACE_GLOBAL &&
           follows_position(&search, address_of(access), false) && search.is_scaled;
}

/* Whether a read from there stays on a page that some lane reads anyway. */
static LLVMValueRef fits_page(struct widener *w, LLVMValueRef start, uint64_t bytes)
{
    LLVMValueRef within = LLVMBuildAnd(w->builder, LLVMBuildPtrToInt(w->builder, start, LLVMInt32Type(), ""),
                                       const_i32(SMALLEST_PAGE_BYTES - 1), "");
    return LLVMBuildICmp(w->builder, LLVMIntULE, within, const_i32(SMALLEST_PAGE_BYTES - bytes), "");
}

static LLVMValueRef lane_of_each_register(struct widener *w, LLVMValueRef vector, unsigned chosen)
{
    int *sources = NEW(int, w->options.width);
    for (unsigned lane = 0; lane < w->options.width; lane++)
        sources[lane] = (int)(lane - lane % w->options.register_lanes + chosen);
    return shuffle(w, vector, NULL, sources, w->options.width);
}

/* A factor that changes from turn to turn, as a projection's does, is as often negative. Any other seldom is. */
static LLVMValueRef find_starts(struct widener *w, LLVMValueRef load, const struct addresses *addresses)
{
    struct search search = {.divergence = w->divergence};
    LLVMValueRef ends[2] = {lane_of_each_register(w, addresses->index, 0)};
    if (!follows_position(&search, address_of(load), false) || !search.is_scaled_in_loop)
        return ends[0];
    add_note("windows may be read backwards");
    ends[1] = lane_of_each_register(w, addresses->index, w->options.register_lanes - 1);
    return build_intrinsic(w->builder, addresses->index_is_unsigned ? "llvm.umin" : "llvm.smin",
                           (LLVMTypeRef[]){LLVMTypeOf(ends[0])}, 1, ends, 2);
}

bool open_window(struct widener *w, LLVMValueRef load, struct window *window)
{
    LLVMBuilderRef builder = w->builder;
    unsigned lanes = w->options.register_lanes, width = w->options.width;
    if (!w->options.largest_table || width < lanes)
        return false;
    struct addresses addresses = split_address(w, address_of(load));
    if (!addresses.base || !addresses.index)
        return false;
    LLVMTypeRef type = short_object_of(w, address_of(load)) ? LLVMInt32Type() : LLVMInt64Type();
    if (w->mask)
        addresses.index = LLVMBuildFreeze(builder, addresses.index, "");
    LLVMValueRef lower = find_starts(w, load, &addresses);
    LLVMValueRef indices =
        LLVMBuildIntCast2(builder, addresses.index, wide_type(w, type), !addresses.index_is_unsigned, "");
    LLVMValueRef starts = LLVMBuildIntCast2(builder, lower, wide_type(w, type), !addresses.index_is_unsigned, "");
    window->offsets = LLVMBuildMul(builder, LLVMBuildSub(builder, indices, starts, ""),
                                   splat(w, LLVMConstInt(type, addresses.scale, false)), "");
    window->bytes = lanes * sizeof(float) * (accessed_bytes(load) == sizeof(float) ? 2 : 1);
    LLVMValueRef excess =
        LLVMBuildAnd(builder, window->offsets,
                     splat(w, LLVMConstNot(LLVMConstInt(type, window->bytes - accessed_bytes(load), false))), "");
    window->offsets = LLVMBuildTrunc(builder, window->offsets, wide_type(w, LLVMInt32Type()), "");
    LLVMValueRef is_outside = LLVMBuildIsNotNull(builder, excess, "");
    if (w->mask)
        is_outside = LLVMBuildOr(builder, is_outside, LLVMBuildNot(builder, w->mask, ""), "");
    window->holds = LLVMBuildNot(builder, any_lane(w, is_outside), "");
    for (unsigned i = 0; i * lanes < width; i++) {
        window->starts[i] = address_at_index(w, &addresses, scalar_part(w, lower, i * lanes));
        window->holds = LLVMBuildAnd(builder, window->holds, fits_page(w, window->starts[i], window->bytes), "");
    }
    add_note("lanes that resample a row pick from a window");
    return true;
}
