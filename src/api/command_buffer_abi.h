/* cl_khr_command_buffer 0.9.8 and its mutable dispatch 0.9.5. Each release of Khronos's headers has another form of
 * these provisional extensions, so this adds what some of them lack, and gives the functions types of its own. */
#ifndef CLARION_API_COMMAND_BUFFER_ABI_H
#define CLARION_API_COMMAND_BUFFER_ABI_H

#include <CL/cl_ext.h>

enum {
    COMMAND_BUFFER_CONTEXT = 0x1299,
    DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES = 0x129A,
    MUTABLE_COMMAND_PROPERTIES = 0x12A2,
    COMMAND_BUFFER_ASSERTS = 0x12B7,
    DISPATCH_ASSERTS = 0x12B8,
    ASSERT_NO_ADDITIONAL_WORK_GROUPS = 1 << 0,
    COMMAND_BUFFER_STATE_FINALIZED = 2,
    UPDATE_OF_DISPATCH = 0,
};

#define ALL_DISPATCH_FIELDS                                                                                            \
    (CL_MUTABLE_DISPATCH_GLOBAL_OFFSET_KHR | CL_MUTABLE_DISPATCH_GLOBAL_SIZE_KHR |                                     \
     CL_MUTABLE_DISPATCH_LOCAL_SIZE_KHR | CL_MUTABLE_DISPATCH_ARGUMENTS_KHR | CL_MUTABLE_DISPATCH_EXEC_INFO_KHR)

/* cl_mutable_dispatch_config_khr */
struct dispatch_update {
    cl_mutable_command_khr command;
    cl_uint num_args, num_svm_args, num_exec_infos, work_dim;
    const cl_mutable_dispatch_arg_khr *arg_list, *arg_svm_list;
    const cl_mutable_dispatch_exec_info_khr *exec_info_list;
    const size_t *global_work_offset, *global_work_size, *local_work_size;
};

/* What the functions that record start with, and end with. */
#define RECORD_PARAMETERS                                                                                              \
    cl_command_buffer_khr command_buffer, cl_command_queue command_queue, const cl_properties *properties
#define SYNC_PARAMETERS                                                                                                \
    cl_uint num_sync_points_in_wait_list, const cl_sync_point_khr *sync_point_wait_list,                               \
        cl_sync_point_khr *sync_point, cl_mutable_command_khr *mutable_handle

/* Each row: the name without cl and KHR, the result, and the parameters. */
/* clang-format off */
#define COMMAND_BUFFER_FUNCTIONS(ROW) \
    ROW(CreateCommandBuffer, cl_command_buffer_khr, cl_uint num_queues, const cl_command_queue *queues, \
        const cl_properties *properties, cl_int *errcode_ret) \
    ROW(RetainCommandBuffer, cl_int, cl_command_buffer_khr command_buffer) \
    ROW(ReleaseCommandBuffer, cl_int, cl_command_buffer_khr command_buffer) \
    ROW(FinalizeCommandBuffer, cl_int, cl_command_buffer_khr command_buffer) \
    ROW(EnqueueCommandBuffer, cl_int, cl_uint num_queues, const cl_command_queue *queues, \
        cl_command_buffer_khr command_buffer, cl_uint num_events_in_wait_list, const cl_event *event_wait_list, \
        cl_event *event) \
    ROW(GetCommandBufferInfo, cl_int, cl_command_buffer_khr command_buffer, cl_uint param_name, \
        size_t param_value_size, void *param_value, size_t *param_value_size_ret) \
    ROW(CommandBarrierWithWaitList, cl_int, RECORD_PARAMETERS, SYNC_PARAMETERS) \
    ROW(CommandCopyBuffer, cl_int, RECORD_PARAMETERS, cl_mem src_buffer, cl_mem dst_buffer, size_t src_offset, \
        size_t dst_offset, size_t size, SYNC_PARAMETERS) \
    ROW(CommandCopyBufferRect, cl_int, RECORD_PARAMETERS, cl_mem src_buffer, cl_mem dst_buffer, \
        const size_t *src_origin, const size_t *dst_origin, const size_t *region, size_t src_row_pitch, \
        size_t src_slice_pitch, size_t dst_row_pitch, size_t dst_slice_pitch, SYNC_PARAMETERS) \
    ROW(CommandCopyBufferToImage, cl_int, RECORD_PARAMETERS, cl_mem src_buffer, cl_mem dst_image, size_t src_offset, \
        const size_t *dst_origin, const size_t *region, SYNC_PARAMETERS) \
    ROW(CommandCopyImage, cl_int, RECORD_PARAMETERS, cl_mem src_image, cl_mem dst_image, const size_t *src_origin, \
        const size_t *dst_origin, const size_t *region, SYNC_PARAMETERS) \
    ROW(CommandCopyImageToBuffer, cl_int, RECORD_PARAMETERS, cl_mem src_image, cl_mem dst_buffer, \
        const size_t *src_origin, const size_t *region, size_t dst_offset, SYNC_PARAMETERS) \
    ROW(CommandFillBuffer, cl_int, RECORD_PARAMETERS, cl_mem buffer, const void *pattern, size_t pattern_size, \
        size_t offset, size_t size, SYNC_PARAMETERS) \
    ROW(CommandFillImage, cl_int, RECORD_PARAMETERS, cl_mem image, const void *fill_color, const size_t *origin, \
        const size_t *region, SYNC_PARAMETERS) \
    ROW(CommandSVMMemcpy, cl_int, RECORD_PARAMETERS, void *dst_ptr, const void *src_ptr, size_t size, SYNC_PARAMETERS) \
    ROW(CommandSVMMemFill, cl_int, RECORD_PARAMETERS, void *svm_ptr, const void *pattern, size_t pattern_size, \
        size_t size, SYNC_PARAMETERS) \
    ROW(CommandNDRangeKernel, cl_int, RECORD_PARAMETERS, cl_kernel kernel, cl_uint work_dim, \
        const size_t *global_work_offset, const size_t *global_work_size, const size_t *local_work_size, \
        SYNC_PARAMETERS) \
    ROW(UpdateMutableCommands, cl_int, cl_command_buffer_khr command_buffer, cl_uint num_configs, \
        const cl_uint *config_types, const void *const *configs) \
    ROW(GetMutableCommandInfo, cl_int, cl_mutable_command_khr command, cl_uint param_name, size_t param_value_size, \
        void *param_value, size_t *param_value_size_ret)
/* clang-format on */

#endif
