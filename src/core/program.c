#include "core/program.h"

#include "core/process.h"

#include <stdlib.h>

enum { CLAIMED = -1 };

static void destroy_program(void *object)
{
    cl_program program = object;
    for (cl_uint slot = 0; slot < program->slot_count; slot++) {
        build_release(program->slots[slot].latest);
        build_release(program->slots[slot].loaded);
    }
    text_free(&program->source);
    text_free(&program->specialised_il);
    object_release(program->context);
    free(program);
}

cl_program program_create(cl_context context, enum program_origin origin, const cl_device_id *devices,
                          cl_uint device_count)
{
    cl_program program = calloc(1, sizeof *program + device_count * sizeof *program->slots);
    if (!program)
        return NULL;
    object_init(&program->object, OBJECT_PROGRAM, destroy_program);
    program->context = context;
    object_retain(context);
    program->origin = origin;
    program->slot_count = device_count;
    for (cl_uint slot = 0; slot < device_count; slot++) {
        program->slots[slot].device = devices[slot];
        program->slots[slot].latest = build_create(devices[slot], NULL);
        if (!program->slots[slot].latest) {
            object_release(program);
            return NULL;
        }
    }
    return program;
}

int program_find_slot(cl_program program, cl_device_id device)
{
    for (; device; device = device->parent)
        for (cl_uint slot = 0; slot < program->slot_count; slot++)
            if (program->slots[slot].device == device)
                return (int)slot;
    return -1;
}

struct build *program_latest_build(cl_program program, cl_uint slot)
{
    process_lock();
    struct build *build = build_retain(program->slots[slot].latest);
    process_unlock();
    return build;
}

struct build *program_any_executable(cl_program program)
{
    for (cl_uint slot = 0; slot < program->slot_count; slot++) {
        struct build *build = program_latest_build(program, slot);
        if (build->code)
            return build;
        build_release(build);
    }
    return NULL;
}

static bool slot_has_build(cl_program program, int slot)
{
    struct build *build = program_latest_build(program, (cl_uint)slot);
    bool has_build = build->status != CL_BUILD_NONE || program->slots[slot].loaded || program->slots[slot].is_building;
    build_release(build);
    return has_build;
}

int program_serving_slot(cl_program program, cl_device_id device)
{
    for (cl_device_id whole = device; whole; whole = whole->parent) {
        int slot = program_find_slot(program, whole);
        if (slot >= 0 && slot_has_build(program, slot))
            return slot;
    }
    return program_find_slot(program, device);
}

struct build *program_linkable_build(cl_program program, cl_device_id device)
{
    int slot = program_serving_slot(program, device);
    if (slot < 0)
        return NULL;
    struct build *build = program_latest_build(program, (cl_uint)slot);
    if (build->module.kind == MODULE_OBJECT || build->module.kind == MODULE_LIBRARY)
        return build;
    build_release(build);
    return NULL;
}

bool program_claim(cl_program program)
{
    int unused = 0;
    return atomic_compare_exchange_strong(&program->users, &unused, CLAIMED);
}

void program_end_claim(cl_program program)
{
    atomic_store(&program->users, 0);
}

bool program_attach_kernel(cl_program program)
{
    int users = atomic_load(&program->users);
    while (users != CLAIMED && !atomic_compare_exchange_weak(&program->users, &users, users + 1)) {
    }
    return users != CLAIMED;
}

void program_detach_kernel(cl_program program)
{
    atomic_fetch_sub(&program->users, 1);
}

static enum build_result translate(cl_program program, const struct program_slot *slot, const struct build_order *order,
                                   struct build *build)
{
    struct text il = {0};
    if (program->origin == ORIGIN_IL) {
        process_lock();
        text_append(&il, program->specialised_il.data, program->specialised_il.size);
        process_unlock();
        if (il.failed)
            return BUILD_NO_MEMORY;
    }
    enum source_form form = program->origin == ORIGIN_IL ? FORM_SPIRV : FORM_TEXT;
    const struct text *source = form == FORM_SPIRV ? &il : &program->source;
    if (slot_has_spir(slot)) {
        form = FORM_SPIR;
        source = &slot->loaded->module.bitcode;
    }
    struct compile_request request = {.target = device_description(build->device)->target,
                                      .options = order->options,
                                      .source = {NULL, source->data, source->size},
                                      .form = form,
                                      .headers = order->headers,
                                      .header_count = order->header_count};
    enum build_result result =
        (order->stops_at_object ? module_compile : module_build)(&request, &build->module, &build->log);
    text_free(&il);
    return result;
}

static enum build_result link_inputs(const struct build_order *order, struct build *build)
{
    struct build **inputs = (struct build **)calloc(order->input_count, sizeof *inputs);
    const struct module **modules = (const struct module **)calloc(order->input_count, sizeof *modules);
    enum build_result result = BUILD_NO_MEMORY;
    cl_uint count = 0;
    if (inputs && modules) {
        for (cl_uint index = 0; index < order->input_count; index++) {
            inputs[count] = program_linkable_build(order->inputs[index], build->device);
            if (inputs[count]) {
                modules[count] = &inputs[count]->module;
                count++;
            }
        }
        result = module_link(modules, count, order->options, &build->module, &build->log);
    }
    while (count)
        build_release(inputs[--count]);
    free((void *)inputs);
    free((void *)modules);
    return result;
}

static enum build_result build_slot(cl_program program, struct program_slot *slot, const struct build_order *order)
{
    struct build *build = build_create(slot->device, order->options);
    if (!build)
        return BUILD_NO_MEMORY;
    enum build_result result;
    if (program->origin == ORIGIN_LINK)
        result = link_inputs(order, build);
    else if (program->origin == ORIGIN_BINARY && !slot_has_spir(slot))
        result = module_rebuild(&slot->loaded->module, order->options, &build->module, &build->log);
    else
        result = translate(program, slot, order, build);
    result = build_conclude(build, result);

    process_lock();
    struct build *replaced = slot->latest;
    slot->latest = build;
    process_unlock();
    build_release(replaced);
    return result;
}

enum build_result program_build(cl_program program, const struct build_order *order)
{
    enum build_result first_failure = BUILD_SUCCEEDED;
    for (struct program_slot *slot = program->slots; slot < program->slots + program->slot_count; slot++) {
        if (!slot->is_building)
            continue;
        enum build_result result = build_slot(program, slot, order);
        slot->is_building = false;
        if (first_failure == BUILD_SUCCEEDED)
            first_failure = result;
    }
    return first_failure;
}
