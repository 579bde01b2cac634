#include "api/capability_info.h"

#include "api/command_buffer_abi.h"
#include "api/version.h"
#include "core/device.h"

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

#define DEFINE_RECORDING_ANSWER(name, bits)                                                                            \
    static void name(const void *subject, struct info_reply *reply)                                                    \
    {                                                                                                                  \
        INFO_APPEND(reply, cl_bitfield, ((const struct capabilities *)subject)->has_command_buffers ? (bits) : 0);     \
    }
DEFINE_RECORDING_ANSWER(recordings, CL_COMMAND_BUFFER_CAPABILITY_KERNEL_PRINTF_KHR |
                                        CL_COMMAND_BUFFER_CAPABILITY_SIMULTANEOUS_USE_KHR)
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
    CAPABILITY(CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT, cl_bitfield, float_atomics),
    INFO_COMPUTED(CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR, recordings),
    INFO_COMPUTED(DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES, replaying_queues),
    INFO_CONSTANT(CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR, cl_command_queue_properties, 0),
    INFO_COMPUTED(CL_DEVICE_MUTABLE_DISPATCH_CAPABILITIES_KHR, updatable_fields),
    INFO_COMPUTED(CL_DEVICE_PIPE_SUPPORT, has_pipes),
    INFO_COMPUTED(CL_DEVICE_MAX_PIPE_ARGS, most_pipes),
    INFO_COMPUTED(CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS, most_reservations),
    INFO_COMPUTED(CL_DEVICE_PIPE_MAX_PACKET_SIZE, largest_packet),
    CAPABILITY(CL_DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR, cl_bitfield, clock_scopes),
    INFO_CONSTANT(CL_DEVICE_CXX_FOR_OPENCL_NUMERIC_VERSION_EXT, cl_version, CL_MAKE_VERSION(1, 0, 0)), /* of CLC++ */
    {0},
};
