#include "api/capability_info.h"
#include "api/gpu_info.h"
#include "api/motion_estimate.h"
#include "api/version.h"
#include "core/image_format.h"
#include "os/clock.h"
#include "toolchain/inspection.h"
#include "util/numbers.h"

#define ATOMIC_CAPABILITIES                                                                                            \
    (CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_ORDER_ACQ_REL | CL_DEVICE_ATOMIC_ORDER_SEQ_CST |                \
     CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP | CL_DEVICE_ATOMIC_SCOPE_DEVICE | CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES)

/* Constant memory and program-scope variables are global memory like any other, but some programs allocate as much as
 * these queries say. */
#define LARGE_ENOUGH (64 * MIB)

static const char *const spirv_instruction_sets[] = {"OpenCL.std"};
static const cl_uchar driver_uuid[CL_UUID_SIZE_KHR] = "Clarion " CLARION_VERSION;

static void name(const void *subject, struct info_reply *reply)
{
    info_append_string(reply, ((const struct device_description *)subject)->name);
}

static void vendor(const void *subject, struct info_reply *reply)
{
    info_append_string(reply, ((const struct device_description *)subject)->vendor);
}

static void max_sub_groups(const void *subject, struct info_reply *reply)
{
    const struct device_description *description = subject;
    INFO_APPEND(reply, cl_uint, (cl_uint)description->max_group_size / description->sub_group_size);
}

static void max_item_sizes(const void *subject, struct info_reply *reply)
{
    const struct device_description *description = subject;
    const size_t sizes[] = {description->max_group_size, description->max_group_size, description->max_group_depth};
    info_append(reply, sizes, sizeof sizes);
}

static void work_group_multiple(const void *subject, struct info_reply *reply)
{
    INFO_APPEND(reply, size_t, ((const struct device_description *)subject)->sub_group_size);
}

#define DEFINE_NATIVE_WIDTH(bytes)                                                                                     \
    static void native_width_##bytes(const void *subject, struct info_reply *reply)                                    \
    {                                                                                                                  \
        INFO_APPEND(reply, cl_uint,                                                                                    \
                    (cl_uint)min_size(((const struct device_description *)subject)->vector_bytes / bytes, 16));        \
    }
DEFINE_NATIVE_WIDTH(1)
DEFINE_NATIVE_WIDTH(2)
DEFINE_NATIVE_WIDTH(4)
DEFINE_NATIVE_WIDTH(8)

/* Programs that keep binaries tell drivers apart by this, so they build anew and get line tables. */
static void driver_version(const void *subject, struct info_reply *reply)
{
    static const char *const versions[] = {
        CLARION_VERSION,
        [INSPECTION_CHECK] = CLARION_VERSION "+check",
        [INSPECTION_DEBUG] = CLARION_VERSION "+debug",
        [INSPECTION_CHECK | INSPECTION_DEBUG] = CLARION_VERSION "+check.debug",
    };
    (void)subject;
    info_append_string(reply, keeps_lines() ? CLARION_VERSION "+lines" : versions[chosen_inspections()]);
}

#define DESCRIBED(query, type, member) INFO_FIELD(query, struct device_description, type, member)

/* The subject is the device's description. */
static const struct info_row description_info[] = {
    DESCRIBED(CL_DEVICE_TYPE, cl_device_type, type),
    INFO_COMPUTED(CL_DEVICE_NAME, name),
    INFO_COMPUTED(CL_DEVICE_VENDOR, vendor),
    DESCRIBED(CL_DEVICE_VENDOR_ID, cl_uint, vendor_id),
    {CL_DEVICE_UUID_KHR, .offset = offsetof(struct device_description, uuid), .size = CL_UUID_SIZE_KHR},
    DESCRIBED(CL_DEVICE_MAX_COMPUTE_UNITS, cl_uint, compute_units),
    DESCRIBED(CL_DEVICE_PARTITION_MAX_SUB_DEVICES, cl_uint, compute_units),
    DESCRIBED(CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE, cl_uint, cache_line_size),
    DESCRIBED(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, cl_ulong, cache_size),
    DESCRIBED(CL_DEVICE_GLOBAL_MEM_SIZE, cl_ulong, global_memory_size),
    DESCRIBED(CL_DEVICE_MAX_MEM_ALLOC_SIZE, cl_ulong, max_allocation_size),
    DESCRIBED(CL_DEVICE_LOCAL_MEM_SIZE, cl_ulong, local_memory_size),
    DESCRIBED(CL_DEVICE_MAX_WORK_GROUP_SIZE, size_t, max_group_size),
    INFO_COMPUTED(CL_DEVICE_MAX_WORK_ITEM_SIZES, max_item_sizes),
    INFO_COMPUTED(CL_DEVICE_MAX_NUM_SUB_GROUPS, max_sub_groups),
    INFO_COMPUTED(CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, work_group_multiple),
    INFO_COMPUTED(CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR, native_width_1),
    INFO_COMPUTED(CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT, native_width_2),
    INFO_COMPUTED(CL_DEVICE_NATIVE_VECTOR_WIDTH_INT, native_width_4),
    INFO_COMPUTED(CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG, native_width_8),
    INFO_COMPUTED(CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF, native_width_4), /* halves are computed as floats */
    INFO_COMPUTED(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, native_width_4),
    INFO_COMPUTED(CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE, native_width_8),
    {0},
};

static void clock_frequency(const void *subject, struct info_reply *reply)
{
    const struct device *backend = ((const struct _cl_device_id *)subject)->backend;
    INFO_APPEND(reply, cl_uint, backend->operations->clock_frequency(backend));
}

static void timer_resolution(const void *subject, struct info_reply *reply)
{
    (void)subject;
    INFO_APPEND(reply, size_t, clock_resolution_nanoseconds());
}

static void partition_type(const void *subject, struct info_reply *reply)
{
    const struct _cl_device_id *device = subject;
    info_append(reply, device->partition, device->partition_length * sizeof device->partition[0]);
}

/* The subject is the device. */
static const struct info_row device_info[] = {
    INFO_CONSTANT(CL_DEVICE_PLATFORM, cl_platform_id, &the_platform),
    INFO_STRING(CL_DEVICE_PROFILE, "FULL_PROFILE"),
    INFO_STRING(CL_DEVICE_VERSION, OPENCL_VERSION_TEXT),
    INFO_CONSTANT(CL_DEVICE_NUMERIC_VERSION, cl_version, OPENCL_VERSION),
    INFO_COMPUTED(CL_DRIVER_VERSION, driver_version),
    INFO_STRING(CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED, "v0000-01-01-00"), /* never submitted to Khronos */
    INFO_ARRAY(CL_DRIVER_UUID_KHR, driver_uuid),
    INFO_CONSTANT(CL_DEVICE_LUID_VALID_KHR, cl_bool, CL_FALSE),
    INFO_CONSTANT(CL_DEVICE_LUID_KHR, cl_uchar, [CL_LUID_SIZE_KHR - 1] = 0),
    INFO_CONSTANT(CL_DEVICE_NODE_MASK_KHR, cl_uint, 0),
    INFO_COMPUTED(CL_DEVICE_MAX_CLOCK_FREQUENCY, clock_frequency),
    INFO_COMPUTED(CL_DEVICE_PROFILING_TIMER_RESOLUTION, timer_resolution),
    INFO_CONSTANT(CL_DEVICE_AVAILABLE, cl_bool, CL_TRUE),
    INFO_CONSTANT(CL_DEVICE_PREFERRED_INTEROP_USER_SYNC, cl_bool, CL_TRUE),

    /* Languages */
    INFO_CONSTANT(CL_DEVICE_COMPILER_AVAILABLE, cl_bool, CL_TRUE),
    INFO_CONSTANT(CL_DEVICE_LINKER_AVAILABLE, cl_bool, CL_TRUE),
    INFO_STRING(CL_DEVICE_SPIR_VERSIONS, "1.2"),
    INFO_STRING(CL_DEVICE_IL_VERSION, "SPIR-V_1.0 SPIR-V_1.1 SPIR-V_1.2 SPIR-V_1.3 SPIR-V_1.4 SPIR-V_1.5 SPIR-V_1.6"),
    INFO_CONSTANT(CL_DEVICE_ILS_WITH_VERSION, cl_name_version, {CL_MAKE_VERSION(1, 0, 0), "SPIR-V"},
                  {CL_MAKE_VERSION(1, 1, 0), "SPIR-V"}, {CL_MAKE_VERSION(1, 2, 0), "SPIR-V"},
                  {CL_MAKE_VERSION(1, 3, 0), "SPIR-V"}, {CL_MAKE_VERSION(1, 4, 0), "SPIR-V"},
                  {CL_MAKE_VERSION(1, 5, 0), "SPIR-V"}, {CL_MAKE_VERSION(1, 6, 0), "SPIR-V"}),
    INFO_ARRAY(CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS_KHR, spirv_instruction_sets),
    INFO_STRING(CL_DEVICE_BUILT_IN_KERNELS, MOTION_ESTIMATE_KERNEL),
    INFO_CONSTANT(CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION, cl_name_version,
                  {CL_MAKE_VERSION(1, 0, 0), MOTION_ESTIMATE_KERNEL}),

    /* Running kernels */
    INFO_CONSTANT(CL_DEVICE_QUEUE_ON_HOST_PROPERTIES, cl_command_queue_properties,
                  CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE),
    INFO_CONSTANT(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, cl_uint, 3),
    INFO_CONSTANT(CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT, cl_bool, CL_TRUE),
    INFO_CONSTANT(CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT, cl_bool, CL_TRUE),
    INFO_CONSTANT(CL_DEVICE_MAX_PARAMETER_SIZE, size_t, MAX_PARAMETER_SIZE),
    INFO_CONSTANT(CL_DEVICE_PRINTF_BUFFER_SIZE, size_t, PRINTF_BUFFER_SIZE),

    /* Arithmetic. Scalars are preferred because the compiler fills the vectors with work-items. */
    INFO_CONSTANT(CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR, cl_uint, 1),
    INFO_CONSTANT(CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT, cl_uint, 1),
    INFO_CONSTANT(CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT, cl_uint, 1),
    INFO_CONSTANT(CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG, cl_uint, 1),
    INFO_CONSTANT(CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF, cl_uint, 1),
    INFO_CONSTANT(CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT, cl_uint, 1),
    INFO_CONSTANT(CL_DEVICE_HALF_FP_CONFIG, cl_device_fp_config, HALF_ARITHMETIC),
    INFO_CONSTANT(CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR, cl_device_integer_dot_product_capabilities_khr,
                  CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_KHR |
                      CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED_KHR),
    INFO_CONSTANT(CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR,
                  cl_device_integer_dot_product_acceleration_properties_khr, {0}),
    INFO_CONSTANT(CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED_KHR,
                  cl_device_integer_dot_product_acceleration_properties_khr, {0}),

    /* Memory */
    INFO_CONSTANT(CL_DEVICE_ADDRESS_BITS, cl_uint, 64),
    INFO_CONSTANT(CL_DEVICE_ENDIAN_LITTLE, cl_bool, CL_TRUE),
    INFO_CONSTANT(CL_DEVICE_ERROR_CORRECTION_SUPPORT, cl_bool, CL_FALSE),
    INFO_CONSTANT(CL_DEVICE_HOST_UNIFIED_MEMORY, cl_bool, CL_TRUE),
    INFO_CONSTANT(CL_DEVICE_MEM_BASE_ADDR_ALIGN, cl_uint, MEMORY_ALIGNMENT * 8),
    INFO_CONSTANT(CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE, cl_uint, MEMORY_ALIGNMENT),
    INFO_CONSTANT(CL_DEVICE_GLOBAL_MEM_CACHE_TYPE, cl_device_mem_cache_type, CL_READ_WRITE_CACHE),
    INFO_CONSTANT(CL_DEVICE_LOCAL_MEM_TYPE, cl_device_local_mem_type, CL_GLOBAL),
    INFO_CONSTANT(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, cl_ulong, LARGE_ENOUGH),
    INFO_CONSTANT(CL_DEVICE_MAX_CONSTANT_ARGS, cl_uint, MAX_CONSTANT_ARGUMENTS),
    INFO_CONSTANT(CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, size_t, LARGE_ENOUGH),
    INFO_CONSTANT(CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE, size_t, LARGE_ENOUGH),
    INFO_CONSTANT(CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT, cl_bool, CL_TRUE),
    INFO_CONSTANT(CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, cl_device_atomic_capabilities, ATOMIC_CAPABILITIES),
    INFO_CONSTANT(CL_DEVICE_ATOMIC_FENCE_CAPABILITIES, cl_device_atomic_capabilities,
                  ATOMIC_CAPABILITIES | CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM),
    INFO_CONSTANT(CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT, cl_uint, 0),
    INFO_CONSTANT(CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT, cl_uint, 0),
    INFO_CONSTANT(CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT, cl_uint, 0),

    /* Images */
    INFO_CONSTANT(CL_DEVICE_IMAGE_SUPPORT, cl_bool, CL_TRUE),
    INFO_CONSTANT(CL_DEVICE_MAX_READ_IMAGE_ARGS, cl_uint, MAX_IMAGE_ARGUMENTS),
    INFO_CONSTANT(CL_DEVICE_MAX_WRITE_IMAGE_ARGS, cl_uint, MAX_IMAGE_ARGUMENTS),
    INFO_CONSTANT(CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS, cl_uint, MAX_IMAGE_ARGUMENTS),
    INFO_CONSTANT(CL_DEVICE_MAX_SAMPLERS, cl_uint, MAX_SAMPLER_ARGUMENTS),
    INFO_CONSTANT(CL_DEVICE_IMAGE2D_MAX_WIDTH, size_t, MAX_IMAGE_2D_EXTENT),
    INFO_CONSTANT(CL_DEVICE_IMAGE2D_MAX_HEIGHT, size_t, MAX_IMAGE_2D_EXTENT),
    INFO_CONSTANT(CL_DEVICE_IMAGE3D_MAX_WIDTH, size_t, MAX_IMAGE_3D_EXTENT),
    INFO_CONSTANT(CL_DEVICE_IMAGE3D_MAX_HEIGHT, size_t, MAX_IMAGE_3D_EXTENT),
    INFO_CONSTANT(CL_DEVICE_IMAGE3D_MAX_DEPTH, size_t, MAX_IMAGE_3D_EXTENT),
    INFO_CONSTANT(CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, size_t, MAX_IMAGE_BUFFER_PIXELS),
    INFO_CONSTANT(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE, size_t, MAX_IMAGE_LAYERS),
    INFO_CONSTANT(CL_DEVICE_PLANAR_YUV_MAX_WIDTH_INTEL, size_t, MAX_IMAGE_2D_EXTENT),
    INFO_CONSTANT(CL_DEVICE_PLANAR_YUV_MAX_HEIGHT_INTEL, size_t, MAX_IMAGE_2D_EXTENT),
    INFO_CONSTANT(CL_DEVICE_IMAGE_PITCH_ALIGNMENT, cl_uint, 1),
    INFO_CONSTANT(CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT, cl_uint, 1),

    /* Sub-devices */
    INFO_FIELD(CL_DEVICE_PARENT_DEVICE, struct _cl_device_id, cl_device_id, parent),
    INFO_COMPUTED(CL_DEVICE_REFERENCE_COUNT, info_reference_count),
    INFO_COMPUTED(CL_DEVICE_PARTITION_TYPE, partition_type),
    INFO_CONSTANT(CL_DEVICE_PARTITION_PROPERTIES, cl_device_partition_property, CL_DEVICE_PARTITION_EQUALLY,
                  CL_DEVICE_PARTITION_BY_COUNTS),
    INFO_CONSTANT(CL_DEVICE_PARTITION_AFFINITY_DOMAIN, cl_device_affinity_domain, 0),
    {0},
};

cl_int CL_API_CALL clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size,
                                   void *param_value, size_t *param_value_size_ret)
{
    struct call call = API_CALL;
    struct info_request request = {param_value_size, param_value, param_value_size_ret};
    if (!check_object(&call, device, OBJECT_DEVICE, "device"))
        return call.status;
    const struct offer *extensions = device_capabilities(device)->api_extensions;
    if (gpu_operations(device) && info_has(gpu_info, param_name))
        return info_answer(&call, gpu_info, as_gpu(device->backend), param_name, request);
    if (info_has(bus_info, param_name) && is_offered(extensions, "cl_khr_pci_bus_info"))
        return info_answer(&call, bus_info, as_gpu(device->backend), param_name, request);
    if (info_has(nvidia_info, param_name) && is_offered(extensions, "cl_nv_device_attribute_query"))
        return info_answer(&call, nvidia_info, as_gpu(device->backend), param_name, request);
    if (info_has(capability_info, param_name))
        return info_answer(&call, capability_info, device_capabilities(device), param_name, request);
    if (info_has(description_info, param_name))
        return info_answer(&call, description_info, device_description(device), param_name, request);
    return info_answer(&call, device_info, device, param_name, request);
}
