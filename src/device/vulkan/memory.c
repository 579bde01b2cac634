#include "device/vulkan/memory.h"

#include "device/vulkan/vulkan.h"
#include "os/tree.h"

#include <stdlib.h>
#include <string.h>

#define GRANULE 256

/* A piece is at most a quarter of its chunk, and anything larger than that has a chunk to itself. */
#define SMALL_CHUNK (4 * MIB)
#define LARGE_CHUNK (64 * MIB)
#define LEAST_PIECES 4

/* No processor's addresses, and no GPU's, have some of the bits from here up set and others clear. */
#define NAME_SHIFT 57

#define REACHABLE (VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT)
#define CACHED (REACHABLE | VK_MEMORY_PROPERTY_HOST_CACHED_BIT)
#define LOCAL VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT
#define HOST_PAGES VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT

struct piece {
    size_t start, end;
};

struct chunk {
    char *name;
    size_t size;
    struct place place; /* of the first byte */
    VkDeviceMemory memory;
    enum memory_purpose purpose;

    /* If it is divided. */
    struct chunk *next;
    struct piece *pieces; /* in use, in order */
    size_t piece_count, piece_capacity;
    size_t largest_gap; /* or more */
};

/* The first choice for each purpose, and the second. An integrated GPU's own heap may be small. */
static const VkMemoryPropertyFlags wishes[PURPOSE_COUNT][2] = {
    [FOR_GPU] = {LOCAL, LOCAL},
    [FOR_STAGING] = {CACHED, REACHABLE},
    [FOR_BOTH] = {CACHED | LOCAL, CACHED},
    [FOR_PARAMETERS] = {REACHABLE | LOCAL, REACHABLE},
};

/* Vulkan lists the plainest first. -1 if there is none. */
static int find_type(const VkPhysicalDeviceMemoryProperties *memory, uint32_t allowed, VkMemoryPropertyFlags wish)
{
    for (uint32_t type = 0; type < memory->memoryTypeCount; type++) {
        VkMemoryPropertyFlags flags = memory->memoryTypes[type].propertyFlags;
        if (allowed >> type & 1 && (flags & wish) == wish && !(flags & ~(VkMemoryPropertyFlags)(CACHED | LOCAL)))
            return (int)type;
    }
    return -1;
}

uint64_t heap_size_for(const VkPhysicalDeviceMemoryProperties *memory, enum memory_purpose purpose)
{
    uint64_t largest = 0;
    for (int choice = 0; choice < 2; choice++) {
        int type = find_type(memory, UINT32_MAX, wishes[purpose][choice]);
        if (type >= 0)
            largest = max_size(largest, memory->memoryHeaps[memory->memoryTypes[type].heapIndex].size);
    }
    return largest;
}

static uint64_t name_bits(const struct vulkan_gpu *gpu)
{
    return (uint64_t)(gpu->common.base.index + 1) << NAME_SHIFT;
}

/* Chunks that overlap are equal, so that any byte finds its own. */
static int compare_chunks(const void *left, const void *right)
{
    const struct chunk *a = left, *b = right;
    uintptr_t a_start = (uintptr_t)a->name, b_start = (uintptr_t)b->name;
    return (a_start >= b_start + b->size) - (a_start + a->size <= b_start);
}

static struct chunk *find_locked(struct vulkan_gpu *gpu, const void *byte)
{
    return tree_find(&gpu->chunks.by_name, &(struct chunk){.name = (char *)byte, .size = 1}, compare_chunks);
}

bool memory_find(struct vulkan_gpu *gpu, const void *byte, struct place *place)
{
    lock_acquire(&gpu->chunks.naming);
    const struct chunk *chunk = find_locked(gpu, byte);
    if (chunk) {
        size_t distance = (uintptr_t)byte - (uintptr_t)chunk->name;
        *place = (struct place){chunk->place.buffer, chunk->place.offset + distance, chunk->place.address + distance};
    }
    lock_release(&gpu->chunks.naming);
    return chunk != NULL;
}

bool memory_find_object(struct vulkan_gpu *gpu, const void *on_host, uint64_t address, struct place *place)
{
    return (memory_find(gpu, on_host, place) && place->address == address) ||
           memory_find(gpu, (const void *)(uintptr_t)(address ^ name_bits(gpu)), place);
}

uint64_t memory_address(struct vulkan_gpu *gpu, const void *byte)
{
    if ((uint64_t)(uintptr_t)byte >> NAME_SHIFT)
        return (uintptr_t)byte ^ name_bits(gpu);
    struct place place = {0};
    if (byte)
        memory_find(gpu, byte, &place);
    return place.address;
}

static void destroy_chunk(struct vulkan_gpu *gpu, struct chunk *chunk)
{
    gpu->vk.DestroyBuffer(gpu->device, chunk->place.buffer, NULL);
    gpu->vk.FreeMemory(gpu->device, chunk->memory, NULL);
    free(chunk->pieces);
    free(chunk);
}

static VkResult create_buffer(struct vulkan_gpu *gpu, struct chunk *chunk, size_t size, const void *more,
                              VkMemoryRequirements *needs)
{
    VkBufferCreateInfo request = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                  .pNext = more,
                                  .size = size,
                                  .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                                           VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                           VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT};
    VkBuffer buffer;
    VkResult result = gpu->vk.CreateBuffer(gpu->device, &request, NULL, &buffer);
    if (result != VK_SUCCESS)
        return result;
    chunk->place.buffer = buffer;
    gpu->vk.GetBufferMemoryRequirements(gpu->device, buffer, needs);
    return VK_SUCCESS;
}

static VkResult allocate_memory(struct vulkan_gpu *gpu, VkDeviceMemory *allocated, const VkMemoryRequirements *needs,
                                VkMemoryPropertyFlags wish, const void *more)
{
    const VkPhysicalDeviceMemoryProperties *types = &gpu->survey.memory;
    int type = find_type(types, needs->memoryTypeBits, wish);
    if (type < 0 || needs->size > types->memoryHeaps[types->memoryTypes[type].heapIndex].size)
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    VkMemoryAllocateFlagsInfo flags = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                       .pNext = more,
                                       .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    VkMemoryAllocateInfo request = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &flags, needs->size, (uint32_t)type};
    VkDeviceMemory memory;
    VkResult result = gpu->vk.AllocateMemory(gpu->device, &request, NULL, &memory);
    if (result == VK_SUCCESS)
        *allocated = memory;
    return result;
}

VkResult memory_allocate_apart(struct vulkan_gpu *gpu, const VkMemoryRequirements *needs, VkDeviceMemory *memory)
{
    return allocate_memory(gpu, memory, needs, LOCAL, NULL);
}

static VkResult bind_memory(struct vulkan_gpu *gpu, struct chunk *chunk)
{
    VkBufferDeviceAddressInfo request = {VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, NULL, chunk->place.buffer};
    VkResult result = gpu->vk.BindBufferMemory(gpu->device, chunk->place.buffer, chunk->memory, 0);
    if (result == VK_SUCCESS)
        chunk->place.address = gpu->vk.GetBufferDeviceAddress(gpu->device, &request);
    return result;
}

static VkResult give_memory(struct vulkan_gpu *gpu, struct chunk *chunk)
{
    VkMemoryRequirements needs;
    VkResult result = create_buffer(gpu, chunk, chunk->size + CHUNK_SLACK, NULL, &needs);
    if (result != VK_SUCCESS)
        return result;
    const VkMemoryPropertyFlags *wish = wishes[chunk->purpose];
    bool may_be_hosts = chunk->purpose == FOR_GPU && gpu->common.base.description.is_integrated;
    /* In memory that is not dedicated to its buffer, scattered reads take twice as long on NVIDIA's driver. */
    VkMemoryDedicatedAllocateInfo owner = {.sType = VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO,
                                           .buffer = chunk->place.buffer};
    result = allocate_memory(gpu, &chunk->memory, &needs, wish[0], &owner);
    if (result != VK_SUCCESS && (may_be_hosts || wish[1] != wish[0]))
        result = allocate_memory(gpu, &chunk->memory, &needs, may_be_hosts ? CACHED : wish[1], &owner);
    if (result == VK_SUCCESS)
        result = bind_memory(gpu, chunk);
    void *start = (void *)(uintptr_t)(chunk->place.address ^ name_bits(gpu));
    if (result == VK_SUCCESS && chunk->purpose != FOR_GPU)
        result = gpu->vk.MapMemory(gpu->device, chunk->memory, 0, VK_WHOLE_SIZE, 0, &start);
    /* Some of the slack goes before the first byte. */
    chunk->place.offset = GRANULE + -chunk->place.address % GRANULE;
    chunk->place.address += chunk->place.offset;
    chunk->name = (char *)((uintptr_t)start + chunk->place.offset);
    return result;
}

/* Destroys a chunk that cannot be used. */
static VkResult publish(struct vulkan_gpu *gpu, struct chunk *chunk, VkResult result)
{
    lock_acquire(&gpu->chunks.naming);
    if (result == VK_SUCCESS && tree_add(&gpu->chunks.by_name, chunk, compare_chunks) != chunk)
        result = VK_ERROR_OUT_OF_HOST_MEMORY;
    lock_release(&gpu->chunks.naming);
    if (result != VK_SUCCESS)
        destroy_chunk(gpu, chunk);
    return result;
}

static size_t counted_bytes(enum memory_purpose purpose, size_t size)
{
    return purpose == FOR_GPU || purpose == FOR_BOTH ? size : 0;
}

/* A failure creates nothing. Many drivers would grant more than there is, and then fail when it is used. */
static gpu_result create_chunk(struct vulkan_gpu *gpu, enum memory_purpose purpose, size_t size, struct chunk **created)
{
    size_t total = gpu->chunks.global_bytes + counted_bytes(purpose, size);
    if (total > gpu->common.base.device.description.global_memory_size ||
        size + CHUNK_SLACK > gpu->survey.largest_allocation)
        return GPU_OUT_OF_MEMORY;
    struct chunk *chunk = malloc(sizeof *chunk);
    if (!chunk)
        return GPU_OUT_OF_MEMORY;
    *chunk = (struct chunk){.size = size, .purpose = purpose, .largest_gap = size};
    VkResult result = publish(gpu, chunk, give_memory(gpu, chunk));
    *created = result == VK_SUCCESS ? chunk : NULL;
    if (*created)
        gpu->chunks.global_bytes = total;
    return result_of(result);
}

static void remove_chunk(struct vulkan_gpu *gpu, struct chunk *chunk)
{
    struct chunk **link = &gpu->chunks.divided[chunk->purpose];
    while (*link && *link != chunk)
        link = &(*link)->next;
    if (*link)
        *link = chunk->next;
    gpu->chunks.global_bytes -= counted_bytes(chunk->purpose, chunk->size);
    lock_acquire(&gpu->chunks.naming);
    tree_remove(&gpu->chunks.by_name, chunk, compare_chunks);
    lock_release(&gpu->chunks.naming);
    destroy_chunk(gpu, chunk);
}

/* The one before the piece with that index, which may be the count. */
static struct piece gap_at(const struct chunk *chunk, size_t index)
{
    return (struct piece){index ? chunk->pieces[index - 1].end : 0,
                          index < chunk->piece_count ? chunk->pieces[index].start : chunk->size};
}

static void *insert_piece(struct chunk *chunk, size_t index, struct piece piece)
{
    if (chunk->piece_count == chunk->piece_capacity) {
        size_t capacity = 2 * chunk->piece_capacity + LEAST_PIECES;
        struct piece *pieces = realloc(chunk->pieces, capacity * sizeof *pieces);
        if (!pieces)
            return NULL;
        chunk->pieces = pieces;
        chunk->piece_capacity = capacity;
    }
    memmove(chunk->pieces + index + 1, chunk->pieces + index, (chunk->piece_count++ - index) * sizeof piece);
    chunk->pieces[index] = piece;
    return chunk->name + piece.start;
}

/* The last gap is the likeliest. */
static void *take_piece(struct chunk *chunk, size_t size)
{
    if (size > chunk->largest_gap)
        return NULL;
    size_t largest = 0;
    for (size_t index = chunk->piece_count + 1; index--;) {
        struct piece gap = gap_at(chunk, index);
        if (gap.end - gap.start >= size)
            return insert_piece(chunk, index, (struct piece){gap.start, gap.start + size});
        largest = max_size(largest, gap.end - gap.start);
    }
    chunk->largest_gap = largest;
    return NULL;
}

static int compare_pieces(const void *left, const void *right)
{
    const struct piece *a = left, *b = right;
    return (a->start > b->start) - (a->start < b->start);
}

static void return_piece(struct chunk *chunk, size_t start)
{
    struct piece *piece =
        bsearch(&(struct piece){.start = start}, chunk->pieces, chunk->piece_count, sizeof *piece, compare_pieces);
    size_t index = (size_t)(piece - chunk->pieces);
    memmove(piece, piece + 1, (--chunk->piece_count - index) * sizeof *piece);
    struct piece gap = gap_at(chunk, index);
    chunk->largest_gap = max_size(chunk->largest_gap, gap.end - gap.start);
}

/* NULL if it must have a chunk to itself. A small piece never keeps a large chunk alive. */
static void *allocate_piece(struct vulkan_gpu *gpu, enum memory_purpose purpose, size_t size)
{
    size_t chunk_size = size <= SMALL_CHUNK / LEAST_PIECES ? SMALL_CHUNK : LARGE_CHUNK;
    if (size > chunk_size / LEAST_PIECES)
        return NULL;
    struct chunk *chunk;
    for (chunk = gpu->chunks.divided[purpose]; chunk; chunk = chunk->next) {
        void *bytes = chunk->size == chunk_size ? take_piece(chunk, size) : NULL;
        if (bytes)
            return bytes;
    }
    create_chunk(gpu, purpose, chunk_size, &chunk);
    if (!chunk)
        return NULL;
    chunk->next = gpu->chunks.divided[purpose];
    gpu->chunks.divided[purpose] = chunk;
    void *bytes = take_piece(chunk, size);
    if (!bytes)
        remove_chunk(gpu, chunk);
    return bytes;
}

gpu_result memory_allocate(struct vulkan_gpu *gpu, enum memory_purpose purpose, size_t size, void **bytes)
{
    size = round_up(size, GRANULE);
    struct chunk *own = NULL;
    lock_acquire(&gpu->chunks.arranging);
    *bytes = allocate_piece(gpu, purpose, size);
    gpu_result result = *bytes ? GPU_SUCCESS : create_chunk(gpu, purpose, size, &own);
    lock_release(&gpu->chunks.arranging);
    if (own)
        *bytes = own->name;
    return result;
}

static VkResult take_pages(struct vulkan_gpu *gpu, struct chunk *chunk)
{
    size_t size = round_up(chunk->size, gpu->survey.import_alignment);
    VkExternalMemoryBufferCreateInfo external = {VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO, NULL,
                                                 HOST_PAGES};
    VkImportMemoryHostPointerInfoEXT import = {VK_STRUCTURE_TYPE_IMPORT_MEMORY_HOST_POINTER_INFO_EXT, NULL, HOST_PAGES,
                                               chunk->name};
    VkMemoryHostPointerPropertiesEXT pages = {.sType = VK_STRUCTURE_TYPE_MEMORY_HOST_POINTER_PROPERTIES_EXT};
    VkMemoryRequirements needs;
    VkResult result = gpu->vk.GetMemoryHostPointerPropertiesEXT(gpu->device, HOST_PAGES, chunk->name, &pages);
    if (result == VK_SUCCESS)
        result = create_buffer(gpu, chunk, size, &external, &needs);
    if (result != VK_SUCCESS || needs.size != size)
        return VK_ERROR_INVALID_EXTERNAL_HANDLE;
    needs.memoryTypeBits &= pages.memoryTypeBits;
    result = allocate_memory(gpu, &chunk->memory, &needs, CACHED, &import);
    if (result == VK_SUCCESS)
        result = bind_memory(gpu, chunk);
    return chunk->place.address % GRANULE ? VK_ERROR_INVALID_EXTERNAL_HANDLE : result;
}

gpu_result memory_import(struct vulkan_gpu *gpu, void *bytes, size_t size)
{
    uint64_t alignment = gpu->survey.import_alignment;
    if (!alignment || (uintptr_t)bytes % alignment || size + alignment > gpu->survey.largest_allocation)
        return result_of(VK_ERROR_INVALID_EXTERNAL_HANDLE);
    struct chunk *chunk = malloc(sizeof *chunk);
    if (!chunk)
        return GPU_OUT_OF_MEMORY;
    *chunk = (struct chunk){.name = bytes, .size = size, .purpose = FOR_STAGING};
    return result_of(publish(gpu, chunk, take_pages(gpu, chunk)));
}

void memory_release(struct vulkan_gpu *gpu, void *bytes)
{
    lock_acquire(&gpu->chunks.arranging);
    lock_acquire(&gpu->chunks.naming);
    struct chunk *chunk = find_locked(gpu, bytes);
    lock_release(&gpu->chunks.naming);
    if (chunk->piece_count > 1)
        return_piece(chunk, (uintptr_t)bytes - (uintptr_t)chunk->name);
    else
        remove_chunk(gpu, chunk);
    lock_release(&gpu->chunks.arranging);
}
