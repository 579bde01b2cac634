#include "cli/build/on_device.h"

#include "cli/opencl/errors.h"
#include "cli/opencl/session.h"
#include "cli/support/files.h"
#include "cli/support/terminal.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { BUILD_SECONDS = 300 };

struct request {
    const char *text, *options, *binary_path;
};

static void carry_request(struct parcel *parcel, void *value)
{
    struct request *request = value;
    carry_text(parcel, (void *)&request->text);
    carry_text(parcel, (void *)&request->options);
    carry_text(parcel, (void *)&request->binary_path);
}

static void add_resource(json_t *entry, struct session *session, cl_kernel kernel, const char *key, cl_uint query)
{
    cl_ulong bytes;
    size_t items;
    bool is_bytes = string_ends_with(key, "_bytes");
    if (cl.GetKernelWorkGroupInfo(kernel, session->device, query, is_bytes ? sizeof bytes : sizeof items,
                                  is_bytes ? (void *)&bytes : &items, NULL) == CL_SUCCESS)
        json_object_set_new(entry, key, json_integer((json_int_t)(is_bytes ? bytes : items)));
}

static json_t *describe_kernel(struct session *session, cl_kernel kernel)
{
    size_t size;
    cl_uint arguments;
    CHECKED(GetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME, 0, NULL, &size);
    char *name = session_allocate(session, size + 1, 1);
    CHECKED(GetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME, size, name, NULL);
    CHECKED(GetKernelInfo, kernel, CL_KERNEL_NUM_ARGS, sizeof arguments, &arguments, NULL);
    json_t *entry = json_pack("{s:o, s:i}", "kernel", json_text(name), "arguments", (int)arguments);
    add_resource(entry, session, kernel, "local_bytes", CL_KERNEL_LOCAL_MEM_SIZE);
    add_resource(entry, session, kernel, "max_group_size", CL_KERNEL_WORK_GROUP_SIZE);
    if (session->version >= 110) {
        add_resource(entry, session, kernel, "private_bytes", CL_KERNEL_PRIVATE_MEM_SIZE);
        add_resource(entry, session, kernel, "group_size_multiple", CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE);
    }
    return entry;
}

static json_t *describe_kernels(struct session *session, cl_program program)
{
    cl_uint count = 0;
    CHECKED(CreateKernelsInProgram, program, 0, NULL, &count);
    cl_kernel *kernels = session_allocate(session, count, sizeof *kernels);
    if (count)
        CHECKED(CreateKernelsInProgram, program, count, kernels, NULL);
    json_t *entries = json_array();
    for (cl_uint i = 0; i < count; i++) {
        json_array_append_new(entries, describe_kernel(session, kernels[i]));
        cl.ReleaseKernel(kernels[i]);
    }
    return entries;
}

/* A write that fails is the user's to mend, not the driver's, so the parent reports it. */
static void save_binary(cl_program program, const char *path, json_t *result)
{
    size_t size;
    unsigned char *binary = program_binary(program, &size);
    if (!binary)
        child_fail("the driver gives no program binaries");
    if (!write_whole_file(path, binary, size))
        json_object_set_new(result, "write_error", json_integer(errno));
    free(binary);
}

static json_t *build(struct session *session, size_t step, void *context)
{
    (void)step;
    const struct request *request = context;
    if (!device_number(session->device, CL_DEVICE_COMPILER_AVAILABLE))
        child_fail(NO_COMPILER);
    const char *text = request->text;
    size_t size = strlen(text);
    cl_int error;
    cl_program program = cl.CreateProgramWithSource(session->context, 1, &text, &size, &error);
    child_check(error, "clCreateProgramWithSource");
    error = cl.BuildProgram(program, 1, &session->device, request->options, NULL, NULL);
    child_send(json_pack("{s:o}", "log", json_take_text(session_build_log(session, program))));

    json_t *result = json_pack("{s:s}", "status", error ? "failed" : "built");
    if (error)
        json_object_set_new(result, "reason", json_format("clBuildProgram returned %s (%d)", error_name(error), error));
    else
        json_object_set_new(result, "kernels", describe_kernels(session, program));
    if (!error && request->binary_path)
        save_binary(program, request->binary_path, result);
    cl.ReleaseProgram(program);
    return result;
}

json_t *build_on_device(const struct device *device, const struct source *source, const char *binary_path)
{
    struct request request = {source->text, source->options, binary_path};
    json_t *result = session_run_one(
        device, (struct steps){.run = build, .context = CARGO(request, carry_request), .seconds = BUILD_SECONDS});
    int error = (int)member_integer(result, "write_error");
    if (error)
        fail(STATUS_USAGE, "cannot write %s: %s", binary_path, strerror(error));
    if (!json_object_get(result, "kernels"))
        json_object_set_new(result, "kernels", json_array());
    return result;
}
