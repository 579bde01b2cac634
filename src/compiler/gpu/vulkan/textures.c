/* From __clarion_read_texture to Vulkan's sampling, with coordinates as its samplers take them. */
#include "compiler/gpu/vulkan/passes.h"

#include "abi/image.h"

#include <CL/cl.h>

/* Two may not become one with a choice of textures. */
static LLVMValueRef build_query(LLVMBuilderRef builder, const char *name, LLVMTypeRef type, LLVMValueRef *arguments,
                                unsigned count)
{
    LLVMValueRef call = build_instruction(builder, name, type, arguments, count);
    add_attribute(call, WHOLE_FUNCTION, "nomerge", 0);
    return call;
}

static LLVMValueRef normalise(LLVMBuilderRef builder, LLVMValueRef texture, LLVMValueRef coordinate, unsigned axis)
{
    LLVMTypeRef real = LLVMFloatType();
    LLVMValueRef side =
        build_query(builder, "volume.side", LLVMInt32Type(), (LLVMValueRef[]){texture, const_i32(axis)}, 2);
    LLVMValueRef parts[] = {LLVMConstReal(real, 1), LLVMBuildUIToFP(builder, side, real, "")};
    return LLVMBuildFMul(builder, coordinate, build_instruction(builder, "divide.32", real, parts, 2), "");
}

/* Vulkan does not say what comes of a NaN, or of what a sampler's fixed-point numbers cannot hold. Beyond these limits
 * every coordinate gives the same colour: it is outside every image, or an even number of repeats. */
static LLVMValueRef keep_in_range(LLVMBuilderRef builder, LLVMValueRef coordinate, uint32_t sampler)
{
    LLVMTypeRef real = LLVMFloatType();
    double limit = sampler & SAMPLER_NORMALIZED ? 2 : 0x1p16;
    if ((sampler & SAMPLER_ADDRESS_MASK) >= SAMPLER_ADDRESS_REPEAT)
        limit = 0x1p24;
    LLVMValueRef lower[] = {coordinate, LLVMConstReal(real, -limit)};
    LLVMValueRef upper[] = {build_intrinsic(builder, "llvm.maxnum", &real, 1, lower, 2), LLVMConstReal(real, limit)};
    return build_intrinsic(builder, "llvm.minnum", &real, 1, upper, 2);
}

static LLVMValueRef build_read(LLVMBuilderRef builder, LLVMValueRef read, uint32_t sampler, bool is_volume)
{
    LLVMValueRef arguments[4] = {LLVMGetOperand(read, 0)};
    unsigned dimensions = is_volume ? 3 : 2;
    for (unsigned axis = 0; axis < dimensions; axis++) {
        LLVMValueRef coordinate = LLVMGetOperand(read, 1 + axis);
        if (!(sampler & SAMPLER_FILTER_LINEAR)) /* a pixel's corner is on the brink of three others */
            coordinate = LLVMBuildFAdd(builder, coordinate, LLVMConstReal(LLVMFloatType(), 0.5), "");
        if (is_volume && !(sampler & SAMPLER_NORMALIZED))
            coordinate = normalise(builder, arguments[0], coordinate, axis);
        arguments[1 + axis] = keep_in_range(builder, coordinate, is_volume ? sampler | SAMPLER_NORMALIZED : sampler);
    }
    return build_query(builder, is_volume ? "volume.read" : "plane.read", LLVMTypeOf(read), arguments, 1 + dimensions);
}

void lower_vulkan_textures(const struct shader *shader, const struct item *item)
{
    value_list reads = calls_to(shader->module, "__clarion_read_texture");
    FOR_EACH (read, reads) {
        LLVMBuilderRef builder = builder_before(*read);
        struct texture_use use = shader->header.common.textures[LLVMConstIntGetZExtValue(LLVMGetOperand(*read, 0)) - 1];
        bool is_volume = item->kernel->arguments[use.argument].image_type == CL_MEM_OBJECT_IMAGE3D;
        replace_instruction(*read, build_read(builder, *read, use.sampler, is_volume));
        LLVMDisposeBuilder(builder);
    }
}
