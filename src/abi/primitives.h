/* What the builtin library, in OpenCL C, may ask of the compiler. Each target implements these, and the work-item
 * functions get_work_dim, get_global_size, get_global_id, get_global_offset, get_local_size, get_enqueued_local_size,
 * get_local_id, get_num_groups and get_group_id. Every other builtin is the library's. */
#ifndef CLARION_ABI_PRIMITIVES_H
#define CLARION_ABI_PRIMITIVES_H

/* Waits for the whole work-group, and orders its accesses to all memory. */
__attribute__((convergent)) void __clarion_barrier(void);

/* Local memory for the library's own use, the same on every call: one ulong per work-item of the group, and one more.
 */
__attribute__((const)) local ulong *__clarion_group_scratch(void);

/* Sub-groups are runs of this many consecutive local linear ids; only a group's last one may be shorter. */
__attribute__((const)) uint __clarion_sub_group_size(void);
__attribute__((const)) uint __clarion_sub_group_id(void);
__attribute__((const)) uint __clarion_sub_group_lane(void);

/* The value that another lane passed. Any value results, harmlessly, if that lane is absent or out of range. */
__attribute__((convergent, const)) uint __clarion_shuffle_32(uint value, uint lane);
__attribute__((convergent, const)) ulong __clarion_shuffle_64(ulong value, uint lane);

/* Bit i is set if lane i made this call with a predicate that is not zero. */
__attribute__((convergent, const)) uint __clarion_ballot(int predicate);

/* Waits for the sub-group, and orders its accesses to all memory. */
__attribute__((convergent)) void __clarion_sub_group_barrier(void);

/* Blocks of the launch: see abi/metadata.h and abi/launch.h. */
__attribute__((const)) constant uchar *__clarion_arguments(void);
__attribute__((const)) global uchar *__clarion_variables(void);
__attribute__((const)) global uchar *__clarion_printf_buffer(void);
__attribute__((const)) global uchar *__clarion_switchboard(void); /* on a GPU */

/* Where a generic address points: 0 private, 1 global, 3 local, as SPIR numbers them. */
__attribute__((const)) uint __clarion_address_space(ulong address);

/* The nanoseconds of the device's timer. For a CPU, this one is among abi/cpu_imports.h. */
ulong clarion_read_clock(void);

/* Whether fma is one instruction. A constant by the time that the kernel is optimised. */
__attribute__((const)) int __clarion_has_fma(void);

/* Whether any image may have a format that ORDER_IS_RARE holds for: a constant too. */
__attribute__((const)) int __clarion_has_rare_formats(void);

/* The number of a texture that reads a 2D or 3D image as the sampler says: a constant too. It is 0 if there is
 * none, as for a sampler without a filter. */
__attribute__((const)) int __clarion_find_texture(ulong image, uint sampler);
/* The image's channels in the order of memory, as floats. Those that it lacks mean nothing. The border's are zeros. */
__attribute__((const)) float4 __clarion_read_texture(int texture, float x, float y, float z);

/* Whether the next six may be used: a constant too. They take denormals, and round at most once. */
__attribute__((const)) int __clarion_has_exponent_instructions(void);
/* x * 2^n, for a whole n. */
__attribute__((const)) float __clarion_scale_32(float x, float n);
__attribute__((const)) double __clarion_scale_64(double x, double n);
/* As logb. */
__attribute__((const)) float __clarion_exponent_32(float x);
__attribute__((const)) double __clarion_exponent_64(double x);
/* From 1 up to 2. It is 1 for a zero or +infinity, and a NaN for anything below zero. */
__attribute__((const)) float __clarion_significand_32(float x);
__attribute__((const)) double __clarion_significand_64(double x);

/* How many bits of an estimate of 1 / sqrt(x) are right: a constant. With 0 there is none. With 11 it is for floats
 * alone, and takes a denormal for zero. With 14 it is for any float or double. */
__attribute__((const)) int __clarion_inverse_root_bits(void);
__attribute__((const)) float __clarion_inverse_root_32(float x);
__attribute__((const)) double __clarion_inverse_root_64(double x);

#endif
