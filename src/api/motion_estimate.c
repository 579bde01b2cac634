#include "api/motion_estimate.h"

#include "util/numbers.h"

#include <inttypes.h>
#include <string.h>

const char motion_estimate_source[] =
#include "motion_estimate_source.h"
    ;

enum { MACROBLOCK = 16 };
enum argument { ACCELERATOR, SOURCE, REFERENCE, PREDICTIONS, VECTORS, RESIDUALS };

static const char *name_of(cl_kernel kernel, enum argument argument)
{
    return metadata_at(kernel->module, kernel->parameters[argument].name);
}

static bool check_frame(struct call *call, cl_kernel kernel, enum argument argument, const struct launch *range)
{
    const struct image_layout *frame = &kernel->arguments[argument].memory->image;
    uint64_t right = range->global_offset[0] + range->global_size[0],
             bottom = range->global_offset[1] + range->global_size[1];
    return api_require(
               call,
               frame->format.image_channel_order == CL_R && frame->format.image_channel_data_type == CL_UNORM_INT8,
               CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "%s must be of CL_R and CL_UNORM_INT8", name_of(kernel, argument)) &&
           api_require(call, right <= frame->extent[0] && bottom <= frame->extent[1], CL_INVALID_IMAGE_SIZE,
                       "global_work_size and global_work_offset reach to %" PRIu64 " x %" PRIu64
                       ", but %s has %zu x %zu pixels",
                       right, bottom, name_of(kernel, argument), frame->extent[0], frame->extent[1]);
}

/* A pointer to shared memory has no known size. */
static bool check_room(struct call *call, cl_kernel kernel, enum argument argument, size_t needed)
{
    cl_mem buffer = kernel->arguments[argument].memory;
    return api_require(call, !buffer || buffer->size >= needed, CL_INVALID_BUFFER_SIZE,
                       "%s has %zu bytes, but this region and accelerator need %zu", name_of(kernel, argument),
                       buffer->size, needed);
}

static bool check_buffers(struct call *call, cl_kernel kernel, size_t macroblocks)
{
    cl_motion_estimation_desc_intel descriptor;
    uint64_t vectors;
    memcpy(&descriptor, kernel->block + kernel->parameters[ACCELERATOR].offset, sizeof descriptor);
    memcpy(&vectors, kernel->block + kernel->parameters[VECTORS].offset, sizeof vectors);
    size_t blocks = macroblocks << 2 * descriptor.mb_block_type;
    return api_require(call, vectors, CL_INVALID_KERNEL_ARGS, "%s is NULL", name_of(kernel, VECTORS)) &&
           check_room(call, kernel, PREDICTIONS, macroblocks * sizeof(cl_short2)) &&
           check_room(call, kernel, VECTORS, blocks * sizeof(cl_short2)) &&
           check_room(call, kernel, RESIDUALS, blocks * sizeof(cl_ushort));
}

bool plan_motion_estimate(struct call *call, cl_kernel kernel, const size_t *local_size, struct launch *range)
{
    if (!api_require(call, range->work_dim == 2, CL_INVALID_WORK_DIMENSION,
                     "work_dim must be 2 for " MOTION_ESTIMATE_KERNEL) ||
        !api_require(call, !local_size, CL_INVALID_WORK_GROUP_SIZE,
                     "local_work_size must be NULL for " MOTION_ESTIMATE_KERNEL) ||
        !check_frame(call, kernel, SOURCE, range) || !check_frame(call, kernel, REFERENCE, range))
        return false;
    size_t across = divide_up(range->global_size[0], MACROBLOCK), down = divide_up(range->global_size[1], MACROBLOCK);
    range->global_size[0] = across * kernel->metadata->required_local_size[0];
    range->global_size[1] = down;
    return check_buffers(call, kernel, across * down);
}
