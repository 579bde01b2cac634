/* What applies to buffers and images alike. */
#include "api/memory.h"

#include "api/info.h"
#include "api/properties.h"
#include "core/mapping.h"
#include "core/svm.h"
#include "util/numbers.h"

#define WRITING_MAP_FLAGS (CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION)

bool check_buffer(struct call *call, cl_mem buffer, const char *argument)
{
    return check_memory(call, buffer, argument) && api_require(call, !memory_is_image(buffer), CL_INVALID_MEM_OBJECT,
                                                               "%s must be a buffer, but is an image", argument);
}

bool check_image(struct call *call, cl_mem image, const char *argument)
{
    return check_memory(call, image, argument) && api_require(call, memory_is_image(image), CL_INVALID_MEM_OBJECT,
                                                              "%s must be an image, but is a buffer", argument);
}

static bool check_one_at_most(struct call *call, cl_mem_flags flags, const char *names)
{
    return api_require(call, !flags || is_power_of_two(flags), CL_INVALID_VALUE, "flags has more than one of %s",
                       names);
}

bool check_memory_flags(struct call *call, cl_mem_flags flags, cl_mem_flags allowed)
{
    return check_flags(call, flags, allowed, "flags") &&
           check_one_at_most(call, flags & KERNEL_ACCESS_FLAGS, "CL_MEM_READ_WRITE, _READ_ONLY and _WRITE_ONLY") &&
           check_one_at_most(call, flags & HOST_ACCESS_FLAGS, "CL_MEM_HOST_READ_ONLY, _WRITE_ONLY and _NO_ACCESS") &&
           api_require(call, !(flags & CL_MEM_USE_HOST_PTR) || (flags & HOST_POINTER_FLAGS) == CL_MEM_USE_HOST_PTR,
                       CL_INVALID_VALUE,
                       "flags has CL_MEM_USE_HOST_PTR with CL_MEM_ALLOC_HOST_PTR or CL_MEM_COPY_HOST_PTR");
}

bool check_creation(struct call *call, cl_context context, const cl_mem_properties *properties, cl_mem_flags flags,
                    const void *host_ptr)
{
    bool needs_pointer = flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR);
    return check_context(call, context) &&
           api_require(call, !properties || !*properties, CL_INVALID_PROPERTY, BAD_PROPERTY, "properties",
                       *properties) &&
           check_memory_flags(call, flags, KERNEL_ACCESS_FLAGS | HOST_ACCESS_FLAGS | HOST_POINTER_FLAGS) &&
           api_require(call, needs_pointer == (host_ptr != NULL), CL_INVALID_HOST_PTR,
                       "host_ptr is %s CL_MEM_USE_HOST_PTR or CL_MEM_COPY_HOST_PTR",
                       host_ptr ? "given, but flags lacks" : "NULL, but flags has");
}

/* Whether a choice from a group of flags allows what the parent's choice does not. */
static bool widens(cl_mem_flags flags, cl_mem_flags parent_flags, cl_mem_flags group)
{
    cl_mem_flags choice = flags & group, parent_choice = parent_flags & group;
    return choice && choice != CL_MEM_HOST_NO_ACCESS && parent_choice && parent_choice != CL_MEM_READ_WRITE &&
           choice != parent_choice;
}

bool check_view_flags(struct call *call, cl_mem parent, cl_mem_flags flags)
{
    return check_memory_flags(call, flags, KERNEL_ACCESS_FLAGS | HOST_ACCESS_FLAGS) &&
           api_require(call,
                       !widens(flags, parent->flags, KERNEL_ACCESS_FLAGS) &&
                           !widens(flags, parent->flags, HOST_ACCESS_FLAGS),
                       CL_INVALID_VALUE, "flags 0x%lx allows an access that the parent's flags 0x%lx forbid", flags,
                       parent->flags);
}

bool check_allocation_size(struct call *call, size_t size)
{
    size_t limit = context_max_allocation(call->context);
    return api_require(call, size && size <= limit, CL_INVALID_BUFFER_SIZE,
                       "size %zu is not from 1 to CL_DEVICE_MAX_MEM_ALLOC_SIZE, %zu", size, limit);
}

bool check_memory_created(struct call *call, const void *memory, size_t size)
{
    return api_require(call, memory, CL_MEM_OBJECT_ALLOCATION_FAILURE, "there is no memory left for %zu bytes", size);
}

cl_mem give_contents(struct call *call, cl_mem memory, struct copy_work contents)
{
    if (!(memory->flags & CL_MEM_COPY_HOST_PTR) || memory_initialise(memory, contents))
        return memory;
    const char *fault = device_fault(memory->context->first_gpu);
    if (api_require(call, !fault, CL_OUT_OF_RESOURCES, "%s", fault))
        check_memory_created(call, NULL, memory->size);
    object_release(memory);
    return NULL;
}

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

cl_int CL_API_CALL clRetainMemObject(cl_mem memobj)
{
    return api_retain(__func__, memobj, OBJECT_MEMORY);
}

cl_int CL_API_CALL clReleaseMemObject(cl_mem memobj)
{
    return api_release(__func__, memobj, OBJECT_MEMORY);
}

cl_int CL_API_CALL clSetMemObjectDestructorCallback(cl_mem memobj, memory_destructor *pfn_notify, void *user_data)
{
    struct call call = API_CALL;
    if (check_memory(&call, memobj, "memobj") && check_pointer(&call, pfn_notify, "pfn_notify"))
        check_allocated(&call, destructor_add(&memobj->destructors, (void (*)(void))pfn_notify, user_data));
    return call.status;
}

static void host_pointer(const void *subject, struct info_reply *reply)
{
    const struct _cl_mem *memory = subject;
    INFO_APPEND(reply, void *, memory->flags &CL_MEM_USE_HOST_PTR ? memory->bytes : NULL);
}

static void map_count(const void *subject, struct info_reply *reply)
{
    INFO_APPEND(reply, cl_uint, ((const struct _cl_mem *)subject)->map_count);
}

static void uses_svm_pointer(const void *subject, struct info_reply *reply)
{
    const struct _cl_mem *memory = subject;
    INFO_APPEND(reply, cl_bool, svm_bytes_from(memory->context, memory->bytes) != 0);
}

static void list_properties(const void *subject, struct info_reply *reply)
{
    if (((const struct _cl_mem *)subject)->has_property_list)
        INFO_APPEND(reply, cl_mem_properties, 0);
}

#define MEMORY_FIELD(query, type, member) INFO_FIELD(query, struct _cl_mem, type, member)

static const struct info_row memory_info[] = {
    MEMORY_FIELD(CL_MEM_TYPE, cl_mem_object_type, type),
    MEMORY_FIELD(CL_MEM_FLAGS, cl_mem_flags, flags),
    MEMORY_FIELD(CL_MEM_SIZE, size_t, size),
    MEMORY_FIELD(CL_MEM_CONTEXT, cl_context, context),
    MEMORY_FIELD(CL_MEM_ASSOCIATED_MEMOBJECT, cl_mem, parent),
    MEMORY_FIELD(CL_MEM_OFFSET, size_t, offset),
    INFO_COMPUTED(CL_MEM_HOST_PTR, host_pointer),
    INFO_COMPUTED(CL_MEM_MAP_COUNT, map_count),
    INFO_COMPUTED(CL_MEM_REFERENCE_COUNT, info_reference_count),
    INFO_COMPUTED(CL_MEM_USES_SVM_POINTER, uses_svm_pointer),
    INFO_COMPUTED(CL_MEM_PROPERTIES, list_properties),
    {0},
};

cl_int CL_API_CALL clGetMemObjectInfo(cl_mem memobj, cl_mem_info param_name, size_t param_value_size, void *param_value,
                                      size_t *param_value_size_ret)
{
    struct call call = API_CALL;
    if (!check_memory(&call, memobj, "memobj"))
        return call.status;
    return info_answer(&call, memory_info, memobj, param_name,
                       (struct info_request){param_value_size, param_value, param_value_size_ret});
}
