/* Phis are kept in variables, which each edge updates and sroa later promotes. So the edges of the new function need
 * not resemble the old ones, and no SSA form has to be repaired. */
#include "compiler/vectorize/widener.h"

#include "compiler/analysis/foresight.h"

LLVMValueRef load_variable(struct widener *w, LLVMValueRef variable)
{
    return variable ? LLVMBuildLoad2(w->builder, LLVMGetAllocatedType(variable), variable, "") : NULL;
}

void clear_variable(struct widener *w, LLVMValueRef variable, LLVMValueRef (*value_of_type)(LLVMTypeRef))
{
    LLVMBuildStore(w->builder, value_of_type(LLVMGetAllocatedType(variable)), variable);
}

void blend_into(struct widener *w, LLVMValueRef variable, LLVMValueRef mask, LLVMValueRef value)
{
    LLVMBuildStore(w->builder, mask ? blend(w, mask, value, load_variable(w, variable)) : value, variable);
}

void make_phi_variables(struct widener *w, LLVMValueRef phi)
{
    struct shape its = shape(w, phi);
    LLVMTypeRef type = LLVMTypeOf(phi);
    struct forms *variables = NEW(struct forms, 1);
    if (its.kind == SHAPE_LINEAR) {
        bool keeps_type = is_uniform(its) || LLVMGetTypeKind(type) == LLVMPointerTypeKind;
        variables->scalar = build_variable(w->builder, keeps_type ? type : LLVMInt64Type());
    }
    if (its.stride_is_dynamic)
        variables->step = build_variable(w->builder, LLVMInt64Type());
    if (its.certainty != CERTAIN)
        variables->holds = build_variable(w->builder, LLVMInt1Type());
    if (is_packed(w, phi))
        variables->packed = build_variable(w->builder, packed_type(w, type));
    else if (its.kind == SHAPE_VARYING || its.certainty != CERTAIN)
        variables->vector = build_variable(w->builder, wide_type(w, type));
    map_put(&w->phi_variables, phi, variables);
}

static void assign_phi(struct widener *w, LLVMValueRef phi, LLVMValueRef value, LLVMValueRef mask)
{
    const struct forms *variables = map_get(&w->phi_variables, phi);
    if (is_uniform(shape(w, phi))) {
        LLVMBuildStore(w->builder, scalar_of(w, value), variables->scalar);
        return;
    }
    if (variables->scalar) {
        struct forms forms = linear_forms(w, value);
        LLVMBuildStore(w->builder, forms.scalar, variables->scalar);
        if (variables->step)
            LLVMBuildStore(w->builder, forms.step, variables->step);
        if (variables->holds)
            LLVMBuildStore(w->builder, forms.holds, variables->holds);
    }
    if (variables->vector)
        blend_into(w, variables->vector, mask, vector_of(w, value));
    if (variables->packed)
        blend_into(w, variables->packed, mask ? for_each_component(w, mask, LLVMTypeOf(phi)) : NULL,
                   packed_of(w, value));
}

struct forms load_phi(struct widener *w, LLVMValueRef phi)
{
    const struct forms *variables = map_get(&w->phi_variables, phi);
    struct forms forms = {0};
    forms.scalar = load_variable(w, variables->scalar);
    forms.step = load_variable(w, variables->step);
    forms.holds = load_variable(w, variables->holds);
    forms.vector = load_variable(w, variables->vector);
    forms.packed = load_variable(w, variables->packed);
    return forms;
}

/* For a block that only a loop's last turn leads to: the header's phi that would have taken the same value. */
static LLVMValueRef carrier_of(const struct widener *w, const struct block *exit, LLVMValueRef phi)
{
    const struct block *latch = exit->predecessors.items[0];
    if (exit->predecessors.count != 1 || !latch->loop || exit->loop != latch->loop->parent ||
        latch != latch_of(latch->loop) || flow_of(w->divergence, latch)->branch != BRANCH_DIVERGENT)
        return NULL;
    FOR_EACH_PHI (carrier, latch->loop->header->ref)
        if (incoming_from(carrier, latch->ref) == LLVMGetIncomingValue(phi, 0))
            return carrier;
    return NULL;
}

static bool is_counter(const struct widener *w, LLVMValueRef carrier)
{
    const struct cfg *cfg = w->divergence->cfg;
    LLVMValueRef advance = advance_of(cfg, block_holding(cfg, carrier)->loop, carrier);
    return advance && LLVMTypeOf(carrier) == LLVMInt32Type() && shape(w, carrier).kind == SHAPE_LINEAR &&
           LLVMGetOperand(advance, 1) == const_i32(1);
}

/* Such a phi keeps the results of the lanes that have left, which spares a second register for them. */
static bool holds_results(const struct widener *w, LLVMValueRef carrier, LLVMValueRef result)
{
    return shape(w, carrier).kind == SHAPE_VARYING && is_packed(w, carrier) == is_packed(w, result);
}

void clear_phis(struct widener *w, const struct block *block)
{
    FOR_EACH_PHI (phi, block->ref) {
        const struct forms *variables = map_get(&w->phi_variables, phi);
        clear_variable(w, variables->packed ? variables->packed : variables->vector, LLVMGetPoison);
    }
}

static void start_counts(struct widener *w, const struct block *preheader, const struct loop *loop)
{
    FOR_EACH (exit, latch_of(loop)->successors) {
        if (*exit == loop->header)
            continue;
        FOR_EACH_PHI (phi, (*exit)->ref) {
            LLVMValueRef carrier = carrier_of(w, *exit, phi);
            if (carrier && is_counter(w, carrier))
                assign_phi(w, phi, incoming_from(carrier, preheader->ref), NULL);
        }
    }
}

static bool is_holding(const struct widener *w, const struct block *latch, LLVMValueRef carrier)
{
    FOR_EACH (exit, latch->successors)
        FOR_EACH_PHI (phi, (*exit)->ref)
            if (!is_back_edge(latch, *exit) && carrier_of(w, *exit, phi) == carrier && holds_results(w, carrier, phi))
                return true;
    return false;
}

static void assign_result(struct widener *w, const struct block *from, const struct block *exit, LLVMValueRef phi)
{
    LLVMValueRef carrier = w->mask ? carrier_of(w, exit, phi) : NULL;
    const struct forms *variables = map_get(&w->phi_variables, phi);
    if (carrier && is_counter(w, carrier)) {
        LLVMValueRef count = load_variable(w, variables->vector);
        LLVMValueRef steps = LLVMBuildZExt(w->builder, w->mask, LLVMTypeOf(count), "");
        LLVMBuildStore(w->builder, LLVMBuildAdd(w->builder, count, steps, ""), variables->vector);
    } else if (carrier && holds_results(w, carrier, phi)) {
        struct forms held = load_phi(w, carrier);
        LLVMBuildStore(w->builder, held.packed ? held.packed : held.vector,
                       held.packed ? variables->packed : variables->vector);
    } else {
        /* A lane that stays in the loop sets it again when it does leave. The block's own mask is at hand sooner. */
        assign_phi(w, phi, incoming_from(phi, from->ref), flow_of(w->divergence, exit)->is_rejoined ? w->mask : NULL);
    }
}

void assign_phis(struct widener *w, const struct block *from, const struct block *to, LLVMValueRef mask)
{
    if (is_header(to) && !is_back_edge(from, to))
        start_counts(w, from, to->loop);
    FOR_EACH_PHI (phi, to->ref) {
        LLVMValueRef value = incoming_from(phi, from->ref);
        if (from->loop && !loop_contains(from->loop, to))
            assign_result(w, from, to, phi);
        else if (is_back_edge(from, to) && is_holding(w, from, phi))
            assign_phi(w, phi, value, w->mask);
        else
            assign_phi(w, phi, value, flow_of(w->divergence, to)->is_rejoined ? mask : NULL);
    }
}
