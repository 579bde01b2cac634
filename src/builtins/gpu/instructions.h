/* NVIDIA's estimates of float functions. Through Vulkan they become that driver's, which may be rougher. */
#ifndef CLARION_BUILTINS_GPU_INSTRUCTIONS_H
#define CLARION_BUILTINS_GPU_INSTRUCTIONS_H

#define INSTRUCTION(name, intrinsic) __attribute__((const)) float name(float x) __asm__("llvm.nvvm." intrinsic)
/* Each of these is within 2 ulp, and takes denormals. */
INSTRUCTION(root, "sqrt.approx.f");
INSTRUCTION(inverse_root, "rsqrt.approx.f");
INSTRUCTION(two_to_the, "ex2.approx.f32");
INSTRUCTION(binary_logarithm, "lg2.approx.f"); /* but from 1/2 to 2, only within 2^-22 */
/* These take denormals for zero, and are one instruction each. */
INSTRUCTION(rough_root, "sqrt.approx.ftz.f");
INSTRUCTION(rough_inverse_root, "rsqrt.approx.ftz.f");
INSTRUCTION(rough_two_to_the, "ex2.approx.ftz.f32");
INSTRUCTION(rough_log2, "lg2.approx.ftz.f");
INSTRUCTION(rough_inverse, "rcp.approx.ftz.f");
INSTRUCTION(rough_sin, "sin.approx.ftz.f");
INSTRUCTION(rough_cos, "cos.approx.ftz.f");
/* From 0 to 1, and free after a multiply-add. */
INSTRUCTION(saturated, "saturate.f");

#endif
