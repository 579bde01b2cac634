#include "compiler/vectorize/report.h"

#include "compiler/analysis/access.h"
#include "compiler/support/edit.h"
#include "compiler/support/files.h"
#include "compiler/support/outputs.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

static const char *const pattern_names[] = {"uniform", "contiguous", "strided", "scattered"};

/* A file's name need not be UTF-8, as JSON's strings must. */
static json_t *text_value(const char *text, size_t length)
{
    json_t *value = json_stringn(text, length);
    return value ? value : json_string("");
}

static json_t *source_position(LLVMValueRef instruction)
{
    unsigned length = 0;
    const char *file = LLVMGetDebugLocFilename(instruction, &length);
    return json_pack("{s:o,s:i,s:i}", "file", text_value(file ? file : "", length), "line",
                     LLVMGetDebugLocLine(instruction), "column", LLVMGetDebugLocColumn(instruction));
}

/* `along` has the plan's analysis last, after one for each dimension if the report is wanted in full. */
static json_t *describe_access(struct divergence *const *along, unsigned dimensions, LLVMValueRef access)
{
    static const char *const spaces[] = {"private", "global", "constant", "local", "generic"};
    const char *plain = LLVMIsALoadInst(access) ? "load" : "store", *operation = is_atomic(access) ? "atomic" : plain;
    enum access_pattern pattern = pattern_of(along[dimensions], access);
    json_t *entry = source_position(access), *by_dimension = json_array();
    for (unsigned i = 0; i < dimensions; i++)
        json_array_append_new(by_dimension, json_string(pattern_names[pattern_of(along[i], access)]));
    json_object_update_new(entry, json_pack("{s:s,s:s,s:I,s:s,s:o}", "operation", operation, "space",
                                            spaces[space_reached_by(address_of(access)) % COUNT_OF(spaces)], "bytes",
                                            (json_int_t)accessed_bytes(access), "pattern", pattern_names[pattern],
                                            "by_dimension", by_dimension));
    struct shape address = shape_of(along[dimensions], address_of(access));
    if (has_stride(address, address.stride) && !is_interleaved(access))
        json_object_set_new(entry, "stride", json_integer(address.stride));
    return entry;
}

json_t *survey_kernel(const struct item *item, const struct plan *plan, unsigned lanes)
{
    struct divergence *along[4];
    unsigned dimensions = item->variant->output == OUTPUT_REPORT ? 3 : 0, barriers = 0;
    for (unsigned i = 0; i <= dimensions; i++)
        along[i] = analyse_along(item, i < dimensions ? i : plan->lane_dimension, lanes, false);
    json_t *accesses = json_array(), *branches = json_array();
    FOR_EACH (block, along[dimensions]->cfg->order) {
        if (!(*block)->ref)
            continue;
        FOR_EACH_INSTRUCTION (instruction, (*block)->ref) {
            barriers += is_barrier(instruction);
            if (address_of(instruction) &&
                origin_of(address_of(instruction)) != LLVMGetParam(item->function, ITEM_ARGUMENTS))
                json_array_append_new(accesses, describe_access(along, dimensions, instruction));
        }
        if (flow_of(along[dimensions], *block)->branch == BRANCH_DIVERGENT && !has_rare_side(*block)) {
            json_t *branch = source_position(LLVMGetBasicBlockTerminator((*block)->ref));
            json_object_set_new(branch, "leaves_loop", json_boolean(leaves_loop(*block)));
            json_array_append_new(branches, branch);
        }
    }
    return json_pack("{s:i,s:o,s:o}", "barriers", barriers, "accesses", accesses, "divergent_branches", branches);
}

void add_outcome(json_t *report, const struct item *item, const struct plan *plan, const char *target,
                 uint64_t stack_bytes)
{
    const char *name = item->kernel->name;
    json_object_update_new(report,
                           json_pack("{s:o,s:s,s:i,s:i,s:i,s:i,s:s,s:I}", "kernel", text_value(name, strlen(name)),
                                     "target", target, "width", plan->width, "lane_dimension", plan->lane_dimension,
                                     "rows", plan->rows, "interleaved", plan->interleaved, "reason", plan->reason,
                                     "stack_bytes", (json_int_t)stack_bytes));
}

void write_report(json_t *report)
{
    write_text(json_dumps(report, JSON_COMPACT));
}

static const char *text_of(json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static long long number_of(json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

const char *explain(json_t *report, unsigned known_integers)
{
    const char *text =
        arena_format("kernel %s, for %s%s: ", text_of(report, "kernel"), text_of(report, "target"),
                     known_integers ? arena_format(", with %u of its integers as constants", known_integers) : "");
    if (number_of(report, "width") == 1 && number_of(report, "interleaved") > 1)
        return arena_format("%s%lld work-items in step, but not vectorised, as %s\n", text,
                            number_of(report, "interleaved"), text_of(report, "reason"));
    if (number_of(report, "width") == 1)
        return arena_format("%sone work-item at a time, as %s\n", text, text_of(report, "reason"));
    text = arena_format("%svectorised %lld wide along dimension %lld", text,
                        number_of(report, "width") * number_of(report, "interleaved"),
                        number_of(report, "lane_dimension"));
    if (number_of(report, "rows") > 1)
        text = arena_format("%s, %lld rows at a time", text, number_of(report, "rows"));

    unsigned counts[COUNT_OF(pattern_names)] = {0};
    size_t index;
    json_t *access;
    json_array_foreach (json_object_get(report, "accesses"), index, access)
        for (size_t i = 0; i < COUNT_OF(pattern_names); i++)
            counts[i] += !strcmp(text_of(access, "pattern"), pattern_names[i]);
    return arena_format(
        "%s, as %s\n  accesses: %u contiguous, %u uniform, %u strided, %u scattered; divergent branches: %zu; barriers: %lld\n",
        text, text_of(report, "reason"), counts[PATTERN_CONTIGUOUS], counts[PATTERN_UNIFORM], counts[PATTERN_STRIDED],
        counts[PATTERN_SCATTERED], json_array_size(json_object_get(report, "divergent_branches")),
        number_of(report, "barriers"));
}
