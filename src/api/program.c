/* Creating programs. */
#include "api/program.h"

#include "api/motion_estimate.h"
#include "core/process.h"
#include "toolchain/spirv.h"

#include <string.h>

bool check_program(struct call *call, cl_program program, const char *argument)
{
    return check_object(call, program, OBJECT_PROGRAM, argument) &&
           check_same_context(call, program->context, argument);
}

bool check_device_list(struct call *call, cl_uint count, const cl_device_id *devices)
{
    if (!api_require(call, !devices == !count, CL_INVALID_VALUE, "num_devices is %u, but device_list is %s", count,
                     devices ? "given" : "NULL"))
        return false;
    for (cl_uint index = 0; index < count; index++)
        if (!check_object(call, devices[index], OBJECT_DEVICE, "each of device_list") ||
            !api_require(call, context_has_device(call->context, devices[index]), CL_INVALID_DEVICE,
                         "device_list[%u] is not in the context", index))
            return false;
    return true;
}

struct build *require_executable(struct call *call, cl_program program)
{
    struct build *build = program_any_executable(program);
    if (!build)
        api_error(call, CL_INVALID_PROGRAM_EXECUTABLE, "program has not been built into an executable");
    return build;
}

/* Releases the program if the call has failed. */
static cl_program finish_creation(struct call *call, cl_program program, cl_int *errcode_ret)
{
    if (program && call->status != CL_SUCCESS) {
        object_release(program);
        program = NULL;
    }
    return api_result(call, program, errcode_ret);
}

static cl_program create_for_context(struct call *call, enum program_origin origin)
{
    cl_program program = program_create(call->context, origin, call->context->devices, call->context->device_count);
    check_allocated(call, program);
    return program;
}

static bool check_strings(struct call *call, cl_uint count, const char **strings)
{
    if (!api_require(call, count && strings, CL_INVALID_VALUE, "%s", count ? "strings is NULL" : "count is 0"))
        return false;
    for (cl_uint index = 0; index < count; index++)
        if (!api_require(call, strings[index], CL_INVALID_VALUE, "strings[%u] is NULL", index))
            return false;
    return true;
}

/* A string ends at its first NUL. Lengths often count that, or are the size of a buffer that the text did not fill. */
static void append_string(struct text *source, const char *string, size_t length)
{
    text_append(source, string, length ? strnlen(string, length) : strlen(string));
}

cl_program CL_API_CALL clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings,
                                                 const size_t *lengths, cl_int *errcode_ret)
{
    struct call call = API_CALL;
    cl_program program = NULL;
    if (check_context(&call, context) && check_strings(&call, count, strings) &&
        (program = create_for_context(&call, ORIGIN_SOURCE))) {
        for (cl_uint index = 0; index < count; index++)
            append_string(&program->source, strings[index], lengths ? lengths[index] : 0);
        check_allocated(&call, !program->source.failed);
    }
    return finish_creation(&call, program, errcode_ret);
}

cl_program CL_API_CALL clCreateProgramWithIL(cl_context context, const void *il, size_t length, cl_int *errcode_ret)
{
    struct call call = API_CALL;
    cl_program program = NULL;
    if (check_context(&call, context) &&
        api_require(&call, il && length, CL_INVALID_VALUE, "%s", il ? "length is 0" : "il is NULL") &&
        (program = create_for_context(&call, ORIGIN_IL))) {
        text_append(&program->source, il, length);
        text_append(&program->specialised_il, il, length);
        const char *fault = NULL;
        if (check_allocated(&call, !program->source.failed && !program->specialised_il.failed))
            fault = spirv_prepare(program->specialised_il.data, length);
        if (fault)
            api_error(&call, CL_INVALID_VALUE, "il %s", fault);
    }
    return finish_creation(&call, program, errcode_ret);
}

static cl_int load_binary(struct call *call, struct program_slot *slot, cl_uint index, const void *binary, size_t size)
{
    if (!api_require(call, binary && size, CL_INVALID_VALUE, "binaries[%u] is NULL or its length is 0", index))
        return call->status;
    const char *fault = module_unpack(binary, size, &slot->latest->module);
    if (!api_require(call, !fault, CL_INVALID_BINARY, "binaries[%u] %s", index, fault) ||
        !check_allocated(call, !slot->latest->module.bitcode.failed))
        return call->status;
    slot->loaded = build_retain(slot->latest);
    return CL_SUCCESS;
}

static bool check_given_device_list(struct call *call, cl_uint count, const cl_device_id *devices)
{
    return api_require(call, devices, CL_INVALID_VALUE, "device_list is NULL") &&
           check_device_list(call, count, devices);
}

cl_program CL_API_CALL clCreateProgramWithBinary(cl_context context, cl_uint num_devices,
                                                 const cl_device_id *device_list, const size_t *lengths,
                                                 const unsigned char **binaries, cl_int *binary_status,
                                                 cl_int *errcode_ret)
{
    struct call call = API_CALL;
    cl_program program = NULL;
    if (check_context(&call, context) && check_given_device_list(&call, num_devices, device_list) &&
        api_require(&call, lengths && binaries, CL_INVALID_VALUE, "%s is NULL", lengths ? "binaries" : "lengths") &&
        check_allocated(&call, (program = program_create(context, ORIGIN_BINARY, device_list, num_devices)))) {
        for (cl_uint index = 0; index < num_devices; index++) {
            cl_int status = load_binary(&call, &program->slots[index], index, binaries[index], lengths[index]);
            if (binary_status)
                binary_status[index] = status;
        }
    }
    return finish_creation(&call, program, errcode_ret);
}

/* Spaces around a name, and a semicolon after the last, mean nothing. */
static bool check_built_in_names(struct call *call, const char *names)
{
    static const char separators[] = "; ";
    if (!check_pointer(call, names, "kernel_names"))
        return false;
    names += strspn(names, separators);
    do {
        size_t length = strcspn(names, separators);
        if (length != strlen(MOTION_ESTIMATE_KERNEL) || memcmp(names, MOTION_ESTIMATE_KERNEL, length) != 0)
            return api_error(call, CL_INVALID_VALUE,
                             "kernel_names has '%.*s', but the only built-in kernel is " MOTION_ESTIMATE_KERNEL,
                             (int)length, names);
        names += length + strspn(names + length, separators);
    } while (*names);
    return true;
}

static void build_built_in(struct call *call, cl_program program)
{
    append_string(&program->source, motion_estimate_source, 0);
    if (!check_allocated(call, !program->source.failed))
        return;
    for (cl_uint slot = 0; slot < program->slot_count; slot++)
        program->slots[slot].is_building = true;
    enum build_result result = program_build(program, &(struct build_order){.options = "-cl-std=CL3.0"});
    if (result == BUILD_SUCCEEDED || !check_allocated(call, result != BUILD_NO_MEMORY))
        return;
    struct build *build = program_latest_build(program, 0);
    report_log(call, CL_OUT_OF_RESOURCES, "CL_OUT_OF_RESOURCES", &build->log);
    build_release(build);
}

cl_program CL_API_CALL clCreateProgramWithBuiltInKernels(cl_context context, cl_uint num_devices,
                                                         const cl_device_id *device_list, const char *kernel_names,
                                                         cl_int *errcode_ret)
{
    struct call call = API_CALL;
    cl_program program = NULL;
    if (check_context(&call, context) && check_given_device_list(&call, num_devices, device_list) &&
        check_built_in_names(&call, kernel_names) &&
        check_allocated(&call, (program = program_create(context, ORIGIN_BUILT_IN, device_list, num_devices))))
        build_built_in(&call, program);
    return finish_creation(&call, program, errcode_ret);
}

cl_int CL_API_CALL clRetainProgram(cl_program program)
{
    return api_retain(__func__, program, OBJECT_PROGRAM);
}

cl_int CL_API_CALL clReleaseProgram(cl_program program)
{
    return api_release(__func__, program, OBJECT_PROGRAM);
}

cl_int CL_API_CALL clSetProgramReleaseCallback(cl_program program, void(CL_CALLBACK *pfn_notify)(cl_program, void *),
                                               void *user_data)
{
    (void)pfn_notify;
    (void)user_data;
    struct call call = API_CALL;
    if (check_program(&call, program, "program"))
        api_error(&call, CL_INVALID_OPERATION, "program has no device that runs destructors of its variables");
    return call.status;
}

cl_int CL_API_CALL clSetProgramSpecializationConstant(cl_program program, cl_uint spec_id, size_t spec_size,
                                                      const void *spec_value)
{
    struct call call = API_CALL;
    if (!check_program(&call, program, "program") ||
        !api_require(&call, program->origin == ORIGIN_IL, CL_INVALID_PROGRAM, "program was not created from SPIR-V"))
        return call.status;
    struct text *il = &program->specialised_il;
    process_lock();
    size_t size = spirv_constant_size(il->data, il->size, spec_id);
    if (size && size == spec_size && spec_value)
        spirv_set_constant(il->data, il->size, spec_id, spec_value);
    process_unlock();
    if (!size)
        api_error(&call, CL_INVALID_SPEC_ID, "spec_id %u names no constant of the module", spec_id);
    else if (size != spec_size)
        api_error(&call, CL_INVALID_VALUE, "spec_size is %zu, but the constant takes %zu bytes", spec_size, size);
    else if (!spec_value)
        api_error(&call, CL_INVALID_VALUE, "spec_value is NULL");
    return call.status;
}
