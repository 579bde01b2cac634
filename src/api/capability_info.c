#include "api/capability_info.h"

#include "api/command_buffer_abi.h"
#include "api/device_queue.h"
#include "api/version.h"
#include "core/device.h"
#include "util/numbers.h"

#include <string.h>

static void append_names(struct info_reply *reply, const struct offer *list)
{
    for (; list->name; list++) {
        info_append(reply, " ", reply->size != 0);
        info_append(reply, list->name, strlen(list->name));
    }
}

static void append_versions(struct info_reply *reply, const struct offer *list)
{
    for (; list->name; list++) {
        cl_name_version entry = {.version = list->version};
        memcpy(entry.name, list->name, strlen(list->name));
        info_append(reply, &entry, sizeof entry);
    }
}

static void extension_names(const void *subject, struct info_reply *reply)
{
    const struct capabilities *capabilities = subject;
    append_names(reply, capabilities->language_extensions);
    append_names(reply, capabilities->api_extensions);
    info_append_string(reply, "");
}

static void extension_versions(const void *subject, struct info_reply *reply)
{
    const struct capabilities *capabilities = subject;
    append_versions(reply, capabilities->language_extensions);
    append_versions(reply, capabilities->api_extensions);
}

static void features(const void *subject, struct info_reply *reply)
{
    append_versions(reply, ((const struct capabilities *)subject)->language_features);
}

static void spirv_extensions(const void *subject, struct info_reply *reply)
{
    for (const struct offer *offer = ((const struct capabilities *)subject)->spirv_extensions; offer->name; offer++)
        INFO_APPEND(reply, const char *, offer->name);
}

static void spirv_capabilities(const void *subject, struct info_reply *reply)
{
    for (const cl_uint *number = ((const struct capabilities *)subject)->spirv_capabilities; *number; number++)
        INFO_APPEND(reply, cl_uint, *number);
}

static void sub_group_sizes(const void *subject, struct info_reply *reply)
{
    for (cl_uint rest = ((const struct capabilities *)subject)->sub_group_sizes; rest; rest &= rest - 1)
        INFO_APPEND(reply, size_t, rest & -rest);
}

static void double_width(const void *subject, struct info_reply *reply)
{
    INFO_APPEND(reply, cl_uint, ((const struct capabilities *)subject)->double_arithmetic != 0);
}

#define DEFINE_RECORDING_ANSWER(name, bits)                                                                            \
    static void name(const void *subject, struct info_reply *reply)                                                    \
    {                                                                                                                  \
        INFO_APPEND(reply, cl_bitfield, ((const struct capabilities *)subject)->has_command_buffers ? (bits) : 0);     \
    }
DEFINE_RECORDING_ANSWER(recordings, CL_COMMAND_BUFFER_CAPABILITY_KERNEL_PRINTF_KHR |
                                        CL_COMMAND_BUFFER_CAPABILITY_SIMULTANEOUS_USE_KHR |
                                        (((const struct capabilities *)subject)->has_device_queues
                                             ? CL_COMMAND_BUFFER_CAPABILITY_DEVICE_SIDE_ENQUEUE_KHR
                                             : 0))
DEFINE_RECORDING_ANSWER(replaying_queues, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE)
DEFINE_RECORDING_ANSWER(updatable_fields, ALL_DISPATCH_FIELDS)

#define DEFINE_PIPE_ANSWER(name, number)                                                                               \
    static void name(const void *subject, struct info_reply *reply)                                                    \
    {                                                                                                                  \
        INFO_APPEND(reply, cl_uint, ((const struct capabilities *)subject)->has_pipes ? (number) : 0);                 \
    }
DEFINE_PIPE_ANSWER(has_pipes, CL_TRUE)
DEFINE_PIPE_ANSWER(most_pipes, MAX_IMAGE_ARGUMENTS)
DEFINE_PIPE_ANSWER(most_reservations, 16) /* There is no limit, but programs make as many as this says. */
DEFINE_PIPE_ANSWER(largest_packet, MAX_PIPE_PACKET_SIZE)

#define DEFINE_QUEUE_ANSWER(name, type, value)                                                                         \
    static void name(const void *subject, struct info_reply *reply)                                                    \
    {                                                                                                                  \
        INFO_APPEND(reply, type, ((const struct capabilities *)subject)->has_device_queues ? (value) : 0);             \
    }
DEFINE_QUEUE_ANSWER(enqueueing, cl_bitfield, CL_DEVICE_QUEUE_SUPPORTED | CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT)
DEFINE_QUEUE_ANSWER(queue_modes, cl_bitfield, QUEUE_MODES)
DEFINE_QUEUE_ANSWER(usual_queue_size, cl_uint, USUAL_DEVICE_QUEUE_SIZE)
DEFINE_QUEUE_ANSWER(largest_queue, cl_uint, MAX_DEVICE_QUEUE_SIZE)
DEFINE_QUEUE_ANSWER(most_queues, cl_uint, 64) /* There is no limit here either. */
DEFINE_QUEUE_ANSWER(most_events, cl_uint, MAX_DEVICE_EVENTS)

/* OpenCL C 2.0 requires these two, and every device has the rest of it. */
static bool has_language_2(const struct capabilities *capabilities)
{
    return capabilities->has_pipes && capabilities->has_device_queues;
}

static void language_name(const void *subject, struct info_reply *reply)
{
    info_append_string(reply, has_language_2(subject) ? "OpenCL C 2.0 Clarion" : "OpenCL C 1.2 Clarion");
}

static void language_number(const void *subject, struct info_reply *reply)
{
    INFO_APPEND(reply, cl_version, has_language_2(subject) ? CL_MAKE_VERSION(2, 0, 0) : CL_MAKE_VERSION(1, 2, 0));
}

static void languages(const void *subject, struct info_reply *reply)
{
    static const cl_version versions[] = {CL_MAKE_VERSION(1, 0, 0), CL_MAKE_VERSION(1, 1, 0), CL_MAKE_VERSION(1, 2, 0),
                                          CL_MAKE_VERSION(2, 0, 0), CL_MAKE_VERSION(3, 0, 0), CL_MAKE_VERSION(3, 1, 0)};
    for (size_t index = 0; index < ARRAY_LENGTH(versions); index++)
        if (CL_VERSION_MAJOR(versions[index]) != 2 || has_language_2(subject))
            info_append(reply, &(cl_name_version){versions[index], "OpenCL C"}, sizeof(cl_name_version));
}

#define CAPABILITY(query, type, member) INFO_FIELD(query, struct capabilities, type, member)

const struct info_row capability_info[] = {
    INFO_COMPUTED(CL_DEVICE_EXTENSIONS, extension_names),
    INFO_COMPUTED(CL_DEVICE_EXTENSIONS_WITH_VERSION, extension_versions),
    INFO_COMPUTED(CL_DEVICE_OPENCL_C_FEATURES, features),
    INFO_COMPUTED(CL_DEVICE_SPIRV_EXTENSIONS_KHR, spirv_extensions),
    INFO_COMPUTED(CL_DEVICE_SPIRV_CAPABILITIES_KHR, spirv_capabilities),
    INFO_COMPUTED(CL_DEVICE_SUB_GROUP_SIZES_INTEL, sub_group_sizes),
    CAPABILITY(CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS, cl_bool, sub_groups_progress_apart),
    CAPABILITY(CL_DEVICE_EXECUTION_CAPABILITIES, cl_device_exec_capabilities, execution),
    CAPABILITY(CL_DEVICE_SVM_CAPABILITIES, cl_device_svm_capabilities, svm),
    CAPABILITY(CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL, cl_bitfield, unified_memory),
    CAPABILITY(CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL, cl_bitfield, unified_memory),
    CAPABILITY(CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL, cl_bitfield, unified_memory),
    CAPABILITY(CL_DEVICE_CROSS_DEVICE_SHARED_MEM_CAPABILITIES_INTEL, cl_bitfield, unified_memory),
    CAPABILITY(CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL, cl_bitfield, unified_system_memory),
    CAPABILITY(CL_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT, cl_bitfield, float_atomics),
    CAPABILITY(CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT, cl_bitfield, float_atomics),
    CAPABILITY(CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT, cl_bitfield, double_atomics),
    CAPABILITY(CL_DEVICE_SINGLE_FP_CONFIG, cl_device_fp_config, single_arithmetic),
    CAPABILITY(CL_DEVICE_DOUBLE_FP_CONFIG, cl_device_fp_config, double_arithmetic),
    INFO_COMPUTED(CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE, double_width),
    INFO_COMPUTED(CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR, recordings),
    INFO_COMPUTED(DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES, replaying_queues),
    INFO_CONSTANT(CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR, cl_command_queue_properties, 0),
    INFO_COMPUTED(CL_DEVICE_MUTABLE_DISPATCH_CAPABILITIES_KHR, updatable_fields),
    INFO_COMPUTED(CL_DEVICE_PIPE_SUPPORT, has_pipes),
    INFO_COMPUTED(CL_DEVICE_MAX_PIPE_ARGS, most_pipes),
    INFO_COMPUTED(CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS, most_reservations),
    INFO_COMPUTED(CL_DEVICE_PIPE_MAX_PACKET_SIZE, largest_packet),
    INFO_COMPUTED(CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, enqueueing),
    INFO_COMPUTED(CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES, queue_modes),
    INFO_COMPUTED(CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE, usual_queue_size),
    INFO_COMPUTED(CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE, largest_queue),
    INFO_COMPUTED(CL_DEVICE_MAX_ON_DEVICE_QUEUES, most_queues),
    INFO_COMPUTED(CL_DEVICE_MAX_ON_DEVICE_EVENTS, most_events),
    INFO_COMPUTED(CL_DEVICE_OPENCL_C_VERSION, language_name),
    INFO_COMPUTED(CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR, language_number),
    INFO_COMPUTED(CL_DEVICE_OPENCL_C_ALL_VERSIONS, languages),
    CAPABILITY(CL_DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR, cl_bitfield, clock_scopes),
    INFO_CONSTANT(CL_DEVICE_CXX_FOR_OPENCL_NUMERIC_VERSION_EXT, cl_version, CL_MAKE_VERSION(1, 0, 0)), /* of CLC++ */
    {0},
};
