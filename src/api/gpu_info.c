#include "api/gpu_info.h"

#include "abi/gpu_launch.h"
#include "core/device.h"
#include "util/numbers.h"

/* NVIDIA's driver answers these too, though Khronos's headers lack them. */
#define CL_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT_NV 0x4007
#define CL_DEVICE_PCI_BUS_ID_NV 0x4008
#define CL_DEVICE_PCI_SLOT_ID_NV 0x4009
#define CL_DEVICE_PCI_DOMAIN_ID_NV 0x400A

/* CUDA's 4 KiB of parameters also hold a struct gpu_launch. */
#define GPU_PARAMETER_SIZE (4 * KIB - 2 * (size_t)MAX_TYPE_ALIGNMENT)
_Static_assert(sizeof(struct gpu_launch) <= 4 * KIB - GPU_PARAMETER_SIZE, "the arguments must fit");

static void is_available(const void *subject, struct info_reply *reply)
{
    INFO_APPEND(reply, cl_bool, !((const struct gpu_device *)subject)->fault);
}

static void double_width(const void *subject, struct info_reply *reply)
{
    INFO_APPEND(reply, cl_uint, ((const struct device *)subject)->description.capabilities->double_arithmetic != 0);
}

/* The device above the three bits of the function. */
static void slot(const void *subject, struct info_reply *reply)
{
    INFO_APPEND(reply, cl_uint, ((const struct gpu_device *)subject)->description.bus.pci_device << 3);
}

#define DESCRIBED(query, type, member) INFO_FIELD(query, struct gpu_device, type, description.member)

const struct info_row gpu_info[] = {
    INFO_COMPUTED(CL_DEVICE_AVAILABLE, is_available),
    INFO_CONSTANT(CL_DEVICE_MAX_PARAMETER_SIZE, size_t, GPU_PARAMETER_SIZE),
    DESCRIBED(CL_DEVICE_HOST_UNIFIED_MEMORY, cl_bool, shares_memory),
    INFO_CONSTANT(CL_DEVICE_LOCAL_MEM_TYPE, cl_device_local_mem_type, CL_LOCAL),
    INFO_CONSTANT(CL_DEVICE_PARTITION_MAX_SUB_DEVICES, cl_uint, 0),
    INFO_CONSTANT(CL_DEVICE_PARTITION_PROPERTIES, cl_device_partition_property, 0),
    INFO_CONSTANT(CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR, cl_uint, 1),
    INFO_CONSTANT(CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT, cl_uint, 1),
    INFO_CONSTANT(CL_DEVICE_NATIVE_VECTOR_WIDTH_INT, cl_uint, 1),
    INFO_CONSTANT(CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG, cl_uint, 1),
    INFO_CONSTANT(CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF, cl_uint, 1),
    INFO_CONSTANT(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, cl_uint, 1),
    INFO_COMPUTED(CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE, double_width),
    DESCRIBED(CL_DEVICE_ERROR_CORRECTION_SUPPORT, cl_bool, corrects_errors),
    {0},
};

const struct info_row bus_info[] = {
    DESCRIBED(CL_DEVICE_PCI_BUS_INFO_KHR, cl_device_pci_bus_info_khr, bus),
    {0},
};

const struct info_row nvidia_info[] = {
    DESCRIBED(CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, cl_uint, capability_major),
    DESCRIBED(CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV, cl_uint, capability_minor),
    DESCRIBED(CL_DEVICE_REGISTERS_PER_BLOCK_NV, cl_uint, registers_per_block),
    INFO_CONSTANT(CL_DEVICE_WARP_SIZE_NV, cl_uint, WARP_SIZE),
    DESCRIBED(CL_DEVICE_GPU_OVERLAP_NV, cl_bool, overlaps_copies),
    DESCRIBED(CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV, cl_bool, has_time_limit),
    DESCRIBED(CL_DEVICE_INTEGRATED_MEMORY_NV, cl_bool, is_integrated),
    DESCRIBED(CL_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT_NV, cl_uint, copy_engines),
    DESCRIBED(CL_DEVICE_PCI_BUS_ID_NV, cl_uint, bus.pci_bus),
    INFO_COMPUTED(CL_DEVICE_PCI_SLOT_ID_NV, slot),
    DESCRIBED(CL_DEVICE_PCI_DOMAIN_ID_NV, cl_uint, bus.pci_domain),
    {0},
};
