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
                       CL_INVALID_OPERATION, "%s was created with flags that forbid the host to write it", argument) &&
           (!writes || check_mutable(call, memory));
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

/* What is mapped for writing is valid on the host alone, so mapping it again downloads nothing over it, and a command
 * finds it even if it is never unmapped. The gaps between an image's rows are not the mapping's to claim. */
static unsigned mapping_use_flags(cl_map_flags flags, struct area area)
{
    if (!(flags & WRITING_MAP_FLAGS) || has_gaps(&area.placement, &area.region))
        return USE_READS | USE_ON_HOST;
    return (flags == CL_MAP_WRITE_INVALIDATE_REGION ? 0 : USE_READS) | USE_WRITES | USE_ON_HOST;
}

void *enqueue_map(struct call *call, const struct enqueue *enqueue, cl_mem memory, cl_map_flags flags, struct area area)
{
    bool is_image = memory_is_image(memory), writes = flags & WRITING_MAP_FLAGS;
    if (!check_map_flags(call, flags) || !check_host_access(call, memory, flags, is_image ? "image" : "buffer") ||
        !check_allocated(call, mapping_add(memory, area, writes)))
        return NULL;
    residence_expect_map(memory, region_size(&area.region));
    struct command_shape shape = {is_image ? CL_COMMAND_MAP_IMAGE : CL_COMMAND_MAP_BUFFER, .memory_count = 1};
    cl_event command = enqueue_prepare(call, enqueue, shape);
    if (command) {
        command_use(command, use_of_area(memory, area, mapping_use_flags(flags, area)));
        if (enqueue_submit(call, enqueue, command))
            return area.placement.start;
    }
    mapping_remove(memory, area.placement.start, writes, &(struct ended_mapping){0});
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

/* A pointer can stand for several mappings, and the application does not say which one ends. One for writing ends
 * first, so that no upload comes late. Its bytes then stay on the host, in case that is the one which is still in use.
 */
static bool end_mapping(struct call *call, cl_event command, cl_mem memory, const void *pointer)
{
    struct ended_mapping ended;
    if (!mapping_remove(memory, pointer, true, &ended)) {
        command_use(command, use_of_whole(memory, 0));
        return api_require(call, mapping_remove(memory, pointer, false, &ended), CL_INVALID_VALUE,
                           "mapped_ptr %p is not a current mapping of memobj", pointer);
    }
    if (ended.has_twin && !has_gaps(&ended.area.placement, &ended.area.region)) {
        command_use(command, use_of_area(memory, ended.area, USE_WRITES | USE_ON_HOST));
        return true;
    }
    if (return_written(call, command, memory, ended.area))
        return true;
    mapping_add(memory, ended.area, true);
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
