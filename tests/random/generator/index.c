#include "index.h"

#include "chance.h"
#include "expression.h"
#include "text.h"

static wide smaller(wide one, wide other)
{
    return one < other ? one : other;
}

static wide larger(wide one, wide other)
{
    return one > other ? one : other;
}

static wide highest_power_of_two(wide value)
{
    wide power = 1;
    while (2 * power <= value)
        power *= 2;
    return power;
}

static bool fits_its_type(struct index index)
{
    return index.low >= lowest_value(index.type) && index.high <= highest_value(index.type);
}

/* Its range once it has wrapped around. */
static struct index wrapped(struct index index)
{
    wide lowest = lowest_value(index.type), highest = highest_value(index.type);
    wide low = ((index.low - lowest) & (highest - lowest)) + lowest;
    wide high = low + (index.high - index.low);
    return (struct index){index.text, index.type, high <= highest ? low : lowest, smaller(high, highest)};
}

static struct index unless_it_overflows(struct index result, struct index otherwise)
{
    return is_signed(result.type) && !fits_its_type(result) ? otherwise : wrapped(result);
}

static struct index constant_index(enum scalar type, wide value)
{
    return wrapped((struct index){integer_literal(type, value), type, value, value});
}

enum scalar random_index_type(void)
{
    return ONE_OF(enum scalar, INT, INT, INT, UINT, UINT, LONG, ULONG);
}

struct index convert_index(struct index index, enum scalar type)
{
    if (index.type == type)
        return index;
    return wrapped(
        (struct index){text("((%s)%s)", type_name(SCALAR_TYPE(type)), index.text), type, index.low, index.high});
}

static struct index sum(struct index one, struct index other)
{
    const char *written = text("(%s + %s)", one.text, other.text);
    return unless_it_overflows((struct index){written, one.type, one.low + other.low, one.high + other.high}, one);
}

static struct index difference(struct index one, struct index other)
{
    const char *written = text("(%s - %s)", one.text, other.text);
    return unless_it_overflows((struct index){written, one.type, one.low - other.high, one.high - other.low}, one);
}

static struct index product(struct index one, struct index other)
{
    if (other.low < 0 || other.high > INT32_MAX)
        return one;
    struct index result = {text("(%s * %s)", one.text, other.text), one.type,
                           smaller(one.low * other.low, one.low * other.high),
                           larger(one.high * other.low, one.high * other.high)};
    return unless_it_overflows(result, one);
}

static struct index least(struct index one, struct index other)
{
    return (struct index){text("min(%s, %s)", one.text, other.text), one.type, smaller(one.low, other.low),
                          smaller(one.high, other.high)};
}

static struct index greatest(struct index one, struct index other)
{
    return (struct index){text("max(%s, %s)", one.text, other.text), one.type, larger(one.low, other.low),
                          larger(one.high, other.high)};
}

static struct index quotient(struct index one, struct index other)
{
    if (other.low < 1)
        return one;
    return (struct index){text("(%s / %s)", one.text, other.text), one.type,
                          smaller(one.low / other.low, one.low / other.high),
                          larger(one.high / other.low, one.high / other.high)};
}

static struct index modulo(struct index one, struct index other)
{
    if (other.low < 1)
        return one;
    return (struct index){text("(%s %% %s)", one.text, other.text), one.type, one.low < 0 ? 1 - other.high : 0,
                          other.high - 1};
}

static struct index bitwise(struct index one, struct index other)
{
    if (one.low < 0 || other.low < 0)
        return one;
    return (struct index){text("(%s %c %s)", one.text, ONE_OF(char, '^', '^', '|', '&'), other.text), one.type, 0,
                          2 * highest_power_of_two(larger(one.high, other.high)) - 1};
}

struct index offset_index(struct index index, wide offset)
{
    if (offset == 0 || larger(offset, -offset) > highest_value(index.type))
        return index;
    return offset > 0 ? sum(index, constant_index(index.type, offset))
                      : difference(index, constant_index(index.type, -offset));
}

static struct index work_item_query(const char *function, unsigned dimension, size_t low, size_t high)
{
    return (struct index){text("get_%s(%u)", function, dimension), ULONG, low, high};
}

static struct index uniform_query(const struct generator *generator, unsigned dimension)
{
    const struct range *range = &generator->kernel->range;
    size_t global = range->global[dimension], local = range->local[dimension];
    size_t groups = (global + local - 1) / local;
    switch (below(generator->uses_groups ? 6 : 2)) {
    case 0: return work_item_query("global_size", dimension, global, global);
    case 1: return work_item_query("global_offset", dimension, range->offset[dimension], range->offset[dimension]);
    case 2: return work_item_query("local_size", dimension, global - (groups - 1) * local, local);
    case 3: return work_item_query("num_groups", dimension, groups, groups);
    default: return work_item_query("group_id", dimension, 0, groups - 1);
    }
}

static struct index work_item_index(const struct generator *generator, unsigned varies)
{
    const struct range *range = &generator->kernel->range;
    unsigned dimension = percent(40) ? 0 : below(percent(95) ? range->dimensions : 3);
    if (!(varies >> dimension & 1) || percent(15))
        return uniform_query(generator, dimension);
    if (generator->uses_groups && percent(50)) {
        struct index id = work_item_query("local_id", dimension, 0, range->local[dimension] - 1);
        if (range->local[dimension] < 32 || percent(80))
            return id;
        struct index tile_width = constant_index(ULONG, ONE_OF(wide, 8, 16));
        return (percent(50) ? quotient : modulo)(id, tile_width);
    }
    size_t offset = range->offset[dimension];
    return work_item_query("global_id", dimension, offset, offset + range->global[dimension] - 1);
}

static struct index simple_index(const struct scope *scope, unsigned varies, enum scalar type)
{
    const struct symbol *symbol = pick_symbol(scope, (struct wanted){SYMBOL_INDEX, .within = varies});
    if (symbol && percent(50))
        return convert_index((struct index){symbol->name, symbol->type.scalar, symbol->low, symbol->high}, type);
    if (percent(80))
        return convert_index(work_item_index(scope->generator, varies), type);
    unsigned mask = ONE_OF(unsigned, 1, 3, 7, 31, 255);
    return (struct index){text("(%s & %u)", expression(scope, SCALAR_TYPE(type), varies, 0), mask), type, 0, mask};
}

/* Through a narrow type, where it may wrap in the middle of a packet. */
static struct index narrowed(struct index index)
{
    enum scalar narrow = below(UINT + 1);
    wide before_the_edge = highest_value(narrow) - index.low - below(8);
    return convert_index(convert_index(offset_index(index, before_the_edge), narrow), index.type);
}

static struct index shifted(struct index index)
{
    unsigned count = between(1, 3);
    if (index.low < 0 || percent(50))
        return (struct index){text("(%s >> %u)", index.text, count), index.type, index.low >> count,
                              index.high >> count};
    const char *written = text("(%s << %u)", index.text, count);
    return unless_it_overflows((struct index){written, index.type, index.low << count, index.high << count}, index);
}

/* As a kernel that resamples a row does. The product is exact. */
static struct index scaled(struct index index)
{
    wide eighths = ONE_OF(wide, 1, 3, 5, 7, 11, 19);
    if (index.low < 0 || index.high > UINT16_MAX)
        return index;
    return (struct index){
        text("((%s)((float)%s * %.3ff))", type_name(SCALAR_TYPE(index.type)), index.text, (double)eighths / 8),
        index.type, index.low * eighths / 8, index.high * eighths / 8};
}

/* As kernels keep an index within a row. */
static struct index at_border(struct index index)
{
    if (index.low < -UINT16_MAX || index.high > UINT16_MAX)
        return index;
    struct index own = convert_index(index, INT);
    const char *x = own.text;
    int low = (int)index.low, high = (int)index.high, edge = low + (int)below((unsigned)(high - low) / 4 + 2);
    int last = high - (edge - low), reach = high - low + 1;
    switch (below(5)) {
    case 0: own = (struct index){text("(%s < %d ? %s + 1 : %s)", x, last, x, x), INT, low, high + 1}; break;
    case 1: own = (struct index){text("(%s - (%s != %d))", x, x, edge), INT, low - 1, high}; break;
    case 2: own = (struct index){text("__builtin_abs(%s - %d)", x, edge), INT, 0, reach}; break;
    case 3: {
        const char *distance = text("(uint)(%s - %d)", x, low);
        own = (struct index){text("(%s > %uu ? %s - %uu : 0)", distance, edge - low, distance, edge - low), UINT, 0,
                             reach};
        break;
    }
    default:
        own = (struct index){
            text("(%s < %d ? %d - %s : %s > %d ? %d - %s : %s)", x, edge, 2 * edge, x, x, last, 2 * last, x, x), INT,
            low - reach - 2, high + reach + 2};
    }
    return convert_index(own, index.type);
}

static struct index compound_index(const struct scope *scope, unsigned varies, enum scalar type, unsigned depth)
{
    static struct index (*const operations[])(struct index, struct index) = {
        sum,     sum,     sum,   sum,      difference, difference, product,
        product, product, least, greatest, quotient,   modulo,     bitwise,
    };
    if (depth == 0)
        return simple_index(scope, varies, type);
    struct index one =
        convert_index(compound_index(scope, varies, percent(80) ? type : random_index_type(), depth - 1), type);
    struct index other = percent(50) ? constant_index(type, ONE_OF(wide, 1, 2, 2, 3, 4, 5, 8, 16, 33, -1, -3))
                                     : compound_index(scope, random_variation(varies), type, below(depth));
    switch (below(16)) {
    case 0: return narrowed(one);
    case 1: return shifted(one);
    case 2: return difference(other, one);
    case 4: return scaled(one);
    case 5:
    case 6: return at_border(one);
    case 3:
        return (struct index){
            text("(%s ? %s : %s)", condition(scope, random_variation(varies), 0), one.text, other.text), type,
            smaller(one.low, other.low), larger(one.high, other.high)};
    default: return PICK(operations)(one, other);
    }
}

struct index random_index(const struct scope *scope, unsigned varies)
{
    enum scalar type = random_index_type();
    return compound_index(scope, varies, type, ONE_OF(unsigned, 0, 0, 1, 1, 1, 2, 3));
}

static bool is_below(struct index index, unsigned length)
{
    return index.low >= 0 && index.high < length;
}

struct index fit_index(struct index index, unsigned length)
{
    if (is_below(index, length) && percent(80))
        return index;
    /* Against either end, where a load that is too wide leaves the buffer. */
    struct index moved = offset_index(index, percent(50) ? -index.low : length - 1 - index.high);
    if (is_below(moved, length))
        return moved;

    struct index last = constant_index(index.type, length - 1);
    wide mask = highest_power_of_two(length) - 1;
    switch (below(4)) {
    case 0: return least(greatest(index, constant_index(index.type, 0)), last);
    case 1: return (struct index){text("(%s & %d)", index.text, (int)mask), index.type, 0, mask};
    default:
        index = index.low < 0 ? convert_index(index, UINT) : index;
        return modulo(index, constant_index(index.type, length));
    }
}

struct index index_below(const struct scope *scope, unsigned varies, unsigned length)
{
    if (length == 1 || percent(12))
        return constant_index(INT, below(length));
    return fit_index(random_index(scope, varies), length);
}

const char *declare_index(struct scope *scope, const char *name, struct index index, unsigned varies)
{
    struct type type = SCALAR_TYPE(index.type);
    add_symbol(scope, (struct symbol){SYMBOL_INDEX, name, type, varies, .low = index.low, .high = index.high});
    return text("%s %s = %s", type_name(type), name, index.text);
}
