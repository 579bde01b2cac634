/* What applies to buffers and images alike. */
#include "api/memory.h"

#include "api/info.h"
#include "api/properties.h"
#include "api/version.h"
#include "core/svm.h"
#include "util/numbers.h"

#include <inttypes.h>

bool check_buffer(struct call *call, cl_mem buffer, const char *argument)
{
    return check_memory(call, buffer, argument) &&
           api_require(call, memory_is_buffer(buffer), CL_INVALID_MEM_OBJECT, "%s must be a buffer, but is %s",
                       argument, memory_noun(buffer));
}

bool check_image(struct call *call, cl_mem image, const char *argument)
{
    return check_memory(call, image, argument) &&
           api_require(call, memory_is_image(image), CL_INVALID_MEM_OBJECT, "%s must be an image, but is %s", argument,
                       memory_noun(image));
}

static bool check_one_at_most(struct call *call, cl_mem_flags flags, const char *names)
{
    return api_require(call, !flags || is_power_of_two(flags), CL_INVALID_VALUE, "flags has more than one of %s",
                       names);
}

static bool check_immutable_flags(struct call *call, cl_mem_flags flags)
{
    return api_require(call,
                       !(flags & CL_MEM_IMMUTABLE_EXT) ||
                           !(flags & (CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_HOST_WRITE_ONLY)),
                       CL_INVALID_VALUE, "flags allows writing to an object that is CL_MEM_IMMUTABLE_EXT");
}

bool check_mutable(struct call *call, cl_mem memory)
{
    return api_require(call, !memory || !(memory->flags & CL_MEM_IMMUTABLE_EXT), CL_INVALID_OPERATION,
                       "the destination is %s with CL_MEM_IMMUTABLE_EXT", memory_noun(memory));
}

bool check_memory_flags(struct call *call, cl_mem_flags flags, cl_mem_flags allowed)
{
    return check_flags(call, flags, allowed, "flags") && check_immutable_flags(call, flags) &&
           check_one_at_most(call, flags & DEVICE_ACCESS_FLAGS,
                             "CL_MEM_READ_WRITE, _READ_ONLY, _WRITE_ONLY and _NO_ACCESS_INTEL") &&
           check_one_at_most(call, flags & HOST_ACCESS_FLAGS, "CL_MEM_HOST_READ_ONLY, _WRITE_ONLY and _NO_ACCESS") &&
           api_require(call, !(flags & CL_MEM_USE_HOST_PTR) || (flags & HOST_POINTER_FLAGS) == CL_MEM_USE_HOST_PTR,
                       CL_INVALID_VALUE,
                       "flags has CL_MEM_USE_HOST_PTR with CL_MEM_ALLOC_HOST_PTR or CL_MEM_COPY_HOST_PTR");
}

bool check_creation(struct call *call, cl_context context, const cl_mem_properties *properties, cl_mem_flags flags,
                    const void *host_ptr, bool has_parent)
{
    bool needs_pointer = flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR);
    return check_context(call, context) &&
           api_require(call, !properties || !*properties, CL_INVALID_PROPERTY, BAD_PROPERTY, "properties",
                       *properties) &&
           check_memory_flags(call, flags, CREATION_FLAGS) &&
           api_require(call, !(flags & CL_MEM_IMMUTABLE_EXT) || needs_pointer || has_parent, CL_INVALID_VALUE,
                       "flags has CL_MEM_IMMUTABLE_EXT, so it needs CL_MEM_USE_HOST_PTR or CL_MEM_COPY_HOST_PTR") &&
           api_require(call, needs_pointer == (host_ptr != NULL), CL_INVALID_HOST_PTR,
                       "host_ptr is %s CL_MEM_USE_HOST_PTR or CL_MEM_COPY_HOST_PTR",
                       host_ptr ? "given, but flags lacks" : "NULL, but flags has");
}

/* Whether a choice from a group of flags allows what the parent's choice does not. */
static bool widens(cl_mem_flags flags, cl_mem_flags parent_flags, cl_mem_flags group)
{
    cl_mem_flags choice = flags & group, parent_choice = parent_flags & group;
    return choice && choice != CL_MEM_HOST_NO_ACCESS && choice != CL_MEM_NO_ACCESS_INTEL && parent_choice &&
           parent_choice != CL_MEM_READ_WRITE && choice != parent_choice;
}

bool check_view_flags(struct call *call, cl_mem parent, cl_mem_flags flags)
{
    return check_memory_flags(call, flags, ACCESS_FLAGS) &&
           check_immutable_flags(call, flags | (parent->flags & CL_MEM_IMMUTABLE_EXT)) &&
           api_require(call,
                       !widens(flags, memory_binding_flags(parent), DEVICE_ACCESS_FLAGS) &&
                           !widens(flags, memory_binding_flags(parent), HOST_ACCESS_FLAGS),
                       CL_INVALID_VALUE,
                       "flags 0x%" PRIx64 " allows an access that the parent's flags 0x%" PRIx64 " forbid", flags,
                       parent->flags);
}

bool check_allocation_size(struct call *call, size_t size)
{
    size_t limit = context_max_allocation(call->context);
    return api_require(call, size && size <= limit, CL_INVALID_BUFFER_SIZE,
                       "size %zu is not from 1 to CL_DEVICE_MAX_MEM_ALLOC_SIZE, %zu", size, limit);
}

bool check_context_svm(struct call *call)
{
    return api_require(call, context_has_svm(call->context), CL_INVALID_OPERATION,
                       "the context has no device with shared virtual memory");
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
    INFO_APPEND(reply, cl_bool, memory->flags & CL_MEM_USE_HOST_PTR && svm_bytes_from(memory->context, memory->bytes));
}

static void list_properties(const void *subject, struct info_reply *reply)
{
    const struct _cl_mem *memory = subject;
    info_append(reply, memory->properties, memory->property_count * sizeof *memory->properties);
}

static void list_addresses(const void *subject, struct info_reply *reply)
{
    const struct _cl_mem *memory = subject;
    for (cl_uint i = 0; i < memory->context->device_count; i++)
        INFO_APPEND(reply, cl_ulong, (uintptr_t)memory->bytes);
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
    INFO_COMPUTED(CL_MEM_DEVICE_ADDRESS_EXT, list_addresses),
    {0},
};

cl_int CL_API_CALL clGetMemObjectInfo(cl_mem memobj, cl_mem_info param_name, size_t param_value_size, void *param_value,
                                      size_t *param_value_size_ret)
{
    struct call call = API_CALL;
    if (!check_memory(&call, memobj, "memobj") ||
        !api_require(&call,
                     param_name != CL_MEM_DEVICE_ADDRESS_EXT || (memobj->has_fixed_address && memory_is_buffer(memobj)),
                     CL_INVALID_OPERATION, "memobj was not created with CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT"))
        return call.status;
    return info_answer(&call, memory_info, memobj, param_name,
                       (struct info_request){param_value_size, param_value, param_value_size_ret});
}
