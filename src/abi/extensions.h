/* What a device offers beyond the core. The device queries and the options given to clang both come from these
 * tables. Each row: name, then major, minor and patch version. */
#ifndef CLARION_ABI_EXTENSIONS_H
#define CLARION_ABI_EXTENSIONS_H

/* The version of OpenCL is 3 and this. */
#define OPENCL_MINOR_VERSION 1

/* Extensions that OpenCL C sees, as a macro of the same name. */
#define LANGUAGE_EXTENSIONS(ROW)                                                                                       \
    ROW(cl_amd_media_ops, 1, 0, 0)                                                                                     \
    ROW(cl_amd_media_ops2, 1, 0, 0)                                                                                    \
    ROW(cl_khr_3d_image_writes, 1, 0, 0)                                                                               \
    ROW(cl_khr_byte_addressable_store, 1, 0, 0)                                                                        \
    ROW(cl_khr_depth_images, 1, 0, 0)                                                                                  \
    ROW(cl_khr_extended_bit_ops, 1, 0, 0)                                                                              \
    ROW(cl_khr_fp16, 1, 0, 0)                                                                                          \
    ROW(cl_khr_fp64, 1, 0, 0)                                                                                          \
    ROW(cl_khr_global_int32_base_atomics, 1, 0, 0)                                                                     \
    ROW(cl_khr_global_int32_extended_atomics, 1, 0, 0)                                                                 \
    ROW(cl_khr_int64_base_atomics, 1, 0, 0)                                                                            \
    ROW(cl_khr_int64_extended_atomics, 1, 0, 0)                                                                        \
    ROW(cl_khr_integer_dot_product, 2, 0, 0)                                                                           \
    ROW(cl_khr_local_int32_base_atomics, 1, 0, 0)                                                                      \
    ROW(cl_khr_local_int32_extended_atomics, 1, 0, 0)                                                                  \
    ROW(cl_khr_subgroup_extended_types, 1, 0, 0)                                                                       \
    ROW(cl_khr_subgroup_rotate, 1, 0, 0)                                                                               \
    ROW(cl_khr_subgroup_shuffle, 1, 0, 0)                                                                              \
    ROW(cl_khr_subgroup_shuffle_relative, 1, 0, 0)

/* Extensions of the host's API alone. */
#define API_EXTENSIONS(ROW)                                                                                            \
    ROW(cl_khr_create_command_queue, 1, 0, 0)                                                                          \
    ROW(cl_khr_device_uuid, 1, 0, 0)                                                                                   \
    ROW(cl_khr_extended_versioning, 1, 0, 0)                                                                           \
    ROW(cl_khr_gl_sharing, 1, 0, 0)                                                                                    \
    ROW(cl_khr_icd, 1, 0, 0)                                                                                           \
    ROW(cl_khr_il_program, 1, 0, 0)                                                                                    \
    ROW(cl_khr_image2d_from_buffer, 1, 0, 0)                                                                           \
    ROW(cl_khr_spirv_linkonce_odr, 1, 0, 0)                                                                            \
    ROW(cl_khr_spirv_no_integer_wrap_decoration, 1, 0, 0)                                                              \
    ROW(cl_khr_spirv_queries, 1, 0, 0)                                                                                 \
    ROW(cl_khr_suggested_local_work_size, 1, 0, 0)

/* Those that a GPU adds. */
#define GPU_API_EXTENSIONS(ROW) ROW(cl_khr_pci_bus_info, 1, 0, 0) ROW(cl_nv_device_attribute_query, 1, 0, 0)

/* The optional features of OpenCL C 3.0. */
#define LANGUAGE_FEATURES(ROW)                                                                                         \
    ROW(__opencl_c_3d_image_writes, 3, 0, 0)                                                                           \
    ROW(__opencl_c_atomic_order_acq_rel, 3, 0, 0)                                                                      \
    ROW(__opencl_c_atomic_order_seq_cst, 3, 0, 0)                                                                      \
    ROW(__opencl_c_atomic_scope_all_devices, 3, 0, 0)                                                                  \
    ROW(__opencl_c_atomic_scope_device, 3, 0, 0)                                                                       \
    ROW(__opencl_c_fp64, 3, 0, 0)                                                                                      \
    ROW(__opencl_c_generic_address_space, 3, 0, 0)                                                                     \
    ROW(__opencl_c_images, 3, 0, 0)                                                                                    \
    ROW(__opencl_c_int64, 3, 0, 0)                                                                                     \
    ROW(__opencl_c_integer_dot_product_input_4x8bit, 3, 0, 0)                                                          \
    ROW(__opencl_c_integer_dot_product_input_4x8bit_packed, 3, 0, 0)                                                   \
    ROW(__opencl_c_program_scope_global_variables, 3, 0, 0)                                                            \
    ROW(__opencl_c_read_write_images, 3, 0, 0)                                                                         \
    ROW(__opencl_c_subgroups, 3, 0, 0)                                                                                 \
    ROW(__opencl_c_work_group_collective_functions, 3, 0, 0)

#endif
