/* Buffers, images and pipes. Their bytes are plain memory of the host, and GPUs have copies: see core/residence.h. */
#ifndef CLARION_CORE_MEMORY_H
#define CLARION_CORE_MEMORY_H

#include "abi/image.h"
#include "core/context.h"
#include "core/storage.h"

#include <CL/cl_ext.h>

#ifndef CL_MEM_IMMUTABLE_EXT
#define CL_MEM_IMMUTABLE_EXT (1 << 6)
#endif

#define KERNEL_ACCESS_FLAGS (CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY)
#define DEVICE_ACCESS_FLAGS (KERNEL_ACCESS_FLAGS | CL_MEM_NO_ACCESS_INTEL)
#define HOST_ACCESS_FLAGS (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS)
#define HOST_POINTER_FLAGS (CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR)
#define ACCESS_FLAGS                                                                                                   \
    (CL_MEM_IMMUTABLE_EXT | DEVICE_ACCESS_FLAGS | HOST_ACCESS_FLAGS | CL_MEM_ACCESS_FLAGS_UNRESTRICTED_INTEL)
#define CREATION_FLAGS (ACCESS_FLAGS | HOST_POINTER_FLAGS | CL_MEM_KERNEL_READ_AND_WRITE)

typedef void CL_CALLBACK memory_destructor(cl_mem memory, void *user_data);

struct image_layout {
    cl_image_format format;
    size_t pixel_size;
    size_t extent[3]; /* as the API's origins and regions count: an array's layers follow its last dimension */
    size_t row_pitch, slice_pitch;
    cl_uint mip_levels; /* as given, so 0 means one */
};

struct pipe_shape {
    cl_uint capacity, packet_size;
};

struct _cl_mem {
    struct object object;
    cl_context context;
    cl_mem_object_type type;
    cl_mem_flags flags; /* with those inherited; no kernel access flag means CL_MEM_READ_WRITE */
    char *bytes;        /* two objects share memory just when their ranges of bytes overlap */
    size_t size;
    cl_mem parent; /* whose bytes a sub-buffer or an image uses */
    size_t offset; /* of a sub-buffer */
    struct storage storage;
    struct residence *residence;     /* shared with its views; NULL if every device uses the host's bytes */
    cl_mem_properties properties[3]; /* as given: at most one, and the terminator */
    size_t property_count;
    bool has_fixed_address; /* its bytes are shared virtual memory, so every device finds them at that address */
    struct mappings *mappings;
    _Atomic cl_uint map_count;
    struct destructor *_Atomic destructors;
    struct errand errand; /* that runs its destructors */
    struct image_layout image;
    struct pipe_shape pipe;
    struct gl_object *gl; /* from malloc; NULL unless it was created from an OpenGL object */
};

/* Uses the bytes given, or allocates its own for NULL. NULL when out of memory. */
cl_mem memory_create(cl_context context, cl_mem_object_type type, cl_mem_flags flags, size_t size, void *bytes);
/* A buffer with a fixed address. The bytes are NULL, or shared virtual memory. */
cl_mem memory_create_fixed(cl_context context, cl_mem_flags flags, size_t size, void *bytes);
cl_mem memory_create_view(cl_mem parent, cl_mem_object_type type, cl_mem_flags flags, size_t offset, size_t size);

static inline bool memory_is_read_only(cl_mem memory)
{
    return memory->flags & (CL_MEM_READ_ONLY | CL_MEM_IMMUTABLE_EXT);
}

/* The flags that limit an object which uses this one's bytes. */
static inline cl_mem_flags memory_binding_flags(cl_mem parent)
{
    return parent->flags & CL_MEM_ACCESS_FLAGS_UNRESTRICTED_INTEL ? parent->flags & CL_MEM_IMMUTABLE_EXT
                                                                  : parent->flags;
}

static inline bool memory_is_image(cl_mem memory)
{
    return memory->type != CL_MEM_OBJECT_BUFFER && memory->type != CL_MEM_OBJECT_PIPE;
}

static inline bool memory_is_buffer(cl_mem memory)
{
    return memory->type == CL_MEM_OBJECT_BUFFER;
}

/* For messages. */
static inline const char *memory_noun(cl_mem memory)
{
    if (memory_is_image(memory))
        return "an image";
    return memory_is_buffer(memory) ? "a buffer" : "a pipe";
}

static inline bool image_has_slices(cl_mem_object_type type)
{
    return type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY || type == CL_MEM_OBJECT_IMAGE3D;
}

/* Where the pixels lie, by the dimensions of the layout's extent: the layers of a 1D array count as rows. */
static inline struct placement image_placement(cl_mem_object_type type, const struct image_layout *layout,
                                               const char *bytes)
{
    size_t row_pitch = type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? layout->slice_pitch : layout->row_pitch;
    return (struct placement){(char *)bytes, row_pitch, layout->slice_pitch};
}

/* How many of an image's dimensions halve from one mipmap level to the next. */
int image_shrinking_dimensions(cl_mem_object_type type);

/* Gives a level's extent, and returns the offset of its first pixel: see abi/image.h. */
size_t image_level(cl_mem_object_type type, const struct image_layout *layout, size_t level, size_t extent[3]);

/* The image as a kernel's argument. */
struct image_descriptor image_describe(cl_mem image);

#endif
