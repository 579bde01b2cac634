/* Barriers, and what work-items exchange across them. */
#include "chance.h"
#include "expression.h"
#include "index.h"
#include "memory.h"
#include "statement.h"
#include "text.h"

static bool may_wait(const struct scope *scope)
{
    return scope->generator->uses_groups && scope->control == UNIFORM;
}

static const char *barrier(enum space space)
{
    if (space == SPACE_GENERIC)
        return "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);\n";
    return text("barrier(CLK_%s_MEM_FENCE);\n", space == SPACE_LOCAL ? "LOCAL" : "GLOBAL");
}

/* The work-item's number in its group. */
const char *group_member(const struct scope *scope)
{
    const char *written = text("get_local_id(%u)", scope->generator->kernel->range.dimensions - 1);
    for (unsigned i = scope->generator->kernel->range.dimensions - 1; i-- > 0;)
        written = text("(%s * get_local_size(%u) + get_local_id(%u))", written, i, i);
    return written;
}

const char *group_member_count(const struct scope *scope)
{
    const char *written = "get_local_size(0)";
    for (unsigned i = 1; i < scope->generator->kernel->range.dimensions; i++)
        written = text("(%s * get_local_size(%u))", written, i);
    return written;
}

/* A different number for each member. */
const char *other_member(const struct scope *scope)
{
    const char *cast = ONE_OF(const char *, "", "(int)", "(uint)");
    const char *self = text("%s%s", cast, group_member(scope));
    const char *count = text("%s%s", cast, group_member_count(scope));
    switch (below(4)) {
    case 0: return text("(%s - 1 - %s)", count, self);
    case 1: return text("((%s + %u) %% %s)", self, between(1, 20), count);
    case 2: return text("((%s ^ 1) < %s ? %s ^ 1 : %s)", self, count, self, self);
    default: return self;
    }
}

const char *declare_tile(struct scope *scope, struct symbol tile, const char *declaration)
{
    const struct range *range = &scope->generator->kernel->range;
    tile.kind = SYMBOL_TILE;
    tile.stride = 1;
    /* The size of the smallest group. */
    tile.length = 1;
    for (unsigned i = 0; i < range->dimensions; i++)
        tile.length *= (unsigned)((range->global[i] - 1) % range->local[i]) + 1;
    const char *own = element(&tile, other_member(scope));
    const char *value = expression(scope, tile.type, VARYING, 1);
    add_symbol(scope, tile);
    return removable(text("%s;\n%s = %s;\n%s", declaration, own, value, barrier(tile.space)));
}

const char *barrier_statement(struct scope *scope)
{
    return may_wait(scope) ? removable(barrier(ONE_OF(enum space, SPACE_LOCAL, SPACE_GLOBAL, SPACE_GENERIC))) : NULL;
}

static const struct symbol *tile_to_write(const struct scope *scope)
{
    return may_wait(scope) && !scope->busy_tile ? pick_symbol(scope, (struct wanted){SYMBOL_TILE, .within = VARYING})
                                                : NULL;
}

/* Between two barriers, each member has one element to itself, or one member has them all, or all use atomics. */
const char *tile_update(struct scope *scope)
{
    const struct symbol *tile = tile_to_write(scope);
    if (!tile)
        return NULL;
    /* No jump may skip the second barrier. */
    struct scope inner = {scope->generator, scope->symbols, tile, .depth = scope->depth + 1, .repeats = scope->repeats};
    struct symbol view = *tile;
    view.varies = VARYING;
    view.writable = true;
    const char *update = NULL;
    if (same_type(tile->type, SCALAR_TYPE(UINT)) && tile->space != SPACE_GENERIC && percent(50)) {
        add_symbol(&inner, as_counters(view));
        update = commutative_atomic(&inner);
    } else if (percent(25)) {
        view.kind = SYMBOL_GUARDED;
        view.guard =
            text("%s == %s", other_member(scope), percent(50) ? "0" : text("%s - 1", group_member_count(scope)));
        add_symbol(&inner, view);
        update = guarded_access(&inner);
    } else {
        view.kind = SYMBOL_ARRAY;
        view.base = other_member(scope);
        view.length = 1;
        update = assignment_to(&inner, add_symbol(&inner, view));
    }
    append(&update, "%s", percent(50) ? block(inner) : "");
    const char *seen = removable(digest(element(tile, other_member(scope)), tile->type));
    return removable(text("%s{\n%s}\n%s%s", barrier(tile->space), update, barrier(tile->space), seen));
}

const char *tile_reduction(struct scope *scope)
{
    const struct symbol *tile = tile_to_write(scope);
    if (!tile)
        return NULL;
    const char *step = fresh_name(scope, "i");
    const char *self = group_member(scope);
    const char *partner = text("%s + %s", self, step);
    const char *written = barrier(tile->space);
    append(&written, "for (uint %s = %u; %s > 0; %s /= 2) {\n", step, 1u << between(1, 6), step, step);
    append(&written, "if (%s < %s && %s < %s) %s %s %s;\n%s}\n", self, step, partner, group_member_count(scope),
           element(tile, self), is_signed(tile->type.scalar) ? "^=" : "+=", element(tile, partner),
           barrier(tile->space));
    return removable(text("%s%s", written, digest(element(tile, "0"), tile->type)));
}

/* As in a transform or a sorting network: the distance between partners doubles or halves. */
const char *tile_stages(struct scope *scope)
{
    const struct symbol *tile = tile_to_write(scope);
    if (!tile)
        return NULL;
    const char *span = fresh_name(scope, "i"), *taken = fresh_name(scope, "v"),
               *self = text("(uint)%s", group_member(scope));
    unsigned longest = 1u << between(1, 5);
    const char *header = percent(50) ? text("%s = 1; %s <= %u; %s *= 2", span, span, longest, span)
                                     : text("%s = %u; %s; %s >>= 1", span, longest, span, span);
    const char *partner = percent(50) ? text("(%s ^ %s)", self, span)
                                      : text("(%s / %s * 2 * %s + (%s & (%s - 1)))", self, span, span, self, span);
    const char *written = text("%sfor (uint %s) {\n", barrier(tile->space), header);
    append(&written, "%s %s = %s;\n%s", type_name(tile->type), taken,
           element(tile, text("%s %% %s", partner, group_member_count(scope))), barrier(tile->space));
    append(&written, "if (%s & %s) %s %s %s;\n%s}\n", self, span, element(tile, self),
           is_signed(tile->type.scalar) ? "^=" : "+=", taken, barrier(tile->space));
    return removable(text("%s%s", written, digest(element(tile, self), tile->type)));
}

const char *collective(struct scope *scope)
{
    if (!may_wait(scope) || !scope->generator->is_version_3)
        return NULL;
    static const struct {
        const char *name;
        unsigned varies;
    } functions[] = {
        {"reduce_add", UNIFORM},
        {"reduce_max", UNIFORM},
        {"scan_inclusive_add", VARYING},
        {"scan_exclusive_max", VARYING},
    };
    unsigned chosen = below(COUNT_OF(functions));
    struct symbol result = {SYMBOL_VALUE, fresh_name(scope, "v"), SCALAR_TYPE(UINT), functions[chosen].varies,
                            .writable = true};
    const char *value = random_value(scope, result.type, VARYING);
    add_symbol(scope, result);
    return removable(text("uint %s = work_group_%s(%s);\n", result.name, functions[chosen].name, value));
}
