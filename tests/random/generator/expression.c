#include "expression.h"

#include <string.h>

#include "chance.h"
#include "index.h"
#include "memory.h"
#include "text.h"

enum {
    SIGNED_SCALAR = 1 << 0,
    UNSIGNED_SCALAR = 1 << 1,
    REAL_SCALAR = 1 << 2,
    SIGNED_VECTOR = 1 << 3,
    UNSIGNED_VECTOR = 1 << 4,
    REAL_VECTOR = 1 << 5,
    SIGNED = SIGNED_SCALAR | SIGNED_VECTOR,
    UNSIGNED = UNSIGNED_SCALAR | UNSIGNED_VECTOR,
    REAL = REAL_SCALAR | REAL_VECTOR,
    INTEGER = SIGNED | UNSIGNED,
    INTEGER_SCALAR = SIGNED_SCALAR | UNSIGNED_SCALAR,
    VECTOR = SIGNED_VECTOR | UNSIGNED_VECTOR | REAL_VECTOR,
    ANY = INTEGER | REAL,
};

/* In a form, for a result of some type:
 *   $T  its name                          $e  an expression of it
 *   $U  the unsigned type of its shape    $s  an expression of the signed type of its shape
 *   $m  its highest bit's number          $a  an expression of any type, converted
 *   $k  a small positive constant         $b  an integer expression, reinterpreted as $U
 *   $c  a condition                       $v  one simple value of it, the same each time
 *   $i  an index                          $f  one simple float, the same each time
 *   $l  a vector built from scalars       $x  a component, chosen at run time, of a vector
 *   $<  a comparison operator             $p  a constant pattern of bits, the same each time */
struct form {
    unsigned types, weight;
    const char *pattern;
};

static const struct form value_forms[] = {
    {UNSIGNED | REAL, 8, "($e + $e)"},
    {UNSIGNED | REAL, 5, "($e - $e)"},
    {UNSIGNED_VECTOR | REAL, 6, "($e * $e)"},
    {UNSIGNED_SCALAR, 4, "(1u * $e * $e)"},
    {UNSIGNED | REAL, 1, "(-$e)"},
    {SIGNED, 6, "as_$T(($U)(as_$U($e) + as_$U($e)))"},
    {SIGNED, 4, "as_$T(($U)(as_$U($e) - as_$U($e)))"},
    {SIGNED_SCALAR, 3, "(($T)(1u * ($U)$e * ($U)$e))"},
    {SIGNED, 3, "(($e >> 1) - ($e >> 1))"},
    {SIGNED, 2, "(($e % ($T)11) * ($e & ($T)7))"},
    {INTEGER, 6, "($e ^ $e)"},
    {INTEGER, 1, "($e & $e)"},
    {INTEGER, 1, "($e | $e)"},
    {INTEGER, 1, "(~$e)"},
    {INTEGER, 1, "(($e & $p) | ($e & ~$p))"},
    /* An update in some lanes, which AVX-512 makes one masked instruction. */
    {INTEGER, 1, "($c ? ($v & $p) | ($e & ~$p) : $v)"},
    {INTEGER, 1, "($c ? $v : ($e & $v) ^ $p)"},
    {UNSIGNED | REAL, 1, "($c ? $e - $v : $v)"},
    {UNSIGNED, 1, "($e << ($e & $m))"},
    {INTEGER, 1, "($e >> ($e & $m))"},
    {INTEGER, 1, "($e >> $k)"},
    {INTEGER, 1, "($e / $k)"},
    {INTEGER, 1, "($e % $k)"},
    {UNSIGNED, 1, "($e / ($e | ($T)1))"},
    {INTEGER, 1, "($e % (($e & ($T)63) + $k))"},
    {SIGNED, 1, "($e / (-($e & ($T)63) - ($T)2))"},
    /* Lanes that take the other way hold divisors that would trap, and reals out of range. */
    {INTEGER_SCALAR, 2, "($v > 0 ? $e / $v : $e)"},
    {INTEGER_SCALAR, 1, "($v < 1 ? $e : $e % $v)"},
    {SIGNED_SCALAR, 1, "(fabs($f) < 127.0f ? ($T)$f : $e)"},
    {INTEGER_SCALAR, 1, "($f == $f ? ($T)as_uint($f) : $e)"},
    {INTEGER, 1, "min($e, $e)"},
    {INTEGER, 1, "max($e, $e)"},
    {INTEGER, 1, "rotate($e, $e)"},
    {INTEGER, 1, "add_sat($e, $e)"},
    {INTEGER, 2, "as_$T($b)"},
    /* Not a signalling NaN, on which fmin's result is open. */
    {REAL, 1, "as_$T($b >> ($U)2)"},
    {INTEGER_SCALAR, 3, "(($T)$i)"},
    {INTEGER_SCALAR, 1, "(($T)$c)"},
    {SIGNED_VECTOR, 2, "($e $< $e)"},
    {REAL, 2, "($e / $e)"},
    {REAL, 1, "sqrt(fabs($e))"},
    {REAL, 1, "floor($e)"},
    {REAL, 1, "fma($e, $e, $e)"},
    {REAL, 2, "($e $< $e ? $e : $e)"},
    {VECTOR, 2, "($s $< $s ? $e : $e)"},
    {VECTOR, 6, "$l"},
    {INTEGER_SCALAR | REAL_SCALAR, 1, "$x"},
    {ANY, 4, "($c ? $e : $e)"},
    {ANY, 7, "$a"},
};

static const struct form condition_forms[] = {
    {INTEGER_SCALAR, 4, "(($e & 1) == 0)"},
    {INTEGER_SCALAR, 2, "(($e & 7) != 1)"},
    {INTEGER_SCALAR, 2, "($e % 3 == 0)"},
    {INTEGER_SCALAR, 1, "($e % 13 == 1)"},
    {INTEGER_SCALAR | REAL_SCALAR, 4, "($e $< $e)"},
    {REAL_SCALAR, 1, "(!($e $< $e))"},
    {VECTOR, 1, "any($e $< $e)"},
    {VECTOR, 1, "all($e $< $e)"},
};

struct expansion {
    const struct scope *scope;
    struct type type;
    unsigned varies, depth;
    const char *simple_value, *simple_float, *pattern_of_bits;
};

const char *swizzle(unsigned from_lanes, unsigned to_lanes, bool without_repeats)
{
    const char *written = ".s";
    unsigned used = 0;
    for (unsigned count = 0; count < to_lanes;) {
        unsigned lane = below(from_lanes);
        if (without_repeats && (used >> lane & 1))
            continue;
        used |= 1u << lane;
        append(&written, "%x", lane);
        count++;
    }
    return written;
}

const char *convert(const char *value, struct type from, struct type to)
{
    /* Without the inner parentheses, (int2)(*p).x would begin with a vector literal. */
    if (from.lanes == 1 && to.lanes > 1)
        return text("((%s)(%s))", type_name(to), convert(value, from, SCALAR_TYPE(to.scalar)));
    if (from.lanes != to.lanes || (from.lanes > 1 && percent(25)))
        value = text("%s%s", value, swizzle(from.lanes, to.lanes, false));
    from.lanes = to.lanes;
    if (from.scalar == to.scalar)
        return value;
    /* The host saturates as Clarion does, but only in casts to scalars of 32 bits or more. */
    bool saturates = to.lanes == 1 && scalar_size(to.scalar) >= 4 && percent(70);
    if (is_real(from.scalar) && !is_real(to.scalar) && !saturates)
        value = text("fmin(fabs(%s), (%s)127)", value, type_name(from));
    return to.lanes == 1 ? text("((%s)%s)", type_name(to), value) : text("convert_%s(%s)", type_name(to), value);
}

static const char *leaf(const struct scope *scope, struct type type, unsigned varies)
{
    if (percent(10))
        return random_literal(type);
    const char *loaded = type.lanes > 1 && percent(20) ? vector_load(scope, type, varies) : NULL;
    if (loaded)
        return loaded;

    struct wanted wanted = {percent(60) ? SYMBOL_VALUE : SYMBOL_ARRAY | SYMBOL_TILE, varies, .type = &type};
    const struct symbol *symbol = percent(70) ? pick_symbol(scope, wanted) : NULL;
    if (!symbol)
        symbol = pick_symbol(scope, (struct wanted){wanted.kinds | SYMBOL_INDEX, .within = varies});
    return symbol ? convert(place(scope, symbol, varies), symbol->type, type) : random_literal(type);
}

static const char *operand(const struct expansion *expansion, struct type type)
{
    unsigned varies = percent(75) ? expansion->varies : random_variation(expansion->varies);
    return expression(expansion->scope, type, varies, percent(60) ? expansion->depth : 0);
}

static const char *reinterpreted(const struct expansion *expansion)
{
    struct type to = {integer_of_size(scalar_size(expansion->type.scalar), false), expansion->type.lanes};
    struct type from = {below(ULONG + 1), 0};
    from.lanes = (unsigned)type_size(to) / scalar_size(from.scalar);
    if (to.lanes == 3 || from.lanes == 0 || from.lanes > 16)
        from = to;
    return text("as_%s(%s)", type_name(to), operand(expansion, from));
}

static const char *built_vector(const struct expansion *expansion)
{
    struct type type = expansion->type;
    const char *components = "";
    for (unsigned lane = 0; lane < type.lanes; lane++) {
        struct type scalar = SCALAR_TYPE(type.scalar);
        append(&components, "%s%s", lane ? ", " : "",
               below(type.lanes) < 3 ? operand(expansion, scalar) : random_literal(scalar));
    }
    return text("((%s){%s})", type_name(type), components);
}

static const char *chosen_component(const struct expansion *expansion)
{
    struct type vector = {expansion->type.scalar, between(2, 4)};
    const char *value = operand(expansion, vector);
    return text("%s[%s]", value, index_below(expansion->scope, expansion->varies, vector.lanes).text);
}

/* It is written more than once, so the reducer must not change it. */
static const char *repeatable(const struct expansion *expansion, const char **value, struct type type)
{
    if (!*value)
        *value = render(leaf(expansion->scope, type, expansion->varies));
    return *value;
}

static const char *expand_directive(struct expansion *expansion, char directive)
{
    struct type type = expansion->type;
    unsigned size = scalar_size(type.scalar);
    switch (directive) {
    case 'T': return type_name(type);
    case 'U': return type_name((struct type){integer_of_size(size, false), type.lanes});
    case 'm': return text("(%s)%u", type_name(type), 8 * size - 1);
    case 'k': return text("(%s)%u", type_name(type), between(1, 7));
    case 'c': return condition(expansion->scope, random_variation(expansion->varies), expansion->depth);
    case 'i': return random_index(expansion->scope, expansion->varies).text;
    case 'l': return built_vector(expansion);
    case 'x': return chosen_component(expansion);
    case '<': return ONE_OF(const char *, "<", "<", ">", "<=", ">=", "!=", "==");
    case 's': return operand(expansion, (struct type){integer_of_size(size, true), type.lanes});
    case 'b': return reinterpreted(expansion);
    case 'v': return repeatable(expansion, &expansion->simple_value, type);
    case 'f': return repeatable(expansion, &expansion->simple_float, SCALAR_TYPE(FLOAT));
    case 'p':
        if (!expansion->pattern_of_bits)
            expansion->pattern_of_bits =
                text("(%s)%#llxUL", type_name(type), random_bits() & (~0ULL >> (64 - 8 * size)));
        return expansion->pattern_of_bits;
    case 'a': {
        struct type from = palette_type(expansion->scope);
        return convert(operand(expansion, from), from, type);
    }
    default: return operand(expansion, type);
    }
}

static unsigned type_class(struct type type)
{
    unsigned integer = is_signed(type.scalar) ? SIGNED : UNSIGNED;
    return (is_real(type.scalar) ? REAL : integer) & (type.lanes > 1 ? VECTOR : ~(unsigned)VECTOR);
}

static const char *expand_one_of(const struct form *forms, size_t count, struct expansion expansion)
{
    const char *pattern = "";
    unsigned total = 0;
    for (size_t i = 0; i < count; i++) {
        if (!(forms[i].types & type_class(expansion.type)))
            continue;
        total += forms[i].weight;
        if (below(total) < forms[i].weight)
            pattern = forms[i].pattern;
    }
    const char *result = "";
    for (const char *directive; (directive = strchr(pattern, '$')); pattern = directive + 2)
        append(&result, "%.*s%s", (int)(directive - pattern), pattern, expand_directive(&expansion, directive[1]));
    return text("%s%s", result, pattern);
}

const char *expression(const struct scope *scope, struct type type, unsigned varies, unsigned depth)
{
    const char *value = NULL;
    if (depth == 0) {
        value = leaf(scope, type, varies);
    } else {
        struct expansion expansion = {scope, type, varies, .depth = depth - 1};
        value = expand_one_of(value_forms, COUNT_OF(value_forms), expansion);
        if (type_size(type) < sizeof(int) && type.lanes == 1)
            value = text("((%s)%s)", type_name(type), value);
    }
    return open_part(value, same_type(type, SCALAR_TYPE(INT)) ? "3" : text("((%s)3)", type_name(type)));
}

const char *random_value(const struct scope *scope, struct type type, unsigned varies)
{
    varies = percent(60) ? varies : random_variation(varies);
    return expression(scope, type, varies, ONE_OF(unsigned, 0, 1, 1, 1, 2, 2, 3));
}

/* A threshold inside the index's range, often at a multiple of a packet's width. */
static const char *index_condition(const struct scope *scope, unsigned varies)
{
    struct index index = random_index(scope, varies);
    wide threshold = index.low + (wide)random_bits() % (index.high - index.low + 1);
    if (percent(30))
        threshold &= ~(wide)7;
    const char *comparison = ONE_OF(const char *, "<", "<", "<", ">=", ">", "<=", "==", "!=");
    return text("(%s %s %s)", index.text, comparison, integer_literal(index.type, threshold));
}

const char *condition(const struct scope *scope, unsigned varies, unsigned depth)
{
    const char *written = NULL;
    if (depth > 0 && percent(35)) {
        const char *first = condition(scope, random_variation(varies), depth - 1);
        const char *second = condition(scope, varies, depth - 1);
        written = text("(%s %s %s)", first, percent(50) ? "&&" : "||", second);
    } else if (percent(40)) {
        written = index_condition(scope, varies);
    } else {
        struct expansion expansion = {scope, percent(40) ? SCALAR_TYPE(UINT) : palette_type(scope), .varies = varies};
        written = expand_one_of(condition_forms, COUNT_OF(condition_forms), expansion);
    }
    return open_part(written, "1");
}
