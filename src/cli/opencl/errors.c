#include "cli/opencl/errors.h"

#include "cli/support/strings.h"

#define RELEASED "It is NULL because the call that should have made it failed, or it was already released."
#define SEE_LOG                                                                                                        \
    "Read the log from clGetProgramBuildInfo with CL_PROGRAM_BUILD_LOG, or run `clarion build FILE.cl`, which prints it."
#define DAMAGED_EARLIER                                                                                                \
    "An earlier kernel wrote or read out of bounds. GPU drivers, NVIDIA's above all, report that at a later call."

/* Numbers, not the headers' names: many are in headers for other systems, or newer than those installed. */
const struct error_description error_descriptions[] = {
    {0, "CL_SUCCESS", "The call succeeded.", ""},
    {-1, "CL_DEVICE_NOT_FOUND", "The platform has no device of the type that was asked for.",
     "The program asks the first platform for a GPU, and the GPU belongs to another platform.\n"
     "The driver is installed, but its hardware is absent or this user may not open it: run `clarion doctor`."},
    {-2, "CL_DEVICE_NOT_AVAILABLE", "The device exists but cannot be used now.",
     "Another process holds it in exclusive mode.\nIt is recovering from a hang or a reset."},
    {-3, "CL_COMPILER_NOT_AVAILABLE", "The driver cannot compile source code.",
     "The driver's compiler is a separate package or file, and is missing: run `clarion doctor`.\n"
     "The device has no compiler, as with an FPGA board. It needs an image that its maker's tools build offline, for "
     "clCreateProgramWithBinary. `clarion build` checks the source first."},
    {-4, "CL_MEM_OBJECT_ALLOCATION_FAILURE", "The device has no room for a buffer or an image.",
     "The buffers in use exceed the device's memory. Most drivers allocate at first use, so a launch or copy fails.\n"
     "Buffers are made in a loop and never released."},
    {-5, "CL_OUT_OF_RESOURCES", "The device ran out of something, or a kernel faulted.",
     DAMAGED_EARLIER "\nThe work-group needs too many registers or too much local memory: make it smaller.\n"
                     "A kernel ran so long that the display's watchdog stopped it."},
    {-6, "CL_OUT_OF_HOST_MEMORY", "The driver could not allocate memory on the host.",
     "Events or other objects are made in a loop and never released.\nA container's or ulimit's memory limit is low.\n"
     "While listing devices or making a context: the driver cannot open its device node. Run `clarion doctor`."},
    {-7, "CL_PROFILING_INFO_NOT_AVAILABLE", "The event has no times.",
     "The queue was made without CL_QUEUE_PROFILING_ENABLE.\nThe command has not finished: wait for it first.\n"
     "It is a user event."},
    {-8, "CL_MEM_COPY_OVERLAP", "A copy's source and destination overlap.",
     "Both are the same buffer or image, or sub-buffers of one buffer. Copy through a second buffer."},
    {-9, "CL_IMAGE_FORMAT_MISMATCH", "The two images of a copy have different formats.",
     "clEnqueueCopyImage does not convert. Use a kernel."},
    {-10, "CL_IMAGE_FORMAT_NOT_SUPPORTED", "The device does not support this image format. (A failed build is -11.)",
     "The format has three channels (CL_RGB), which few devices take: use CL_RGBA.\n"
     "It can be read but not written. clGetSupportedImageFormats lists the formats for each kind of access."},
    {-11, "CL_BUILD_PROGRAM_FAILURE", "The program did not build. (An unsupported image format is -10.)",
     "The kernel's source has an error. " SEE_LOG "\n"
     "An #include is not found: -I paths are relative to the working directory.\n"
     "The source uses double, half or a newer OpenCL C than the device has, or lacks -cl-std.\n"
     "The source string has no final NUL and no length was given."},
    {-12, "CL_MAP_FAILURE", "The region could not be mapped into the host's memory.",
     "The driver ran out of address space or of pinned memory: map less at once, and unmap what is done."},
    {-13, "CL_MISALIGNED_SUB_BUFFER_OFFSET", "A sub-buffer does not start at a multiple of the device's alignment.",
     "The origin must be a multiple of CL_DEVICE_MEM_BASE_ADDR_ALIGN, which is in bits, not bytes."},
    {-14, "CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST", "A command that this one waited for has failed.",
     "The real error is that event's CL_EVENT_COMMAND_EXECUTION_STATUS.\nA user event was given a negative status."},
    {-15, "CL_COMPILE_PROGRAM_FAILURE", "clCompileProgram found errors in the source.", SEE_LOG},
    {-16, "CL_LINKER_NOT_AVAILABLE", "The driver cannot link programs.",
     "The driver has no compiler. Use clBuildProgram with a binary."},
    {-17, "CL_LINK_PROGRAM_FAILURE", "clLinkProgram could not join its inputs.",
     "A function is declared but defined in no input, or is defined in two. The build log names it."},
    {-18, "CL_DEVICE_PARTITION_FAILED", "The device cannot be divided in that way.",
     "It has too few compute units, or is as finely divided as it can be."},
    {-19, "CL_KERNEL_ARG_INFO_NOT_AVAILABLE", "The kernel has no description of its arguments.",
     "Most drivers keep it only for a program that was built from source, with -cl-kernel-arg-info.\n"
     "Clarion needs no such option. There, the program came as a binary or SPIR-V without the names."},
    {-30, "CL_INVALID_VALUE", "An argument is wrong, and no other error describes how.",
     "An offset plus a size lies beyond the buffer or image. Sizes are in bytes, not elements.\n"
     "The space for a query's answer is too small, or the query is newer than the driver.\n"
     "A count is zero while its list is not NULL, or the reverse; or flags contradict each other.\n"
     "From clGetDeviceIDs with right arguments: the driver is broken. Run `clarion doctor`."},
    {-31, "CL_INVALID_DEVICE_TYPE", "The device type is not valid.",
     "It is 0, or not made of CL_DEVICE_TYPE_* values."},
    {-32, "CL_INVALID_PLATFORM", "The platform is not valid.",
     "It is NULL, which ICD loaders need not accept: pass one from clGetPlatformIDs.\n"
     "clGetPlatformIDs failed and its result was not checked."},
    {-33, "CL_INVALID_DEVICE", "The device is not valid, or is not one of this context's or program's.",
     "Devices of two platforms were put in one context.\nclGetDeviceIDs failed and its result was not checked."},
    {-34, "CL_INVALID_CONTEXT", "The context is not valid, or the objects in the call have different contexts.",
     "A queue is used with a buffer, kernel or event of another context.\n" RELEASED},
    {-35, "CL_INVALID_QUEUE_PROPERTIES", "The device does not support these queue properties.",
     "Out-of-order or on-device queues were asked of a device that has none."},
    {-36, "CL_INVALID_COMMAND_QUEUE", "The command queue is not valid.", DAMAGED_EARLIER "\n" RELEASED},
    {-37, "CL_INVALID_HOST_PTR", "The host pointer does not agree with the flags.",
     "A pointer was given without CL_MEM_COPY_HOST_PTR or CL_MEM_USE_HOST_PTR, or one of those without a pointer."},
    {-38, "CL_INVALID_MEM_OBJECT", "The buffer or image is not valid.",
     "clSetKernelArg was given the cl_mem, or host data, in place of the cl_mem's address.\n"
     "A buffer was given for an image, or the reverse.\n" RELEASED},
    {-39, "CL_INVALID_IMAGE_FORMAT_DESCRIPTOR", "The image format is not a legal one.",
     "The channel order and type do not go together: CL_RGB takes only packed types such as CL_UNORM_SHORT_565."},
    {-40, "CL_INVALID_IMAGE_SIZE", "The image's size is beyond the device's limits.",
     "A side is zero, or above CL_DEVICE_IMAGE2D_MAX_WIDTH or its kin: see `clarion info --all`.\n"
     "The row pitch is too small, or was given with no host pointer."},
    {-41, "CL_INVALID_SAMPLER", "The sampler is not valid.",
     "clSetKernelArg was given the cl_sampler in place of its address.\n" RELEASED},
    {-42, "CL_INVALID_BINARY", "The device cannot load this program binary.",
     "It was made by another device or driver version: build from source again.\n"
     "For an FPGA board, it is not an image that was built offline for that very board.\n"
     "It was cut short, or read or written as text.\n"
     "On NVIDIA's driver, from a source build: a function is declared but never defined."},
    {-43, "CL_INVALID_BUILD_OPTIONS", "The build options are not valid.",
     "An option is mistyped, or is another vendor's.\nAn -I path has spaces and no quotes.\n"
     "-cl-std names a version that the device lacks."},
    {-44, "CL_INVALID_PROGRAM", "The program is not valid.", RELEASED},
    {-45, "CL_INVALID_PROGRAM_EXECUTABLE", "The program has not been built for this device.",
     "clBuildProgram failed and its result was not checked.\nIt was never called: a binary needs it too."},
    {-46, "CL_INVALID_KERNEL_NAME", "The program has no kernel of this name.",
     "The name is mistyped, or the function lacks the `kernel` keyword.\n"
     "An #if left the kernel out, or the source was empty. `clarion build FILE.cl` lists the kernels."},
    {-47, "CL_INVALID_KERNEL_DEFINITION", "The kernel's parameters differ between the program's devices.",
     "The devices were built with different options, or an #if changes the parameters."},
    {-48, "CL_INVALID_KERNEL", "The kernel is not valid.", RELEASED},
    {-49, "CL_INVALID_ARG_INDEX", "The kernel has no argument at this index.",
     "Indices start at 0.\nThe kernel's parameters changed and the host code did not."},
    {-50, "CL_INVALID_ARG_VALUE", "The value does not suit this kernel argument.",
     "A `local` argument must have the value NULL, and a plain value must not.\n"
     "A read-only image was given for a write_only parameter, or the reverse."},
    {-51, "CL_INVALID_ARG_SIZE", "The size does not match this kernel argument's type.",
     "A buffer takes sizeof(cl_mem), not the size of its data.\n"
     "The host passes a size_t for an int, or a double for a float. A float3 takes 16 bytes.\n"
     "A struct is laid out differently on the host, or a `local` argument has size 0."},
    {-52, "CL_INVALID_KERNEL_ARGS", "The kernel was launched with an argument not set.",
     "A clSetKernelArg is missing, or failed and its result was not checked."},
    {-53, "CL_INVALID_WORK_DIMENSION", "The number of dimensions is not valid.", "It must be 1, 2 or 3."},
    {-54, "CL_INVALID_WORK_GROUP_SIZE", "The local size does not suit this launch.",
     "It does not divide the global size: round that up, and test the id in the kernel.\n"
     "Its product exceeds CL_KERNEL_WORK_GROUP_SIZE, which can be below the device's limit.\n"
     "It differs from the kernel's reqd_work_group_size."},
    {-55, "CL_INVALID_WORK_ITEM_SIZE", "One dimension of the local size is too large.",
     "Each has its own limit in CL_DEVICE_MAX_WORK_ITEM_SIZES, and the third is often small."},
    {-56, "CL_INVALID_GLOBAL_OFFSET", "The global offset is not valid.",
     "Offset plus size overflows the device's size_t.\nOpenCL 1.0 requires NULL."},
    {-57, "CL_INVALID_EVENT_WAIT_LIST", "The list of events to wait for is not valid.",
     "The count is 0 and the list is not NULL, or the reverse.\nAn event in it was never set, or was released."},
    {-58, "CL_INVALID_EVENT", "The event is not valid.", RELEASED},
    {-59, "CL_INVALID_OPERATION", "The call is not allowed in this state, or the device lacks the feature.",
     "The feature is optional, such as images, pipes or shared virtual memory, or newer than the driver.\n"
     "A program is built again while it still has kernels.\nThe buffer's CL_MEM_HOST_* flags forbid the access."},
    {-60, "CL_INVALID_GL_OBJECT", "The OpenGL object cannot be shared.",
     "It has no storage yet, the texture is incomplete, or it belongs to another OpenGL context."},
    {-61, "CL_INVALID_BUFFER_SIZE", "The buffer's size is zero or too large.",
     "It exceeds CL_DEVICE_MAX_MEM_ALLOC_SIZE, often a quarter of the device's memory.\n"
     "It was computed in an int that overflowed, or from an empty array."},
    {-62, "CL_INVALID_MIP_LEVEL", "The mipmap level is not valid.", "Most drivers share only level 0 of a texture."},
    {-63, "CL_INVALID_GLOBAL_WORK_SIZE", "The global size is not valid.",
     "It is zero, which needs OpenCL 2.1, or too large for the device.\nThe array holds ints, not size_t values."},
    {-64, "CL_INVALID_PROPERTY", "A property in the list is unknown, repeated or has a wrong value.",
     "The list does not end with 0.\nIt needs an extension that the driver lacks, such as OpenGL sharing."},
    {-65, "CL_INVALID_IMAGE_DESCRIPTOR", "The cl_image_desc is not valid.",
     "Its unused fields were not set to zero.\nA pitch is too small, or was given with no host pointer."},
    {-66, "CL_INVALID_COMPILER_OPTIONS", "The options of clCompileProgram are not valid.",
     "An option is mistyped, or is one for the linker."},
    {-67, "CL_INVALID_LINKER_OPTIONS", "The options of clLinkProgram are not valid.",
     "A compiler option, such as -D or -I, was given to the linker."},
    {-68, "CL_INVALID_DEVICE_PARTITION_COUNT", "The counts of a partition do not fit the device.",
     "They add up to more compute units, or more sub-devices, than it has."},
    {-69, "CL_INVALID_PIPE_SIZE", "The pipe's size is not valid.",
     "A size is zero, or the packet exceeds CL_DEVICE_PIPE_MAX_PACKET_SIZE."},
    {-70, "CL_INVALID_DEVICE_QUEUE", "A queue_t argument is not an on-device queue.",
     "The queue was made without CL_QUEUE_ON_DEVICE."},
    {-71, "CL_INVALID_SPEC_ID", "The SPIR-V module has no specialisation constant with this id.",
     "The id is wrong, or an optimiser removed the constant."},
    {-72, "CL_MAX_SIZE_RESTRICTION_EXCEEDED", "An argument is larger than the kernel allows.",
     "The SPIR-V module limits it with a MaxByteOffset decoration."},
    {-1000, "CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR", "The OpenGL context cannot be shared with this device.",
     "No OpenGL context is current in this thread.\nOpenGL runs on another GPU, or on another vendor's driver."},
    {-1001, "CL_PLATFORM_NOT_FOUND_KHR", "The ICD loader found no driver.",
     "No driver is installed, its .icd file is missing, or its library does not load. `clarion doctor` says which.\n"
     "To go on with no other driver: `clarion run -- PROGRAM`."},
    {-1002, "CL_INVALID_D3D10_DEVICE_KHR", "The Direct3D 10 device cannot share with this context.", ""},
    {-1003, "CL_INVALID_D3D10_RESOURCE_KHR", "The Direct3D 10 resource cannot be shared.", ""},
    {-1004, "CL_D3D10_RESOURCE_ALREADY_ACQUIRED_KHR", "The Direct3D 10 resource was acquired twice.", ""},
    {-1005, "CL_D3D10_RESOURCE_NOT_ACQUIRED_KHR", "The Direct3D 10 resource must be acquired first.", ""},
    {-1006, "CL_INVALID_D3D11_DEVICE_KHR", "The Direct3D 11 device cannot share with this context.", ""},
    {-1007, "CL_INVALID_D3D11_RESOURCE_KHR", "The Direct3D 11 resource cannot be shared.", ""},
    {-1008, "CL_D3D11_RESOURCE_ALREADY_ACQUIRED_KHR", "The Direct3D 11 resource was acquired twice.", ""},
    {-1009, "CL_D3D11_RESOURCE_NOT_ACQUIRED_KHR", "The Direct3D 11 resource must be acquired first.", ""},
    {-1010, "CL_INVALID_DX9_MEDIA_ADAPTER_KHR", "The DirectX 9 adapter cannot share with this context.", ""},
    {-1011, "CL_INVALID_DX9_MEDIA_SURFACE_KHR", "The DirectX 9 surface cannot be shared.", ""},
    {-1012, "CL_DX9_MEDIA_SURFACE_ALREADY_ACQUIRED_KHR", "The DirectX 9 surface was acquired twice.", ""},
    {-1013, "CL_DX9_MEDIA_SURFACE_NOT_ACQUIRED_KHR", "The DirectX 9 surface must be acquired first.", ""},
    {-1057, "CL_DEVICE_PARTITION_FAILED_EXT", "The device cannot be divided in that way.", ""},
    {-1058, "CL_INVALID_PARTITION_COUNT_EXT", "The counts of a partition do not fit the device.", ""},
    {-1059, "CL_INVALID_PARTITION_NAME_EXT", "A partition names a compute unit that the device lacks.", ""},
    {-1092, "CL_EGL_RESOURCE_NOT_ACQUIRED_KHR", "The EGL image must be acquired first.", ""},
    {-1093, "CL_INVALID_EGL_OBJECT_KHR", "The EGL object cannot be shared.", ""},
    {-1094, "CL_INVALID_ACCELERATOR_INTEL", "The accelerator object is not valid.", ""},
    {-1095, "CL_INVALID_ACCELERATOR_TYPE_INTEL", "The accelerator's type is not valid.", ""},
    {-1096, "CL_INVALID_ACCELERATOR_DESCRIPTOR_INTEL", "The accelerator's descriptor is not valid.", ""},
    {-1097, "CL_ACCELERATOR_TYPE_NOT_SUPPORTED_INTEL", "The device has no accelerator of this type.", ""},
    {-1098, "CL_INVALID_VA_API_MEDIA_ADAPTER_INTEL", "The VA-API display cannot share with this context.", ""},
    {-1099, "CL_INVALID_VA_API_MEDIA_SURFACE_INTEL", "The VA-API surface cannot be shared.", ""},
    {-1100, "CL_VA_API_MEDIA_SURFACE_ALREADY_ACQUIRED_INTEL", "The VA-API surface was acquired twice.", ""},
    {-1101, "CL_VA_API_MEDIA_SURFACE_NOT_ACQUIRED_INTEL", "The VA-API surface must be acquired first.", ""},
    {-1108, "CL_COMMAND_TERMINATED_ITSELF_WITH_FAILURE_ARM", "The kernel stopped itself and reported failure.", ""},
    {-1121, "CL_CONTEXT_TERMINATED_KHR", "The context was ended by clTerminateContextKHR.", ""},
    {-1126, "CL_CANCELLED_IMG", "The command was cancelled.", ""},
    {-1127, "CL_PAGE_FAULT_IMG", "The command touched memory that is not mapped.", ""},
    {-1128, "CL_SAFETY_FAULT_IMG", "One of the device's safety mechanisms detected a fault.", ""},
    {-1129, "CL_GENERAL_FAULT_IMG", "The device faulted while it ran the command.", ""},
    {-1130, "CL_ECC_UNRECOVERED_IMG", "The device's memory had an error that it could not correct.", ""},
    {-1138, "CL_INVALID_COMMAND_BUFFER_KHR", "The command buffer is not valid.", RELEASED},
    {-1139, "CL_INVALID_SYNC_POINT_WAIT_LIST_KHR", "The list of synchronisation points is not valid.", ""},
    {-1140, "CL_INCOMPATIBLE_COMMAND_QUEUE_KHR", "The queue does not suit this command buffer.", ""},
    {-1141, "CL_INVALID_MUTABLE_COMMAND_KHR", "The mutable command is not valid.", ""},
    {-1142, "CL_INVALID_SEMAPHORE_KHR", "The semaphore is not valid.", RELEASED},
    {-9999, "NVIDIA's illegal access", "No standard error: NVIDIA's driver returns it after a kernel has faulted.",
     "A kernel read or wrote out of bounds, or through a misaligned pointer."},
};
const size_t error_description_count = ARRAY_LENGTH(error_descriptions);

const struct error_description *error_find(int code)
{
    for (size_t i = 0; i < error_description_count; i++)
        if (error_descriptions[i].code == code)
            return &error_descriptions[i];
    return NULL;
}

const char *error_name(int code)
{
    const struct error_description *error = error_find(code);
    return error ? error->name : "an unknown error";
}
