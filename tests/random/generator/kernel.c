/* The launch, the parameters, and the start and end of the kernel. */
#include "kernel.h"

#include <inttypes.h>
#include <string.h>

#include "chance.h"
#include "index.h"
#include "memory.h"
#include "statement.h"
#include "text.h"

#define MAX_ITEMS 1000

static size_t volume(const size_t sizes[3])
{
    return sizes[0] * sizes[1] * sizes[2];
}

static size_t random_offset(void)
{
    if (percent(70))
        return below(100);
    /* Some ids then wrap when they are narrowed to 32 bits. */
    size_t edge = ONE_OF(size_t, (size_t)1 << 16, (size_t)1 << 31, (size_t)1 << 32);
    return edge - below(20);
}

static struct range random_range(const struct generator *generator)
{
    struct range range = {ONE_OF(unsigned, 1, 1, 1, 2, 2, 3), .global = {1, 1, 1}, .local = {1, 1, 1}};
    range.has_local_size = generator->uses_groups || percent(35);
    bool has_partial_groups = !range.has_local_size || (generator->is_version_3 && percent(40));
    bool has_offset = percent(35);
    for (unsigned i = 0; i < range.dimensions; i++) {
        range.local[i] = percent(45) ? 1u << below(8) : between(1, range.dimensions == 1 ? 80 : 20);
        range.global[i] = range.local[i] * between(1, 4);
        range.global[i] += has_partial_groups ? below((unsigned)range.local[i]) : 0;
        range.local[i] = generator->has_lone_items ? 1 : range.local[i];
        range.offset[i] = has_offset ? random_offset() : 0;
    }
    const size_t deepest_group = 64; /* on a GPU */
    bool fits = volume(range.global) <= MAX_ITEMS && volume(range.local) <= MAX_GROUP_ITEMS;
    return fits && range.local[2] <= deepest_group ? range : random_range(generator);
}

static struct parameter *add_parameter(const struct scope *scope, struct parameter parameter)
{
    struct kernel *kernel = scope->generator->kernel;
    if (parameter.kind != PARAMETER_LOCAL) {
        parameter.contents = pool_allocate(parameter.size);
        fill_randomly(parameter.contents, parameter.type.scalar, parameter.size / scalar_size(parameter.type.scalar));
    }
    kernel->parameters[kernel->parameter_count] = parameter;
    return &kernel->parameters[kernel->parameter_count++];
}

/* Returns how many elements it has, which is at least as many as were asked for. */
static unsigned add_buffer(const struct scope *scope, const struct symbol *array, size_t count)
{
    size_t size = (count * type_size(array->type) + BUFFER_GRANULE - 1) / BUFFER_GRANULE * BUFFER_GRANULE;
    const char *declared = text("%s%s", pointer_type(array), percent(25) ? "restrict" : "");
    add_parameter(scope, (struct parameter){PARAMETER_BUFFER, array->name, declared, array->type, .size = size});
    return (unsigned)(size / type_size(array->type));
}

static void add_input(struct scope *scope, const char *name, struct type type)
{
    struct symbol input = {SYMBOL_ARRAY, name, type, .space = percent(80) ? SPACE_GLOBAL : SPACE_CONSTANT, .stride = 1};
    input.length = add_buffer(scope, &input, 256);
    add_symbol(scope, input);
}

static struct parameter *add_value(const struct scope *scope, const char *name, struct type type)
{
    return add_parameter(scope,
                         (struct parameter){PARAMETER_VALUE, name, type_name(type), type, .size = type_size(type)});
}

static void add_index_value(struct scope *scope)
{
    struct type type = SCALAR_TYPE(random_index_type());
    wide value = percent(75) ? (wide)below(12) : ONE_OF(wide, -1, -3, 16, 64, 100);
    const struct parameter *parameter = add_value(scope, fresh_name(scope, "n"), type);
    if (value < lowest_value(type.scalar))
        value += highest_value(type.scalar) + 1;
    memcpy(parameter->contents, &value, parameter->size);
    add_symbol(scope, (struct symbol){SYMBOL_INDEX, parameter->name, type, .low = value, .high = value});
}

/* Each work-item has its own copy to change. */
static void add_struct_value(struct scope *scope)
{
    const char *type = text("struct %s", fresh_global_name(scope, "bundle"));
    struct symbol values = {SYMBOL_ARRAY, "bundle.values", SCALAR_TYPE(INT), .length = 6, .stride = 1};
    values.writable = percent(60);
    values.varies = values.writable ? VARYING : UNIFORM;
    append(&scope->generator->program_scope, "%s {\nint values[%u];\n};\n\n", type, values.length);
    add_parameter(
        scope, (struct parameter){PARAMETER_VALUE, "bundle", type, values.type, .size = values.length * sizeof(int)});
    add_symbol(scope, values);
}

static void add_inputs(struct scope *scope)
{
    add_input(scope, "in", SCALAR_TYPE(INT));
    for (unsigned i = between(1, 2); i > 0; i--) {
        struct type type = palette_type(scope);
        add_input(scope, fresh_name(scope, "in"), percent(30) ? SCALAR_TYPE(type.scalar) : type);
    }
    for (unsigned i = between(1, 3); i > 0; i--)
        add_index_value(scope);
    const struct parameter *value = add_value(scope, "value", palette_type(scope));
    add_symbol(scope,
               (struct symbol){SYMBOL_VALUE, value->name, value->type, random_variation(VARYING), .writable = true});
    if (percent(20))
        add_struct_value(scope);
}

static void add_counters(struct scope *scope)
{
    struct symbol counters = {SYMBOL_COUNTERS, "counters", SCALAR_TYPE(percent(50) ? INT : UINT), .space = SPACE_GLOBAL,
                              .stride = 1};
    counters.length = add_buffer(scope, &counters, 1) / 2;
    for (unsigned i = 0; i < 2; i++) {
        counters.base = text("%u", i * counters.length);
        add_symbol(scope, as_counters(counters));
    }
}

/* Numbers the work-items from zero. Dimension 0 is not always the fastest, so neither are the lanes always along it. */
static const char *declare_item(struct scope *scope)
{
    const struct range *range = &scope->generator->kernel->range;
    unsigned fastest = percent(65) ? 0 : below(range->dimensions);
    enum scalar type = random_index_type();
    const char *cast = type == ULONG ? "" : text("(%s)", type_name(SCALAR_TYPE(type)));
    const char *number = NULL;
    for (unsigned i = range->dimensions; i-- > 0;) {
        unsigned dimension = (fastest + i) % range->dimensions;
        const char *id = range->offset[dimension]
                             ? text("%s(get_global_id(%u) - get_global_offset(%u))", cast, dimension, dimension)
                             : text("%sget_global_id(%u)", cast, dimension);
        number = number ? text("(%s * %sget_global_size(%u) + %s)", number, cast, dimension, id) : id;
    }
    return text("%s;\n",
                declare_index(scope, "item", (struct index){number, type, 0, volume(range->global) - 1}, VARYING));
}

/* A number below items + 8 that no other work-item has, or none that meets the guard. */
static const char *own_slot(unsigned items, const char **guard)
{
    unsigned constant = between(1, 7);
    switch (below(13)) {
    case 0: return text("(%u - item)", items - 1);
    case 1: return text("(item ^ %u)", constant);
    case 2: return text("((item + %u) %% %u)", constant, items);
    case 3: return text("(item * 7919 %% %u)", items);
    case 4: return "(item ^ (in[item >> 3] & 7))";
    case 5: *guard = text("(uint)item - %uu < %uu", constant, items); return text("((uint)item - %uu)", constant);
    case 6: *guard = text("(int)item >= %u", constant); return text("((int)item - %u)", constant);
    case 7: *guard = text("item == %u", below(items)); return "0";
    case 8: *guard = text("item %% %u == 0", constant); return text("(item / %u)", constant);
    default: return "item";
    }
}

static void add_output(struct scope *scope)
{
    unsigned items = (unsigned)volume(scope->generator->kernel->range.global);
    unsigned slots = items + 8;
    struct symbol output = {SYMBOL_ARRAY, fresh_name(scope, "out"), palette_type(scope), VARYING,
                            true,         .space = SPACE_GLOBAL};
    if (percent(30))
        output.type.lanes = 1;
    output.length = ONE_OF(unsigned, 1, 1, 2, 3, 4, 8);
    output.base = own_slot(items, &output.guard);
    output.stride = output.length > 1 && percent(50) ? slots : 1;
    if (output.stride == 1 && output.length > 1)
        output.base = text("%s * %u", output.base, output.length);
    add_buffer(scope, &output, slots * output.length);
    if (output.guard)
        output.kind = SYMBOL_GUARDED;
    add_symbol(scope, output);
}

/* In a local variable, a local argument, or the group's part of a buffer. */
static const char *add_tile(struct scope *scope)
{
    const struct range *range = &scope->generator->kernel->range;
    struct symbol tile = {SYMBOL_TILE, fresh_name(scope, "tile"), percent(25) ? SCALAR_TYPE(UINT) : palette_type(scope),
                          .space = SPACE_LOCAL};
    size_t length = volume(range->local);
    if (percent(50))
        return declare_tile(scope, tile, text("__local %s %s[%zu]", type_name(tile.type), tile.name, length));

    struct symbol memory = tile;
    memory.name = fresh_name(scope, "shared");
    const char *start = memory.name;
    if (percent(50)) {
        add_parameter(scope, (struct parameter){PARAMETER_LOCAL, memory.name, pointer_type(&tile), tile.type,
                                                .size = length * type_size(tile.type)});
    } else {
        tile.space = memory.space = SPACE_GLOBAL;
        for (unsigned i = 0; i < range->dimensions; i++) {
            append(&start, " + get_group_id(%u) * %zu", i, length);
            length *= (range->global[i] + range->local[i] - 1) / range->local[i];
        }
        add_buffer(scope, &memory, length);
    }
    return declare_tile(scope, tile, text("%s%s = %s", pointer_type(&tile), tile.name, start));
}

static const char *add_sheet(struct scope *scope)
{
    struct type type = palette_type(scope);
    if (percent(50) || type_size(type) > 16)
        type.lanes = 1;
    struct symbol sheet = {SYMBOL_ARRAY, fresh_name(scope, "sheet"), type, .space = SPACE_LOCAL, .stride = 1};
    struct symbol input = {SYMBOL_ARRAY, fresh_name(scope, "in"), type, .space = SPACE_GLOBAL, .stride = 1};
    input.length = add_buffer(scope, &input, 256);
    const char *written = use_sheet(scope, &sheet, &input);
    sheet.writable = true; /* for its type as a parameter */
    if (percent(60))
        return text("__local %s %s[%u];\n%s", type_name(type), sheet.name, sheet.length, written);
    add_parameter(scope, (struct parameter){PARAMETER_LOCAL, sheet.name, pointer_type(&sheet), type,
                                            .size = sheet.length * type_size(type)});
    return written;
}

static struct symbol add_zeros(const struct scope *scope, const char *name)
{
    struct symbol zeros = {SYMBOL_LOCKS, name, SCALAR_TYPE(UINT), .writable = true, .space = SPACE_GLOBAL};
    add_buffer(scope, &zeros, MAX_ITEMS);
    const struct kernel *kernel = scope->generator->kernel;
    const struct parameter *buffer = &kernel->parameters[kernel->parameter_count - 1];
    memset(buffer->contents, 0, buffer->size);
    return zeros;
}

static const char *kernel_body(struct scope *scope)
{
    struct generator *generator = scope->generator;
    add_buffer(scope,
               &(struct symbol){SYMBOL_ARRAY, "digests", SCALAR_TYPE(UINT), .writable = true, .space = SPACE_GLOBAL},
               MAX_ITEMS);
    add_inputs(scope);
    add_counters(scope);
    const char *written = text("%suint h = 1;\n", declare_item(scope));
    add_symbol(scope, (struct symbol){SYMBOL_VALUE, "h", SCALAR_TYPE(UINT), .varies = VARYING});
    for (unsigned i = between(1, 3); i > 0; i--)
        add_output(scope);
    for (unsigned i = generator->uses_groups ? ONE_OF(unsigned, 0, 1, 1, 2) : 0; i > 0; i--)
        append(&written, "%s", add_tile(scope));
    if (generator->uses_groups && !generator->has_lone_items && percent(30))
        append(&written, "%s", add_sheet(scope));
    /* Few kernels wait, as those that do are not widened. */
    const char *leave = "digests[item] = h;\nreturn;\n";
    if (generator->is_for_cpu && percent(8))
        add_symbol(scope, add_zeros(scope, "locks"));
    if (generator->is_for_cpu && percent(8)) {
        add_zeros(scope, "turns");
        if (percent(50))
            append(&written, "%s", wait_for_earlier_item(scope));
        else
            leave = text("%s%s", wait_for_earlier_item(scope), leave);
    }
    unsigned count = between(4, 12);
    return text("%s%s", written, function_body(scope, count, leave));
}

static const char *signature(const struct kernel *kernel)
{
    const size_t *local = kernel->range.local;
    const char *written = "kernel ";
    if (kernel->range.has_local_size && percent(10))
        append(&written, "__attribute__((reqd_work_group_size(%zu, %zu, %zu))) ", local[0], local[1], local[2]);
    append(&written, "void %s(", kernel->name);
    for (unsigned i = 0; i < kernel->parameter_count; i++)
        append(&written, "%s%s %s", i ? ", " : "", kernel->parameters[i].declared_type, kernel->parameters[i].name);
    return text("%s)", written);
}

struct kernel *generate_kernel(uint64_t seed, bool is_for_cpu)
{
    seed_chance(seed);
    struct kernel *kernel = pool_allocate(sizeof *kernel);
    struct generator generator = {kernel, .is_version_3 = seed / SEEDS_PER_PROGRAM % 2, .is_for_cpu = is_for_cpu,
                                  .program_scope = ""};
    kernel->seed = seed;
    kernel->name = text("random_%" PRIu64, seed);
    kernel->options =
        text("-w -cl-fp32-correctly-rounded-divide-sqrt -cl-std=CL%s", generator.is_version_3 ? "3.0" : "1.2");
    if (seed / SEEDS_PER_PROGRAM % 11 == 10)
        append(&kernel->options, " -g");
    if (seed / SEEDS_PER_PROGRAM % 13 == 12)
        append(&kernel->options, " -cl-opt-disable");
    generator.uses_groups = percent(55);
    generator.has_lone_items = percent(generator.uses_groups ? 18 : 6);
    kernel->range = random_range(&generator);
    generator.statements_left = (int)between(8, 45);
    generator.palette_size = between(2, MAX_PALETTE);
    for (unsigned i = 0; i < generator.palette_size; i++)
        generator.palette[i] = random_type();
    choose_statement_weights(&generator);

    struct scope scope = {&generator, .repeats = 1};
    const char *body = kernel_body(&scope);
    kernel->source =
        text("#pragma OPENCL FP_CONTRACT OFF\n\n%s%s\n{\n%s}\n", generator.program_scope, signature(kernel), body);
    return kernel;
}
