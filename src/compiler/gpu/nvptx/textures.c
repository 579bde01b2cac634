#include "compiler/gpu/nvptx/passes.h"

#include <CL/cl.h>

enum { CHANNELS = 4 };

static LLVMValueRef build_read(LLVMBuilderRef builder, LLVMValueRef read, LLVMValueRef handle, bool is_volume)
{
    LLVMTypeRef real = LLVMFloatType(), channels[CHANNELS] = {real, real, real, real};
    LLVMTypeRef parameters[] = {LLVMInt64Type(), real, real, real};
    LLVMValueRef arguments[] = {handle, LLVMGetOperand(read, 1), LLVMGetOperand(read, 2), LLVMGetOperand(read, 3)};
    LLVMValueRef results = build_assembly(
        builder,
        is_volume ? "tex.3d.v4.f32.f32 {$0, $1, $2, $3}, [$4, {$5, $6, $7, $7}];"
                  : "tex.2d.v4.f32.f32 {$0, $1, $2, $3}, [$4, {$5, $6}];",
        is_volume ? "=f,=f,=f,=f,l,f,f,f" : "=f,=f,=f,=f,l,f,f",
        LLVMFunctionType(LLVMStructType(channels, CHANNELS, false), parameters, 3 + is_volume, false), arguments);
    LLVMValueRef colour = LLVMGetPoison(LLVMTypeOf(read));
    for (unsigned i = 0; i < CHANNELS; i++)
        colour =
            LLVMBuildInsertElement(builder, colour, LLVMBuildExtractValue(builder, results, i, ""), const_i32(i), "");
    return colour;
}

void lower_textures(const struct item *item, LLVMValueRef entry, const struct gpu_kernel *header)
{
    value_list reads = calls_to(item->kernel->module, "__clarion_read_texture");
    FOR_EACH (read, reads) {
        LLVMBuilderRef builder = builder_before(*read);
        uint64_t index = LLVMConstIntGetZExtValue(LLVMGetOperand(*read, 0)) - 1;
        LLVMValueRef place = build_byte_offset(builder, LLVMGetParam(entry, 0),
                                               const_i64(sizeof(struct gpu_launch) + index * sizeof(uint64_t)));
        bool is_volume = item->kernel->arguments[header->textures[index].argument].image_type == CL_MEM_OBJECT_IMAGE3D;
        replace_instruction(*read,
                            build_read(builder, *read, LLVMBuildLoad2(builder, LLVMInt64Type(), place, ""), is_volume));
        LLVMDisposeBuilder(builder);
    }
}
