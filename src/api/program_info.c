#include "api/info.h"
#include "api/program.h"

#include <string.h>

static void answer_devices(const void *subject, struct info_reply *reply)
{
    const struct _cl_program *program = subject;
    for (cl_uint slot = 0; slot < program->slot_count; slot++)
        INFO_APPEND(reply, cl_device_id, program->slots[slot].device);
}

static void answer_source(const void *subject, struct info_reply *reply)
{
    const struct _cl_program *program = subject;
    info_append_string(reply, program->origin == ORIGIN_SOURCE ? text_string(&program->source) : "");
}

static void answer_il(const void *subject, struct info_reply *reply)
{
    const struct _cl_program *program = subject;
    if (program->origin == ORIGIN_IL)
        info_append(reply, program->source.data, program->source.size);
}

static size_t binary_size(cl_program program, const struct build *build)
{
    return program->origin == ORIGIN_BUILT_IN ? 0 : module_binary_size(&build->module);
}

static void answer_binary_sizes(const void *subject, struct info_reply *reply)
{
    cl_program program = (cl_program)subject;
    for (cl_uint slot = 0; slot < program->slot_count; slot++) {
        struct build *build = program_latest_build(program, slot);
        INFO_APPEND(reply, size_t, binary_size(program, build));
        build_release(build);
    }
}

/* The application's array is not written: it says where the binaries go. */
static void answer_binaries(const void *subject, struct info_reply *reply)
{
    cl_program program = (cl_program)subject;
    reply->size = program->slot_count * sizeof(void *);
    for (cl_uint slot = 0; reply->value && reply->size <= reply->capacity && slot < program->slot_count; slot++) {
        void *destination = ((void **)reply->value)[slot];
        struct build *build = program_latest_build(program, slot);
        if (destination && binary_size(program, build)) {
            module_pack(&build->module, destination);
            module_expect_reload(&build->module);
        }
        build_release(build);
    }
}

static const struct info_row program_info[] = {
    INFO_COMPUTED(CL_PROGRAM_REFERENCE_COUNT, info_reference_count),
    INFO_FIELD(CL_PROGRAM_CONTEXT, struct _cl_program, cl_context, context),
    INFO_FIELD(CL_PROGRAM_NUM_DEVICES, struct _cl_program, cl_uint, slot_count),
    INFO_COMPUTED(CL_PROGRAM_DEVICES, answer_devices),
    INFO_COMPUTED(CL_PROGRAM_SOURCE, answer_source),
    INFO_COMPUTED(CL_PROGRAM_IL, answer_il),
    INFO_COMPUTED(CL_PROGRAM_BINARY_SIZES, answer_binary_sizes),
    INFO_COMPUTED(CL_PROGRAM_BINARIES, answer_binaries),
    {0},
};

static void answer_kernel_count(const void *subject, struct info_reply *reply)
{
    INFO_APPEND(reply, size_t, module_metadata(subject)->kernel_count);
}

static void answer_kernel_names(const void *subject, struct info_reply *reply)
{
    for (uint32_t index = 0; index < module_metadata(subject)->kernel_count; index++) {
        const char *name = metadata_at(subject, module_kernels(subject)[index].name);
        info_append(reply, ";", index > 0);
        info_append(reply, name, strlen(name));
    }
    info_append_string(reply, "");
}

/* The subject is the executable's module. */
static const struct info_row executable_info[] = {
    INFO_COMPUTED(CL_PROGRAM_NUM_KERNELS, answer_kernel_count),
    INFO_COMPUTED(CL_PROGRAM_KERNEL_NAMES, answer_kernel_names),
    INFO_CONSTANT(CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT, cl_bool, CL_FALSE),
    INFO_CONSTANT(CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT, cl_bool, CL_FALSE),
    {0},
};

cl_int CL_API_CALL clGetProgramInfo(cl_program program, cl_program_info param_name, size_t param_value_size,
                                    void *param_value, size_t *param_value_size_ret)
{
    struct call call = API_CALL;
    struct info_request request = {param_value_size, param_value, param_value_size_ret};
    if (!check_program(&call, program, "program"))
        return call.status;
    if (!info_has(executable_info, param_name))
        return info_answer(&call, program_info, program, param_name, request);
    struct build *build = require_executable(&call, program);
    if (build)
        info_answer(&call, executable_info, &build->module, param_name, request);
    build_release(build);
    return call.status;
}

struct build_subject {
    const struct build *build;
    cl_build_status status;
    cl_program_binary_type binary_type;
    size_t variable_bytes;
};

static void answer_options(const void *subject, struct info_reply *reply)
{
    info_append_string(reply, text_string(&((const struct build_subject *)subject)->build->options));
}

static void answer_log(const void *subject, struct info_reply *reply)
{
    info_append_string(reply, text_string(&((const struct build_subject *)subject)->build->log));
}

static const struct info_row build_info[] = {
    INFO_FIELD(CL_PROGRAM_BUILD_STATUS, struct build_subject, cl_build_status, status),
    INFO_COMPUTED(CL_PROGRAM_BUILD_OPTIONS, answer_options),
    INFO_COMPUTED(CL_PROGRAM_BUILD_LOG, answer_log),
    INFO_FIELD(CL_PROGRAM_BINARY_TYPE, struct build_subject, cl_program_binary_type, binary_type),
    INFO_FIELD(CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE, struct build_subject, size_t, variable_bytes),
    {0},
};

_Static_assert(MODULE_OBJECT == CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT &&
                   MODULE_LIBRARY == CL_PROGRAM_BINARY_TYPE_LIBRARY &&
                   MODULE_EXECUTABLE == CL_PROGRAM_BINARY_TYPE_EXECUTABLE &&
                   MODULE_SPIR == CL_PROGRAM_BINARY_TYPE_INTERMEDIATE,
               "a module's kind is its binary type");

cl_int CL_API_CALL clGetProgramBuildInfo(cl_program program, cl_device_id device, cl_program_build_info param_name,
                                         size_t param_value_size, void *param_value, size_t *param_value_size_ret)
{
    struct call call = API_CALL;
    if (!check_program(&call, program, "program") || !check_object(&call, device, OBJECT_DEVICE, "device"))
        return call.status;
    int slot = program_serving_slot(program, device);
    if (!api_require(&call, slot >= 0, CL_INVALID_DEVICE, "device is not one of the program's"))
        return call.status;
    bool is_building = program->slots[slot].is_building;
    struct build *build = program_latest_build(program, (cl_uint)slot);
    struct build_subject subject = {build, is_building ? CL_BUILD_IN_PROGRESS : build->status, build->module.kind,
                                    build->code ? module_metadata(&build->module)->variable_bytes : 0};
    info_answer(&call, build_info, &subject, param_name,
                (struct info_request){param_value_size, param_value, param_value_size_ret});
    build_release(build);
    return call.status;
}
