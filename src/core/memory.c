#include "core/memory.h"

#include "core/mapping.h"
#include "core/residence.h"
#include "core/svm.h"
#include "util/numbers.h"

#include <stdlib.h>

static void free_memory(void *object)
{
    cl_mem memory = object;
    for (struct destructor next; destructor_take(&memory->destructors, &next);)
        ((memory_destructor *)next.function)(memory, next.user_data);
    mapping_remove_all(memory);
    storage_free(&memory->storage);
    if (memory->has_fixed_address && !memory->parent && !(memory->flags & CL_MEM_USE_HOST_PTR))
        svm_free(memory->context, memory->bytes, SVM_OF_BUFFER);
    if (memory->parent)
        object_release(memory->parent);
    object_release(memory->context);
    free(memory->gl);
    free(memory);
}

static void destroy_memory(void *object)
{
    cl_mem memory = object;
    if (memory->residence && !memory->parent)
        residence_destroy(memory);
    if (memory->destructors)
        courier_send_or_run(&memory->errand, free_memory, memory);
    else
        free_memory(memory);
}

static cl_mem create_object(cl_context context, cl_mem_object_type type, cl_mem_flags flags, size_t size, void *bytes)
{
    cl_mem memory = malloc(sizeof *memory);
    if (!memory)
        return NULL;
    *memory = (struct _cl_mem){.context = context, .type = type, .flags = flags, .bytes = bytes, .size = size};
    object_init(&memory->object, OBJECT_MEMORY, destroy_memory);
    object_retain(context);
    return memory;
}

static bool provide_bytes(cl_mem memory)
{
    cl_context context = memory->context;
    if (!memory->bytes && !context->has_cpu)
        memory->bytes = storage_reserve(&memory->storage, memory->size, MEMORY_ALIGNMENT);
    else if (!memory->bytes)
        memory->bytes =
            storage_allocate(&memory->storage, memory->size, MEMORY_ALIGNMENT, context_memory_size(context));
    return memory->bytes != NULL;
}

cl_mem memory_create(cl_context context, cl_mem_object_type type, cl_mem_flags flags, size_t size, void *bytes)
{
    cl_mem memory = create_object(context, type, flags, size, bytes);
    bool is_everywhere =
        !context->first_gpu || (bytes && !context->has_gpu_without_svm && svm_bytes_from(context, bytes));
    if (!memory || ((is_everywhere || residence_create(memory)) && provide_bytes(memory)))
        return memory;
    object_release(memory);
    return NULL;
}

cl_mem memory_create_fixed(cl_context context, cl_mem_flags flags, size_t size, void *bytes)
{
    struct svm_purpose purpose = {.owner = SVM_OF_BUFFER,
                                  .is_read_only = flags & (CL_MEM_READ_ONLY | CL_MEM_IMMUTABLE_EXT)};
    void *own = bytes ? NULL : svm_allocate(context, size, MEMORY_ALIGNMENT, purpose);
    cl_mem memory = bytes || own ? create_object(context, CL_MEM_OBJECT_BUFFER, flags, size, own ? own : bytes) : NULL;
    if (memory)
        memory->has_fixed_address = true;
    else if (own)
        svm_free(context, own, SVM_OF_BUFFER);
    return memory;
}

cl_mem memory_create_view(cl_mem parent, cl_mem_object_type type, cl_mem_flags flags, size_t offset, size_t size)
{
    flags |= parent->flags & (HOST_POINTER_FLAGS | CL_MEM_IMMUTABLE_EXT);
    if (!(flags & DEVICE_ACCESS_FLAGS) && (!(flags & CL_MEM_IMMUTABLE_EXT) || memory_is_read_only(parent)))
        flags |= memory_binding_flags(parent) & DEVICE_ACCESS_FLAGS;
    if (!(flags & HOST_ACCESS_FLAGS))
        flags |= memory_binding_flags(parent) & HOST_ACCESS_FLAGS;
    cl_mem view = create_object(parent->context, type, flags, size, parent->bytes + offset);
    if (!view)
        return NULL;
    object_retain(parent);
    view->parent = parent;
    view->offset = memory_is_buffer(view) ? offset : 0;
    view->has_fixed_address = parent->has_fixed_address;
    view->residence = parent->residence;
    return view;
}

int image_shrinking_dimensions(cl_mem_object_type type)
{
    if (type == CL_MEM_OBJECT_IMAGE3D)
        return 3;
    return type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY ? 2 : 1;
}

size_t image_level(cl_mem_object_type type, const struct image_layout *layout, size_t level, size_t extent[3])
{
    int dimensions = image_shrinking_dimensions(type);
    for (int i = 0; i < 3; i++)
        extent[i] = max_size(layout->extent[i] >> (i < dimensions ? level : 0), 1);
    size_t height = dimensions > 1 ? layout->extent[1] : 1;
    return MIP_LEVEL_X(layout->extent[0], level) * layout->pixel_size + MIP_LEVEL_Y(height, level) * layout->row_pitch;
}

struct image_descriptor image_describe(cl_mem image)
{
    const struct image_layout *layout = &image->image;
    bool is_1d_array = image->type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
    bool is_2d_array = image->type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
    return (struct image_descriptor){
        .address = (uintptr_t)image->bytes,
        .row_pitch = layout->row_pitch,
        .slice_pitch = layout->slice_pitch,
        .width = (int)layout->extent[0],
        .height = is_1d_array ? 1 : (int)layout->extent[1],
        .depth = is_2d_array ? 1 : (int)layout->extent[2],
        .layers = is_1d_array || is_2d_array ? (int)layout->extent[is_1d_array ? 1 : 2] : 1,
        .format = IMAGE_FORMAT(layout->format.image_channel_order, layout->format.image_channel_data_type),
        .levels = (int)max_size(layout->mip_levels, 1),
    };
}
