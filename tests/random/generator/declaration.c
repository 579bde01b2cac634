/* Variables, arrays and structs. Each is initialised in the statement that declares it. */
#include "chance.h"
#include "expression.h"
#include "index.h"
#include "memory.h"
#include "statement.h"
#include "text.h"

static struct symbol new_variable(const struct scope *scope, enum symbol_kind kind, const char *prefix)
{
    struct symbol variable = {kind, fresh_name(scope, prefix), palette_type(scope), .writable = true};
    variable.varies = percent(65) ? VARYING : scope->control | random_variation(VARYING);
    variable.stride = kind == SYMBOL_ARRAY;
    return variable;
}

const char *value_declaration(struct scope *scope)
{
    struct symbol variable = new_variable(scope, SYMBOL_VALUE, "v");
    const char *value = random_value(scope, variable.type, variable.varies);
    add_symbol(scope, variable);
    return removable(text("%s %s = %s;\n", type_name(variable.type), variable.name, value));
}

/* Sometimes a branch gives it a second value, so that two strides meet. */
const char *index_declaration(struct scope *scope)
{
    const char *name = fresh_name(scope, "i");
    unsigned varies = random_variation(VARYING);
    struct index index = random_index(scope, varies);
    const char *change = "";
    if (percent(50)) {
        struct scope inner = nested_scope(scope);
        struct index second =
            percent(50) ? offset_index(index, between(1, 9)) : convert_index(random_index(scope, varies), index.type);
        const char *test = condition(scope, inner.control, 1);
        change = removable(text("if (%s) {\n%s%s = %s;\n}\n", test, block(inner), name, second.text));
        index.low = second.low < index.low ? second.low : index.low;
        index.high = second.high > index.high ? second.high : index.high;
        varies |= inner.control;
    }
    return removable(text("%s;\n%s", declare_index(scope, name, index, varies), change));
}

/* Elements after the first few are zero. */
static const char *element_list(const struct scope *scope, const struct symbol *array)
{
    const char *written = "";
    for (unsigned i = 0; i < array->length && i < 4; i++)
        append(&written, "%s%s", i ? ", " : "", expression(scope, array->type, random_variation(array->varies), 0));
    return text("{%s}", written);
}

const char *array_declaration(struct scope *scope)
{
    struct symbol array = new_variable(scope, SYMBOL_ARRAY, "a");
    array.length = ONE_OF(unsigned, 2, 3, 4, 4, 5, 8, 9, 16, 37);
    const char *written = text("%s %s[%u]", type_name(array.type), array.name, array.length);
    if (percent(40)) {
        append(&written, " = %s;\n", element_list(scope, &array));
    } else {
        struct scope inner = *scope;
        const char *counter = fresh_name(scope, "i");
        const char *start = declare_index(&inner, counter, (struct index){"0", INT, 0, array.length - 1}, UNIFORM);
        append(&written, ";\nfor (%s; %s < %u; %s++) %s = %s;\n", start, counter, array.length, counter,
               element(&array, counter), random_value(&inner, array.type, array.varies));
    }
    add_symbol(scope, array);
    return removable(written);
}

const char *table_declaration(struct scope *scope)
{
    struct symbol table = {SYMBOL_ARRAY, fresh_global_name(scope, "table"), SCALAR_TYPE(palette_type(scope).scalar),
                           .space = SPACE_CONSTANT, .stride = 1};
    table.length = between(2, 20);
    const char *values = "";
    for (unsigned i = 0; i < table.length; i++)
        append(&values, "%s, ", random_literal(table.type));
    append(&scope->generator->program_scope, "%s",
           removable(text("constant %s %s[] = {%s};\n\n", type_name(table.type), table.name, values)));
    add_symbol(scope, table);
    return removable(digest(render(place(scope, &table, VARYING)), table.type));
}

const struct record *program_record(struct scope *scope)
{
    if (scope->generator->record)
        return scope->generator->record;
    struct record *record = pool_allocate(sizeof *record);
    record->name = text("struct %s", fresh_global_name(scope, "record"));
    record->field_count = between(2, MAX_FIELDS - 1);
    const char *fields = "";
    for (unsigned i = 0; i < record->field_count; i++) {
        struct symbol *field = &record->fields[i];
        *field = new_variable(scope, i > 0 && percent(35) ? SYMBOL_ARRAY : SYMBOL_VALUE, "f");
        field->varies = VARYING;
        if (i == 0)
            field->type = SCALAR_TYPE(UINT);
        if (field->kind == SYMBOL_ARRAY)
            field->length = between(2, 5);
        append(&fields, "%s %s%s;\n", type_name(field->type), field->name,
               field->length ? text("[%u]", field->length) : "");
    }
    append(&scope->generator->program_scope, "%s", removable(text("%s {\n%s};\n\n", record->name, fields)));
    scope->generator->record = record;
    return record;
}

const char *record_initialiser(const struct scope *scope, const struct record *record)
{
    const char *written = "";
    for (unsigned i = 0; i < record->field_count; i++) {
        const struct symbol *field = &record->fields[i];
        append(&written, "%s%s", i ? ", " : "",
               field->length ? element_list(scope, field) : expression(scope, field->type, VARYING, 0));
    }
    return text("{%s}", written);
}

/* An array of them is used through two pointers, which may be equal. */
const char *record_declaration(struct scope *scope)
{
    const struct record *record = program_record(scope);
    const char *name = fresh_name(scope, "r");
    const char *first = record_initialiser(scope, record);
    if (percent(65)) {
        add_record(scope, name, record, SPACE_PRIVATE);
        return removable(text("%s %s = %s;\n", record->name, name, first));
    }
    struct symbol array = {SYMBOL_RECORD, name, .varies = VARYING, .writable = true, .record = record};
    const char *written = text("%s %s[3] = {%s, %s};\n", record->name, name, first, record_initialiser(scope, record));
    for (int i = 0; i < 2; i++) {
        struct symbol pointer = pointer_to(scope, &array);
        const char *index = index_below(scope, random_variation(VARYING), 3).text;
        append(&written, "%s", removable(text("%s%s = &%s[%s];\n", pointer_type(&pointer), pointer.name, name, index)));
        add_pointer(scope, pointer);
    }
    return removable(written);
}
