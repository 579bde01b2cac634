#include "core/context.h"

#include "core/svm.h"
#include "util/environment.h"
#include "util/numbers.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static void free_context(void *object)
{
    cl_context context = object;
    for (struct destructor next; destructor_take(&context->destructors, &next);)
        ((context_destructor *)next.function)(context, next.user_data);
    svm_free_all(context);
    for (cl_uint i = 0; i < context->device_count; i++)
        object_release(context->devices[i]);
    free(context);
}

static void destroy_context(void *object)
{
    cl_context context = object;
    if (context->gl)
        context->close_gl(context->gl);
    if (context->destructors)
        courier_send_or_run(&context->errand, free_context, context);
    else
        free_context(context);
}

static bool lists_device(cl_context context, cl_device_id device)
{
    for (cl_uint i = 0; i < context->device_count; i++)
        if (context->devices[i] == device)
            return true;
    return false;
}

static void note_gpu(cl_context context, cl_device_id gpu)
{
    if (!context->first_gpu)
        context->first_gpu = gpu;
    if (!device_capabilities(gpu)->svm)
        context->has_gpu_without_svm = true;
    else if (!context->svm_gpu)
        context->svm_gpu = gpu;
}

cl_context context_create(const cl_device_id *devices, cl_uint device_count)
{
    cl_context context = calloc(1, sizeof *context + device_count * sizeof(cl_device_id));
    if (!context)
        return NULL;
    object_init(&context->object, OBJECT_CONTEXT, destroy_context);
    for (cl_uint i = 0; i < device_count; i++) {
        if (lists_device(context, devices[i]))
            continue;
        object_retain(devices[i]);
        context->devices[context->device_count++] = devices[i];
        if (gpu_operations(devices[i]))
            note_gpu(context, devices[i]);
        else
            context->has_cpu = true;
    }
    return context;
}

bool context_has_device(cl_context context, cl_device_id device)
{
    for (; device; device = device->parent)
        if (lists_device(context, device))
            return true;
    return false;
}

size_t context_max_allocation(cl_context context)
{
    size_t largest = 0;
    for (cl_uint i = 0; i < context->device_count; i++)
        largest = max_size(largest, device_description(context->devices[i])->max_allocation_size);
    return largest;
}

size_t context_memory_size(cl_context context)
{
    size_t largest = 0;
    for (cl_uint i = 0; i < context->device_count; i++)
        largest = max_size(largest, device_description(context->devices[i])->global_memory_size);
    return largest;
}

void context_report(cl_context context, const char *format, ...)
{
    char line[LONGEST_REPORT];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    if (environment_flag("CLARION_LOG", false))
        fprintf(stderr, "clarion: %s\n", line);
    if (context && context->listener)
        context->listener(line, NULL, 0, context->listener_data);
}
