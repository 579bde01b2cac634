/* Programs and their builds. */
#include "os/path.h"
#include "trace/objects.h"

#include <stdlib.h>
#include <string.h>

typedef void build_callback(cl_program, void *);

static uint64_t track_program(const char *function, cl_program program, cl_context context, uint64_t content,
                              const char *source)
{
    return object_add((struct object){.handle = program, .kind = OBJECT_PROGRAM, .content = content},
                      (struct object_record){.parent = object_copy(context, OBJECT_CONTEXT).id}, function, source);
}

/* A length may count a final NUL. */
static size_t piece_length(const char **strings, const size_t *lengths, cl_uint index)
{
    return lengths && lengths[index] ? strnlen(strings[index], lengths[index]) : strlen(strings[index]);
}

static uint64_t track_source(const char *function, cl_program program, cl_context context, cl_uint count,
                             const char **strings, const size_t *lengths)
{
    size_t size = 0;
    for (cl_uint i = 0; i < count; i++)
        size += piece_length(strings, lengths, i);
    char *source = malloc(size + 1);
    if (!source)
        return track_program(function, program, context, 0, NULL);
    char *end = source;
    for (cl_uint i = 0; i < count; i++)
        end = mempcpy(end, strings[i], piece_length(strings, lengths, i));
    *end = '\0';
    uint64_t id = track_program(function, program, context, content_hash(source, size, 0), source);
    free(source);
    return id;
}

EXPORT cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings,
                                            const size_t *lengths, cl_int *errcode_ret)
{
    CREATE(cl_program, next()->clCreateProgramWithSource(context, count, strings, lengths, &status),
           track_source(__func__, created, context, count, strings, lengths));
}

EXPORT cl_program clCreateProgramWithBinary(cl_context context, cl_uint num_devices, const cl_device_id *device_list,
                                            const size_t *lengths, const unsigned char **binaries,
                                            cl_int *binary_status, cl_int *errcode_ret)
{
    CREATE(
        cl_program,
        next()->clCreateProgramWithBinary(context, num_devices, device_list, lengths, binaries, binary_status, &status),
        track_program(__func__, created, context, content_hash(binaries[0], lengths[0], 0), NULL));
}

EXPORT cl_program clCreateProgramWithIL(cl_context context, const void *il, size_t length, cl_int *errcode_ret)
{
    CREATE(cl_program, next()->clCreateProgramWithIL(context, il, length, &status),
           track_program(__func__, created, context, content_hash(il, length, 0), NULL));
}

EXPORT cl_program clCreateProgramWithBuiltInKernels(cl_context context, cl_uint num_devices,
                                                    const cl_device_id *device_list, const char *kernel_names,
                                                    cl_int *errcode_ret)
{
    CREATE(cl_program,
           next()->clCreateProgramWithBuiltInKernels(context, num_devices, device_list, kernel_names, &status),
           track_program(__func__, created, context, 0, NULL));
}

/* Other constants make another program, whose build is no repeat. */
EXPORT cl_int clSetProgramSpecializationConstant(cl_program program, cl_uint spec_id, size_t spec_size,
                                                 const void *spec_value)
{
    cl_int status = next()->clSetProgramSpecializationConstant(program, spec_id, spec_size, spec_value);
    trace_lock();
    struct object *object = object_find(program, OBJECT_PROGRAM);
    if (status == CL_SUCCESS && object)
        object->content = content_hash(spec_value, spec_size, object->content + spec_id);
    trace_unlock();
    return call_checked(__func__, status);
}

/* Returns NULL when the log is empty. */
static char *build_log(cl_program program, cl_device_id device)
{
    size_t size = 0;
    if (next()->clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size) != CL_SUCCESS || size <= 1)
        return NULL;
    char *log = calloc(size + 1, 1);
    if (log)
        next()->clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    return log;
}

static bool build_failed_on(cl_program program, cl_device_id device)
{
    cl_build_status status = CL_BUILD_NONE;
    next()->clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_STATUS, sizeof status, &status, NULL);
    return status == CL_BUILD_ERROR;
}

/* The device on which the build failed, or else the first that it was for. */
static cl_device_id build_device(cl_program program, cl_uint count, const cl_device_id *devices, bool failed)
{
    cl_device_id all[64] = {0};
    if (!count || !devices) {
        size_t size = 0;
        if (next()->clGetProgramInfo(program, CL_PROGRAM_DEVICES, sizeof all, (void *)all, &size) != CL_SUCCESS)
            return NULL;
        devices = all;
        count = (cl_uint)(size / sizeof(cl_device_id));
    }
    for (cl_uint i = 0; failed && i < count; i++)
        if (build_failed_on(program, devices[i]))
            return devices[i];
    return devices[0];
}

static cl_int end_build(struct call *call, cl_program program, cl_uint count, const cl_device_id *devices,
                        const char *options, cl_int *error)
{
    struct object object = object_copy(program, OBJECT_PROGRAM);
    bool failed = call->record.status != CL_SUCCESS;
    bool handles_valid = object.id && call->record.status != CL_INVALID_DEVICE;
    cl_device_id device = handles_valid ? build_device(program, count, devices, failed) : NULL;
    char *log = failed && device ? build_log(program, device) : NULL;
    char *directory = os_working_folder();
    struct build_record build = {.start = call->record.start,
                                 .end = call->record.end,
                                 .status = call->record.status,
                                 .program = object.id,
                                 .device = device_id(device),
                                 .content = object.content};
    trace_write(RECORD(RECORD_BUILD, build, call->function, options ? options : "", directory ? directory : "", log));
    free(directory);
    free(log);
    call->record.subject = object.id;
    return call_end(call, error);
}

EXPORT cl_int clBuildProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list,
                             const char *options, build_callback *pfn_notify, void *user_data)
{
    struct call call = call_begin(__func__, ACTIVITY_BUILD);
    call_returned(&call, next()->clBuildProgram(program, num_devices, device_list, options, pfn_notify, user_data));
    return end_build(&call, program, num_devices, device_list, options, NULL);
}

EXPORT cl_int clCompileProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list,
                               const char *options, cl_uint num_input_headers, const cl_program *input_headers,
                               const char **header_include_names, build_callback *pfn_notify, void *user_data)
{
    struct call call = call_begin(__func__, ACTIVITY_BUILD);
    call_returned(&call, next()->clCompileProgram(program, num_devices, device_list, options, num_input_headers,
                                                  input_headers, header_include_names, pfn_notify, user_data));
    return end_build(&call, program, num_devices, device_list, options, NULL);
}

EXPORT cl_program clLinkProgram(cl_context context, cl_uint num_devices, const cl_device_id *device_list,
                                const char *options, cl_uint num_input_programs, const cl_program *input_programs,
                                build_callback *pfn_notify, void *user_data, cl_int *errcode_ret)
{
    struct call call = call_begin(__func__, ACTIVITY_BUILD);
    cl_int status = CL_SUCCESS;
    cl_program program = next()->clLinkProgram(context, num_devices, device_list, options, num_input_programs,
                                               input_programs, pfn_notify, user_data, &status);
    call_returned(&call, status);
    if (program) { /* A failed link may give one too, to carry the log. */
        struct link_record link = {.program = track_program(__func__, program, context, 0, NULL)};
        for (cl_uint i = 0; input_programs && i < num_input_programs; i++) {
            link.input = object_copy(input_programs[i], OBJECT_PROGRAM).id;
            trace_write(RECORD(RECORD_LINK, link, NULL));
        }
    }
    end_build(&call, program, num_devices, device_list, options, errcode_ret);
    return program;
}
