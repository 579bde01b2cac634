/* What devices offer beyond the core: all of them, and then what one kind adds. toolchain/capabilities.c makes a record
 * for each kind from these tables. Most rows are a name, and a major, minor and patch version. */
#ifndef CLARION_ABI_EXTENSIONS_H
#define CLARION_ABI_EXTENSIONS_H

/* The version of OpenCL is 3 and this. */
#define OPENCL_MINOR_VERSION 1

/* Extensions that OpenCL C sees, as a macro of the same name. */
#define LANGUAGE_EXTENSIONS(ROW)                                                                                       \
    ROW(cl_amd_media_ops, 1, 0, 0)                                                                                     \
    ROW(cl_amd_media_ops2, 1, 0, 0)                                                                                    \
    ROW(cl_ext_cxx_for_opencl, 1, 0, 0)                                                                                \
    ROW(cl_ext_float_atomics, 1, 0, 0)                                                                                 \
    ROW(cl_intel_required_subgroup_size, 1, 0, 0)                                                                      \
    ROW(cl_intel_subgroups, 1, 0, 0)                                                                                   \
    ROW(cl_intel_subgroups_short, 1, 1, 0)                                                                             \
    ROW(cl_khr_3d_image_writes, 1, 0, 0)                                                                               \
    ROW(cl_khr_byte_addressable_store, 1, 0, 0)                                                                        \
    ROW(cl_khr_depth_images, 1, 0, 0)                                                                                  \
    ROW(cl_khr_expect_assume, 1, 0, 0)                                                                                 \
    ROW(cl_khr_extended_async_copies, 1, 0, 0)                                                                         \
    ROW(cl_khr_extended_bit_ops, 1, 0, 0)                                                                              \
    ROW(cl_khr_fp16, 1, 0, 0)                                                                                          \
    ROW(cl_khr_fp64, 1, 0, 0)                                                                                          \
    ROW(cl_khr_global_int32_base_atomics, 1, 0, 0)                                                                     \
    ROW(cl_khr_global_int32_extended_atomics, 1, 0, 0)                                                                 \
    ROW(cl_khr_int64_base_atomics, 1, 0, 0)                                                                            \
    ROW(cl_khr_int64_extended_atomics, 1, 0, 0)                                                                        \
    ROW(cl_khr_integer_dot_product, 2, 0, 0)                                                                           \
    ROW(cl_khr_kernel_clock, 1, 0, 0)                                                                                  \
    ROW(cl_khr_local_int32_base_atomics, 1, 0, 0)                                                                      \
    ROW(cl_khr_local_int32_extended_atomics, 1, 0, 0)                                                                  \
    ROW(cl_khr_mipmap_image, 1, 0, 0)                                                                                  \
    ROW(cl_khr_mipmap_image_writes, 1, 0, 0)                                                                           \
    ROW(cl_khr_srgb_image_writes, 1, 0, 0)                                                                             \
    ROW(cl_khr_subgroup_ballot, 1, 0, 0)                                                                               \
    ROW(cl_khr_subgroup_clustered_reduce, 1, 0, 0)                                                                     \
    ROW(cl_khr_subgroup_extended_types, 1, 0, 0)                                                                       \
    ROW(cl_khr_subgroup_non_uniform_arithmetic, 1, 0, 0)                                                               \
    ROW(cl_khr_subgroup_non_uniform_vote, 1, 0, 0)                                                                     \
    ROW(cl_khr_subgroup_rotate, 1, 0, 0)                                                                               \
    ROW(cl_khr_subgroup_shuffle, 1, 0, 0)                                                                              \
    ROW(cl_khr_subgroup_shuffle_relative, 1, 0, 0)                                                                     \
    ROW(cl_khr_subgroups, 1, 0, 0)                                                                                     \
    ROW(cl_khr_work_group_uniform_arithmetic, 1, 0, 0)

/* Extensions of the host's API alone. */
#define API_EXTENSIONS(ROW)                                                                                            \
    ROW(cl_ext_buffer_device_address, 1, 0, 2)                                                                         \
    ROW(cl_ext_image_from_buffer, 1, 0, 0)                                                                             \
    ROW(cl_ext_image_requirements_info, 0, 5, 0)                                                                       \
    ROW(cl_ext_immutable_memory_objects, 1, 0, 0)                                                                      \
    ROW(cl_intel_accelerator, 1, 0, 0)                                                                                 \
    ROW(cl_intel_motion_estimation, 1, 0, 0)                                                                           \
    ROW(cl_intel_packed_yuv, 1, 0, 0)                                                                                  \
    ROW(cl_intel_planar_yuv, 1, 0, 0)                                                                                  \
    ROW(cl_intel_unified_shared_memory, 1, 1, 0)                                                                       \
    ROW(cl_khr_command_buffer, 0, 9, 8)                                                                                \
    ROW(cl_khr_command_buffer_mutable_dispatch, 0, 9, 5)                                                               \
    ROW(cl_khr_create_command_queue, 1, 0, 0)                                                                          \
    ROW(cl_khr_device_uuid, 1, 0, 0)                                                                                   \
    ROW(cl_khr_extended_versioning, 1, 0, 0)                                                                           \
    ROW(cl_khr_gl_sharing, 1, 0, 0)                                                                                    \
    ROW(cl_khr_icd, 1, 0, 0)                                                                                           \
    ROW(cl_khr_il_program, 1, 0, 0)                                                                                    \
    ROW(cl_khr_image2d_from_buffer, 1, 0, 0)                                                                           \
    ROW(cl_khr_spir, 1, 0, 0)                                                                                          \
    ROW(cl_khr_spirv_linkonce_odr, 1, 0, 0)                                                                            \
    ROW(cl_khr_spirv_no_integer_wrap_decoration, 1, 0, 0)                                                              \
    ROW(cl_khr_spirv_queries, 1, 0, 0)                                                                                 \
    ROW(cl_khr_suggested_local_work_size, 1, 0, 0)

#define CPU_API_EXTENSIONS(ROW)

#define GPU_API_EXTENSIONS(ROW) ROW(cl_khr_pci_bus_info, 1, 0, 0) ROW(cl_nv_device_attribute_query, 1, 0, 0)

/* The optional features of OpenCL C 3.0. */
#define LANGUAGE_FEATURES(ROW)                                                                                         \
    ROW(__opencl_c_3d_image_writes, 3, 0, 0)                                                                           \
    ROW(__opencl_c_atomic_order_acq_rel, 3, 0, 0)                                                                      \
    ROW(__opencl_c_atomic_order_seq_cst, 3, 0, 0)                                                                      \
    ROW(__opencl_c_atomic_scope_all_devices, 3, 0, 0)                                                                  \
    ROW(__opencl_c_atomic_scope_device, 3, 0, 0)                                                                       \
    ROW(__opencl_c_device_enqueue, 3, 0, 0)                                                                            \
    ROW(__opencl_c_ext_fp16_global_atomic_add, 3, 0, 0)                                                                \
    ROW(__opencl_c_ext_fp16_global_atomic_load_store, 3, 0, 0)                                                         \
    ROW(__opencl_c_ext_fp16_global_atomic_min_max, 3, 0, 0)                                                            \
    ROW(__opencl_c_ext_fp16_local_atomic_add, 3, 0, 0)                                                                 \
    ROW(__opencl_c_ext_fp16_local_atomic_load_store, 3, 0, 0)                                                          \
    ROW(__opencl_c_ext_fp16_local_atomic_min_max, 3, 0, 0)                                                             \
    ROW(__opencl_c_ext_fp32_global_atomic_add, 3, 0, 0)                                                                \
    ROW(__opencl_c_ext_fp32_global_atomic_min_max, 3, 0, 0)                                                            \
    ROW(__opencl_c_ext_fp32_local_atomic_add, 3, 0, 0)                                                                 \
    ROW(__opencl_c_ext_fp32_local_atomic_min_max, 3, 0, 0)                                                             \
    ROW(__opencl_c_ext_fp64_global_atomic_add, 3, 0, 0)                                                                \
    ROW(__opencl_c_ext_fp64_global_atomic_min_max, 3, 0, 0)                                                            \
    ROW(__opencl_c_ext_fp64_local_atomic_add, 3, 0, 0)                                                                 \
    ROW(__opencl_c_ext_fp64_local_atomic_min_max, 3, 0, 0)                                                             \
    ROW(__opencl_c_fp64, 3, 0, 0)                                                                                      \
    ROW(__opencl_c_generic_address_space, 3, 0, 0)                                                                     \
    ROW(__opencl_c_images, 3, 0, 0)                                                                                    \
    ROW(__opencl_c_int64, 3, 0, 0)                                                                                     \
    ROW(__opencl_c_integer_dot_product_input_4x8bit, 3, 0, 0)                                                          \
    ROW(__opencl_c_integer_dot_product_input_4x8bit_packed, 3, 0, 0)                                                   \
    ROW(__opencl_c_kernel_clock_scope_device, 3, 0, 0)                                                                 \
    ROW(__opencl_c_kernel_clock_scope_sub_group, 3, 0, 0)                                                              \
    ROW(__opencl_c_kernel_clock_scope_work_group, 3, 0, 0)                                                             \
    ROW(__opencl_c_pipes, 3, 0, 0)                                                                                     \
    ROW(__opencl_c_program_scope_global_variables, 3, 0, 0)                                                            \
    ROW(__opencl_c_read_write_images, 3, 0, 0)                                                                         \
    ROW(__opencl_c_subgroups, 3, 0, 0)                                                                                 \
    ROW(__opencl_c_work_group_collective_functions, 3, 0, 0)

/* What a kernel may require: each power of two in this sum. */
#define SUB_GROUP_SIZES (4 + 8 + 16 + 32)

#define SPIRV_EXTENSIONS(ROW)                                                                                          \
    ROW(SPV_EXT_shader_atomic_float16_add)                                                                             \
    ROW(SPV_EXT_shader_atomic_float_add)                                                                               \
    ROW(SPV_EXT_shader_atomic_float_min_max)                                                                           \
    ROW(SPV_INTEL_subgroups)                                                                                           \
    ROW(SPV_KHR_bit_instructions)                                                                                      \
    ROW(SPV_KHR_expect_assume)                                                                                         \
    ROW(SPV_KHR_integer_dot_product)                                                                                   \
    ROW(SPV_KHR_linkonce_odr)                                                                                          \
    ROW(SPV_KHR_no_integer_wrap_decoration)                                                                            \
    ROW(SPV_KHR_shader_clock)                                                                                          \
    ROW(SPV_KHR_subgroup_rotate)                                                                                       \
    ROW(SPV_KHR_uniform_group_instructions)

/* Each with the number that SPIR-V gives it. */
#define SPIRV_CAPABILITIES(ROW)                                                                                        \
    ROW(Addresses, 4)                                                                                                  \
    ROW(Linkage, 5)                                                                                                    \
    ROW(Kernel, 6)                                                                                                     \
    ROW(Vector16, 7)                                                                                                   \
    ROW(Float16Buffer, 8)                                                                                              \
    ROW(Float16, 9)                                                                                                    \
    ROW(Float64, 10)                                                                                                   \
    ROW(Int64, 11)                                                                                                     \
    ROW(Int64Atomics, 12)                                                                                              \
    ROW(ImageBasic, 13)                                                                                                \
    ROW(ImageReadWrite, 14)                                                                                            \
    ROW(ImageMipmap, 15)                                                                                               \
    ROW(Pipes, 17)                                                                                                     \
    ROW(Groups, 18)                                                                                                    \
    ROW(DeviceEnqueue, 19)                                                                                             \
    ROW(LiteralSampler, 20)                                                                                            \
    ROW(Int16, 22)                                                                                                     \
    ROW(GenericPointer, 38)                                                                                            \
    ROW(Int8, 39)                                                                                                      \
    ROW(Sampled1D, 43)                                                                                                 \
    ROW(Image1D, 44)                                                                                                   \
    ROW(SampledBuffer, 46)                                                                                             \
    ROW(ImageBuffer, 47)                                                                                               \
    ROW(SubgroupDispatch, 58)                                                                                          \
    ROW(GroupNonUniform, 61)                                                                                           \
    ROW(GroupNonUniformVote, 62)                                                                                       \
    ROW(GroupNonUniformArithmetic, 63)                                                                                 \
    ROW(GroupNonUniformBallot, 64)                                                                                     \
    ROW(GroupNonUniformShuffle, 65)                                                                                    \
    ROW(GroupNonUniformShuffleRelative, 66)                                                                            \
    ROW(GroupNonUniformClustered, 67)                                                                                  \
    ROW(UniformDecoration, 71)                                                                                         \
    ROW(ShaderClockKHR, 5055)                                                                                          \
    ROW(SubgroupShuffleINTEL, 5568)                                                                                    \
    ROW(SubgroupBufferBlockIOINTEL, 5569)                                                                              \
    ROW(SubgroupImageBlockIOINTEL, 5570)                                                                               \
    ROW(AtomicFloat32MinMaxEXT, 5612)                                                                                  \
    ROW(AtomicFloat64MinMaxEXT, 5613)                                                                                  \
    ROW(AtomicFloat16MinMaxEXT, 5616)                                                                                  \
    ROW(ExpectAssumeKHR, 5629)                                                                                         \
    ROW(DotProductInput4x8Bit, 6017)                                                                                   \
    ROW(DotProductInput4x8BitPacked, 6018)                                                                             \
    ROW(DotProduct, 6019)                                                                                              \
    ROW(BitInstructions, 6025)                                                                                         \
    ROW(GroupNonUniformRotateKHR, 6026)                                                                                \
    ROW(AtomicFloat32AddEXT, 6033)                                                                                     \
    ROW(AtomicFloat64AddEXT, 6034)                                                                                     \
    ROW(AtomicFloat16AddEXT, 6095)                                                                                     \
    ROW(GroupUniformArithmeticKHR, 6400)

#endif
