/* What a device receives in order to run kernels. */
#ifndef CLARION_DEVICE_LAUNCH_H
#define CLARION_DEVICE_LAUNCH_H

#include "abi/launch.h"
#include "abi/metadata.h"
#include "toolchain/toolchain.h"

/* An executable module on one device: its machine code so far, and its program-scope variables. */
struct device_program;

static inline const struct program_metadata *module_metadata(const struct module *module)
{
    return (const struct program_metadata *)module->metadata.data;
}

static inline const void *metadata_at(const struct module *module, metadata_offset offset)
{
    return module->metadata.data + offset;
}

static inline const struct kernel_metadata *module_kernels(const struct module *module)
{
    return metadata_at(module, module_metadata(module)->kernels);
}

/* With the hidden kernels of its blocks, which come last. */
static inline uint32_t module_kernel_total(const struct module *module)
{
    return module_metadata(module)->kernel_count + module_metadata(module)->block_count;
}

static inline uint64_t size_product(const uint64_t size[3])
{
    return size[0] * size[1] * size[2];
}

static inline unsigned sub_group_size_of(const struct kernel_metadata *kernel, unsigned usual_size)
{
    return kernel->required_sub_group_size ? kernel->required_sub_group_size : usual_size;
}

#define MAX_DEVICE_QUEUE_SIZE (256U << 20)
#define USUAL_DEVICE_QUEUE_SIZE (64U << 20)
#define MAX_DEVICE_EVENTS (1U << 20) /* with references, in one launch from the host */

/* A queue_t says all that a launch needs of its queue. The size is not 0. */
static inline uint64_t device_queue_handle(uint32_t serial, uint32_t size)
{
    return (uint64_t)serial << 32 | size;
}

static inline uint32_t device_queue_size(uint64_t handle)
{
    return (uint32_t)handle;
}

/* What a kernel allows of a local size that the device chooses. */
struct group_limits {
    uint64_t most_items;
    bool must_divide;
    unsigned sub_group_size;
};

/* Bytes that a kernel may use. All zeros where there are none. */
struct memory_range {
    const char *start;
    size_t size;
    bool is_read_only;
    bool is_view;                        /* of another memory object's bytes */
    struct second_copies *second_copies; /* NULL unless it is an image whose every change they hear of in time */
};

struct launch_work {
    struct device_program *program;
    uint32_t kernel_index;
    struct launch range; /* The core sets the offset, the dimensions and the sizes: the local one if groups are used. */
    const char *arguments;
    uint64_t distinct_arguments; /* a bit for each buffer that the kernel can reach in no other way */
    bool has_short_buffers;      /* of under 2^31 bytes */
    uint64_t local_argument_bytes;
    const struct memory_range *argument_memory; /* of each argument's memory object */

    /* For a kernel that enqueues others. The core sets the first two; see device/children/family.h for the rest. */
    const struct device *device;
    uint64_t default_queue; /* its handle, or 0 */
    struct family *family;
    struct child_event *event; /* the first that must wait for what this launch enqueues, or NULL */

    /* The device's own, from prepare_launch on. */
    uint64_t textured_images; /* a bit for each argument that a GPU could read as a texture */
    void *code;
    uint64_t command; /* the observer's number for it, or 0 */
    uint64_t stack_bytes;
    void *switchboard;     /* on a GPU, for a kernel that enqueues others */
    uint32_t shared_bytes; /* dynamic, on a GPU */
    bool prints, enqueues;
};

#endif
