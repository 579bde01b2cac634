/* Mapping and migrating memory objects. */
#include "api/map.h"

#include "core/mapping.h"

#define WRITING_MAP_FLAGS (CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION)

bool check_host_access(struct call *call, cl_mem memory, cl_map_flags access, const char *argument)
{
    bool reads = access & CL_MAP_READ, writes = access & WRITING_MAP_FLAGS;
    return api_require(call, !reads || !(memory->flags & (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS)),
                       CL_INVALID_OPERATION, "%s was created with flags that forbid the host to read it", argument) &&
           api_require(call, !writes || !(memory->flags & (CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS)),
                       CL_INVALID_OPERATION, "%s was created with flags that forbid the host to write it", argument);
}

bool check_map_flags(struct call *call, cl_map_flags flags)
{
    return check_flags(call, flags, CL_MAP_READ | CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION, "map_flags") &&
           api_require(call, !(flags & CL_MAP_WRITE_INVALIDATE_REGION) || flags == CL_MAP_WRITE_INVALIDATE_REGION,
                       CL_INVALID_VALUE,
                       "map_flags has CL_MAP_WRITE_INVALIDATE_REGION with CL_MAP_READ or CL_MAP_WRITE");
}

bool check_migration_flags(struct call *call, cl_mem_migration_flags flags)
{
    return check_flags(call, flags, CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED, "flags");
}

static bool add_mapping(struct call *call, cl_mem memory, struct area area, bool writes)
{
    enum mapping_result result = mapping_add(memory, area, writes);
    return check_allocated(call, result != MAPPING_LACKS_MEMORY) &&
           api_require(call, result != MAPPING_OVERLAPS, CL_INVALID_OPERATION,
                       "the region overlaps one that is already mapped for writing");
}

/* Another mapping of an image may have an invalidated region in its gaps, and must not download over that. */
static unsigned mapping_use_flags(cl_mem memory, cl_map_flags flags, struct area area)
{
    if (flags != CL_MAP_WRITE_INVALIDATE_REGION || has_gaps(&area.placement, &area.region))
        return USE_READS | USE_ON_HOST;
    return memory_is_image(memory) ? USE_WRITES | USE_ON_HOST : 0;
}

void *enqueue_map(struct call *call, const struct enqueue *enqueue, cl_mem memory, cl_map_flags flags, struct area area)
{
    bool is_image = memory_is_image(memory), writes = flags & WRITING_MAP_FLAGS;
    if (!check_map_flags(call, flags) || !check_host_access(call, memory, flags, is_image ? "image" : "buffer") ||
        !add_mapping(call, memory, area, writes))
        return NULL;
    residence_expect_map(memory, region_size(&area.region));
    struct command_shape shape = {is_image ? CL_COMMAND_MAP_IMAGE : CL_COMMAND_MAP_BUFFER, .memory_count = 1};
    cl_event command = enqueue_prepare(call, enqueue, shape);
    if (command) {
        command_use(command, use_of_area(memory, area, mapping_use_flags(memory, flags, area)));
        if (enqueue_submit(call, enqueue, command))
            return area.placement.start;
    }
    mapping_remove(memory, area.placement.start, writes, &area);
    return NULL;
}

/* What the host wrote goes to the queue's device at once, if that has a copy of its own. */
static bool return_written(struct call *call, cl_event command, cl_mem memory, struct area area)
{
    struct copy_work *copy = command->work.details;
    *copy = (struct copy_work){area.placement, area.placement, area.region};
    command_use(command, use_of_area(memory, area, USE_WRITES | USE_KEEPS_HOST));
    if (!place_on_device(call, command->queue, memory, &copy->to.start))
        return false;
    if (copy->to.start != copy->from.start)
        command->work.kind = WORK_COPY;
    return true;
}

/* A pointer can stand for mappings of both kinds. Ending the one for writing first refuses no correct program. */
static bool end_mapping(struct call *call, cl_event command, cl_mem memory, const void *pointer)
{
    struct area area;
    if (!mapping_remove(memory, pointer, true, &area)) {
        command_use(command, use_of_whole(memory, 0));
        return api_require(call, mapping_remove(memory, pointer, false, &area), CL_INVALID_VALUE,
                           "mapped_ptr %p is not a current mapping of memobj", pointer);
    }
    if (return_written(call, command, memory, area))
        return true;
    mapping_add(memory, area, true);
    return false;
}

cl_int CL_API_CALL clEnqueueUnmapMemObject(cl_command_queue command_queue, cl_mem memobj, void *mapped_ptr,
                                           WAIT_PARAMETERS)
{
    struct call call = API_CALL;
    struct enqueue enqueue = ENQUEUE(false);
    if (!check_enqueue(&call, &enqueue) || !check_memory(&call, memobj, "memobj"))
        return call.status;
    struct command_shape shape = {CL_COMMAND_UNMAP_MEM_OBJECT, WORK_NONE, sizeof(struct copy_work), 1};
    cl_event command = enqueue_prepare(&call, &enqueue, shape);
    if (command && end_mapping(&call, command, memobj, mapped_ptr))
        enqueue_submit(&call, &enqueue, command);
    else if (command)
        object_release(command);
    return call.status;
}

cl_int CL_API_CALL clEnqueueMigrateMemObjects(cl_command_queue command_queue, cl_uint num_mem_objects,
                                              const cl_mem *mem_objects, cl_mem_migration_flags flags, WAIT_PARAMETERS)
{
    struct call call = API_CALL;
    struct enqueue enqueue = ENQUEUE(false);
    if (!check_enqueue(&call, &enqueue) || !check_list(&call, mem_objects, num_mem_objects, "mem_objects") ||
        !check_migration_flags(&call, flags))
        return call.status;
    unsigned use = (flags & CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED ? USE_WRITES : USE_READS) |
                   (flags & CL_MIGRATE_MEM_OBJECT_HOST ? USE_ON_HOST : 0);
    for (cl_uint i = 0; i < num_mem_objects; i++)
        if (!check_memory(&call, mem_objects[i], "an entry of mem_objects") ||
            (!(use & USE_ON_HOST) &&
             !place_on_device(&call, command_queue, mem_objects[i], &(char *){mem_objects[i]->bytes})))
            return call.status;
    struct command_shape shape = {CL_COMMAND_MIGRATE_MEM_OBJECTS, .memory_count = num_mem_objects};
    cl_event command = enqueue_prepare(&call, &enqueue, shape);
    if (!command)
        return call.status;
    for (cl_uint i = 0; i < num_mem_objects; i++)
        command_use(command, use_of_whole(mem_objects[i], use));
    enqueue_submit(&call, &enqueue, command);
    return call.status;
}
