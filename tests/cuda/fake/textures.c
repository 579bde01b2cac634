/* The fake's arrays, and its textures, whose handles are the addresses of their descriptions. */
#include "parts.h"

cuda_result cuArray3DCreate_v2(cuda_array *array, const struct cuda_array_shape *shape)
{
    BEGIN(cuArray3DCreate_v2);
    size_t channel_size = shape->format.type == CUDA_UNSIGNED_8 || shape->format.type == CUDA_SIGNED_8 ? 1 : 2;
    size_t row_bytes = shape->width * shape->format.channels * (shape->format.type == CUDA_FLOAT ? 4 : channel_size);
    *array = calloc(1, sizeof **array + row_bytes * shape->height * shape->depth);
    **array = (struct cuda_array){*shape, row_bytes};
    return CUDA_SUCCESS;
}

cuda_result cuArrayDestroy(cuda_array array)
{
    free(array);
    return begin_call(FAKE_cuArrayDestroy);
}

static cuda_result run_copy(void *data)
{
    const struct cuda_copy_3d *copy = data;
    for (size_t slice = 0; slice < copy->slices; slice++)
        for (size_t row = 0; row < copy->rows; row++)
            memcpy(copy->to.array->pixels + ((copy->to.slice + slice) * copy->rows + row) * copy->row_bytes,
                   (char *)copy->from.device + ((copy->from.slice + slice) * copy->from.rows + row) * copy->from.pitch,
                   copy->row_bytes);
    return CUDA_SUCCESS;
}

cuda_result cuMemcpy3DAsync_v2(const struct cuda_copy_3d *copy, cuda_stream stream)
{
    BEGIN(cuMemcpy3DAsync_v2);
    cuda_array array = copy->to.array;
    insist(copy->from.memory_type == CUDA_MEMORY_DEVICE && copy->to.memory_type == CUDA_MEMORY_ARRAY &&
               copy->row_bytes == array->row_bytes && copy->rows == array->shape.height && copy->slices &&
               copy->to.slice + copy->slices <= array->shape.depth,
           "whole slices go into an array");
    fake.bytes_copied += copy->row_bytes * copy->rows * copy->slices;
    return stream_add(stream, run_copy, copy, sizeof *copy);
}

cuda_result cuTexObjectCreate(uint64_t *texture, const struct cuda_resource *resource,
                              const struct cuda_sampler *sampler, const void *view)
{
    BEGIN(cuTexObjectCreate);
    insist(!view && resource->memory, "a texture has memory, and no view");
    insist(resource->kind == CUDA_RESOURCE_ARRAY || ((uintptr_t)resource->memory % FAKE_TEXTURE_ALIGNMENT == 0 &&
                                                     resource->pitch % FAKE_PITCH_ALIGNMENT == 0),
           "a texture's rows are aligned");
    struct fake_texture *description = malloc(sizeof *description);
    *description = (struct fake_texture){*resource, *sampler};
    *texture = (uintptr_t)description;
    return CUDA_SUCCESS;
}

cuda_result cuTexObjectDestroy(uint64_t texture)
{
    free((void *)(uintptr_t)texture);
    return begin_call(FAKE_cuTexObjectDestroy);
}
