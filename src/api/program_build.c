/* Building, compiling and linking programs. Each call does its work before it returns, callback or not. */
#include "api/program.h"

#include <stdlib.h>
#include <string.h>

typedef void CL_CALLBACK build_listener(cl_program program, void *user_data);

struct named_status {
    cl_int status;
    const char *name;
};

/* What a call makes of bad options, a failure, and a missing tool. */
struct build_errors {
    struct named_status bad_options, failed, no_compiler;
};

#define NAMED(status) {status, #status}

static const struct build_errors build_errors = {NAMED(CL_INVALID_BUILD_OPTIONS), NAMED(CL_BUILD_PROGRAM_FAILURE),
                                                 NAMED(CL_COMPILER_NOT_AVAILABLE)};
static const struct build_errors compile_errors = {NAMED(CL_INVALID_COMPILER_OPTIONS),
                                                   NAMED(CL_COMPILE_PROGRAM_FAILURE), NAMED(CL_COMPILER_NOT_AVAILABLE)};
static const struct build_errors link_errors = {NAMED(CL_INVALID_LINKER_OPTIONS), NAMED(CL_LINK_PROGRAM_FAILURE),
                                                NAMED(CL_LINKER_NOT_AVAILABLE)};

void report_log(struct call *call, cl_int status, const char *status_name, const struct text *log)
{
    const char *start = text_string(log), *line = strstr(start, "error");
    while (line && line > start && line[-1] != '\n')
        line--;
    if (!line)
        line = start;
    api_report(call, status, status_name, "%.*s", (int)strcspn(line, "\n"), line);
}

static void report_failure(struct call *call, cl_program program, enum build_result result,
                           const struct build_errors *errors)
{
    if (result == BUILD_SUCCEEDED || !check_allocated(call, result != BUILD_NO_MEMORY))
        return;
    struct named_status error = errors->failed;
    if (result != BUILD_FAILED)
        error = result == BUILD_BAD_OPTIONS ? errors->bad_options : errors->no_compiler;
    call->status = error.status;
    bool is_reported = false;
    for (cl_uint slot = 0; slot < program->slot_count && !is_reported; slot++) {
        struct build *build = program_latest_build(program, slot);
        is_reported = build->status == CL_BUILD_ERROR;
        if (is_reported)
            report_log(call, error.status, error.name, &build->log);
        build_release(build);
    }
}

static bool check_listener(struct call *call, build_listener *listener, const void *user_data)
{
    return api_require(call, listener || !user_data, CL_INVALID_VALUE, "user_data is given, but pfn_notify is NULL");
}

static bool check_program_devices(struct call *call, cl_program program, cl_uint count, const cl_device_id *devices)
{
    if (!check_device_list(call, count, devices))
        return false;
    for (cl_uint index = 0; index < count; index++)
        if (!api_require(call, program_find_slot(program, devices[index]) >= 0, CL_INVALID_DEVICE,
                         "device_list[%u] is not one of the program's", index))
            return false;
    return true;
}

/* Returns whether the work was begun. */
static bool build_for_devices(struct call *call, cl_program program, cl_uint count, const cl_device_id *devices,
                              const struct build_order *order)
{
    if (!api_require(call, program_claim(program), CL_INVALID_OPERATION, "program has kernels, or is being built"))
        return false;
    for (cl_uint slot = 0; slot < program->slot_count; slot++)
        program->slots[slot].is_building = count == 0;
    for (cl_uint index = 0; index < count; index++)
        program->slots[program_find_slot(program, devices[index])].is_building = true;
    enum build_result result = program_build(program, order);
    program_end_claim(program);
    report_failure(call, program, result, order->stops_at_object ? &compile_errors : &build_errors);
    return true;
}

cl_int CL_API_CALL clBuildProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list,
                                  const char *options, build_listener *pfn_notify, void *user_data)
{
    struct call call = API_CALL;
    if (check_program(&call, program, "program") && check_program_devices(&call, program, num_devices, device_list) &&
        check_listener(&call, pfn_notify, user_data) &&
        api_require(&call, program->origin != ORIGIN_LINK, CL_INVALID_OPERATION, "program came from clLinkProgram") &&
        api_require(&call, program->origin != ORIGIN_BUILT_IN, CL_INVALID_OPERATION,
                    "program has built-in kernels, which need no build") &&
        build_for_devices(&call, program, num_devices, device_list, &(struct build_order){.options = options}) &&
        pfn_notify)
        pfn_notify(program, user_data);
    return call.status;
}

static bool check_headers(struct call *call, cl_uint count, const cl_program *headers, const char **names)
{
    if (!api_require(call, !count == !headers && !count == !names, CL_INVALID_VALUE,
                     "num_input_headers is %u, so input_headers and header_include_names must both be %s", count,
                     count ? "given" : "NULL"))
        return false;
    for (cl_uint index = 0; index < count; index++)
        if (!check_program(call, headers[index], "each of input_headers") ||
            !api_require(call, headers[index]->origin == ORIGIN_SOURCE, CL_INVALID_OPERATION,
                         "input_headers[%u] has no source", index) ||
            !api_require(call, names[index] && names[index][0], CL_INVALID_VALUE,
                         "header_include_names[%u] is NULL or empty", index))
            return false;
    return true;
}

static bool can_be_compiled(cl_program program)
{
    bool has_spir = true;
    for (cl_uint slot = 0; slot < program->slot_count; slot++)
        has_spir &= slot_has_spir(&program->slots[slot]);
    return has_spir || program->origin == ORIGIN_SOURCE || program->origin == ORIGIN_IL;
}

cl_int CL_API_CALL clCompileProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list,
                                    const char *options, cl_uint num_input_headers, const cl_program *input_headers,
                                    const char **header_include_names, build_listener *pfn_notify, void *user_data)
{
    struct call call = API_CALL;
    if (!check_program(&call, program, "program") || !check_program_devices(&call, program, num_devices, device_list) ||
        !check_listener(&call, pfn_notify, user_data) ||
        !api_require(&call, can_be_compiled(program), CL_INVALID_OPERATION,
                     "program has neither source nor IL nor SPIR"))
        return call.status;
    cl_uint count = program->origin == ORIGIN_SOURCE ? num_input_headers : 0;
    if (program->origin == ORIGIN_SOURCE && !check_headers(&call, count, input_headers, header_include_names))
        return call.status;
    struct source_file *headers = calloc(count + 1, sizeof *headers);
    if (!check_allocated(&call, headers))
        return call.status;
    for (cl_uint index = 0; index < count; index++) {
        const struct text *source = &input_headers[index]->source;
        headers[index] = (struct source_file){header_include_names[index], source->data, source->size};
    }
    struct build_order order = {.options = options, .stops_at_object = true, .headers = headers, .header_count = count};
    if (build_for_devices(&call, program, num_devices, device_list, &order) && pfn_notify)
        pfn_notify(program, user_data);
    free(headers);
    return call.status;
}

static bool check_link_inputs(struct call *call, cl_uint count, const cl_program *inputs)
{
    if (!api_require(call, count && inputs, CL_INVALID_VALUE, "input_programs is NULL or num_input_programs is 0"))
        return false;
    for (cl_uint index = 0; index < count; index++)
        if (!check_program(call, inputs[index], "each of input_programs"))
            return false;
    return true;
}

/* Marks the devices for which every input has something to link. */
static bool choose_link_devices(struct call *call, cl_program program, const struct build_order *order)
{
    bool has_work = false;
    for (struct program_slot *slot = program->slots; slot < program->slots + program->slot_count; slot++) {
        cl_uint ready = 0;
        for (cl_uint index = 0; index < order->input_count; index++) {
            struct build *build = program_linkable_build(order->inputs[index], slot->device);
            ready += build != NULL;
            build_release(build);
        }
        if (!api_require(call, ready == 0 || ready == order->input_count, CL_INVALID_OPERATION,
                         "input_programs has %u compiled objects or libraries for a device, but needs all %u or none",
                         ready, order->input_count))
            return false;
        slot->is_building = ready > 0;
        has_work |= ready > 0;
    }
    return api_require(call, has_work, CL_INVALID_OPERATION, "input_programs has no compiled object or library");
}

cl_program CL_API_CALL clLinkProgram(cl_context context, cl_uint num_devices, const cl_device_id *device_list,
                                     const char *options, cl_uint num_input_programs, const cl_program *input_programs,
                                     build_listener *pfn_notify, void *user_data, cl_int *errcode_ret)
{
    struct call call = API_CALL;
    if (!check_context(&call, context) || !check_device_list(&call, num_devices, device_list) ||
        !check_link_inputs(&call, num_input_programs, input_programs) || !check_listener(&call, pfn_notify, user_data))
        return api_result(&call, NULL, errcode_ret);
    cl_program program = program_create(context, ORIGIN_LINK, device_list ? device_list : context->devices,
                                        device_list ? num_devices : context->device_count);
    if (!check_allocated(&call, program))
        return api_result(&call, NULL, errcode_ret);
    struct build_order order = {.options = options, .inputs = input_programs, .input_count = num_input_programs};
    if (choose_link_devices(&call, program, &order))
        report_failure(&call, program, program_build(program, &order), &link_errors);
    if (call.status != CL_SUCCESS && call.status != CL_LINK_PROGRAM_FAILURE) { /* That one has a log to read. */
        object_release(program);
        return api_result(&call, NULL, errcode_ret);
    }
    if (pfn_notify)
        pfn_notify(program, user_data);
    return api_result(&call, program, errcode_ret);
}

/* The compiler is a child process, so nothing stays loaded. */
cl_int CL_API_CALL clUnloadCompiler(void)
{
    return CL_SUCCESS;
}

cl_int CL_API_CALL clUnloadPlatformCompiler(cl_platform_id platform)
{
    struct call call = API_CALL;
    check_object(&call, platform, OBJECT_PLATFORM, "platform");
    return call.status;
}
