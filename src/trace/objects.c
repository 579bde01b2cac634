#include "trace/objects.h"

#include "os/tree.h"
#include "trace/backlog.h"
#include "trace/observer.h"

#include <stdlib.h>

static void *tree;

static int compare_handles(const void *left, const void *right)
{
    uintptr_t a = (uintptr_t)((const struct object *)left)->handle;
    uintptr_t b = (uintptr_t)((const struct object *)right)->handle;
    return (a > b) - (a < b);
}

static void destroy(struct object *object)
{
    free(object->items);
    free(object);
}

static void insert(struct object *object)
{
    trace_lock();
    struct object *stale = tree_find(&tree, object, compare_handles);
    if (stale) { /* The handle's last owner was released by a call that we do not see. */
        tree_remove(&tree, stale, compare_handles);
        destroy(stale);
    }
    if (!tree_add(&tree, object, compare_handles))
        destroy(object);
    trace_unlock();
}

static bool track(struct object *object)
{
    struct object *stored = malloc(sizeof *stored);
    if (!stored) {
        free(object->items);
        return false;
    }
    object->references = 1;
    *stored = *object;
    insert(stored);
    return true;
}

uint64_t object_add(struct object object, struct object_record description, const char *function, const char *text)
{
    object.id = trace_new_id();
    if (!track(&object))
        return 0;
    description.id = object.id;
    description.kind = object.kind;
    trace_write(RECORD(RECORD_OBJECT, description, function, text));
    return object.id;
}

struct object *object_find(const void *handle, enum object_kind kind)
{
    struct object *object = tree_find(&tree, &(struct object){.handle = handle}, compare_handles);
    return object && object->kind == kind ? object : NULL;
}

struct object object_copy(const void *handle, enum object_kind kind)
{
    trace_lock();
    const struct object *object = object_find(handle, kind);
    struct object copy = object ? *object : (struct object){0};
    trace_unlock();
    copy.items = NULL;
    return copy;
}

struct object object_release(const void *handle, enum object_kind kind)
{
    struct object copy = {0};
    trace_lock();
    struct object *object = object_find(handle, kind);
    if (object) {
        object->references--;
        copy = *object;
        copy.items = NULL;
        if (!object->references) {
            tree_remove(&tree, object, compare_handles);
            destroy(object);
        }
    }
    trace_unlock();
    struct release_record release = {copy.id};
    if (copy.id && !copy.references)
        trace_write(RECORD(RECORD_RELEASE, release, NULL));
    return copy;
}

uint64_t device_id(cl_device_id device)
{
    /* Threads that race here describe the device twice, so its id must not depend on which came first. */
    struct object object = {.handle = device, .kind = OBJECT_DEVICE, .id = (uintptr_t)device};
    if (!device || object_copy(device, OBJECT_DEVICE).id)
        return object.id;

    char name[256] = "", platform_name[256] = "", version[256] = "";
    cl_platform_id platform = NULL;
    cl_device_type type = 0;
    cl_uint units = 0;
    cl_bool unified = CL_FALSE;
    next()->clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name - 1, name, NULL);
    next()->clGetDeviceInfo(device, CL_DRIVER_VERSION, sizeof version - 1, version, NULL);
    next()->clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    next()->clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL);
    next()->clGetDeviceInfo(device, CL_DEVICE_HOST_UNIFIED_MEMORY, sizeof unified, &unified, NULL);
    if (next()->clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), (void *)&platform, NULL) ==
        CL_SUCCESS)
        next()->clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof platform_name - 1, platform_name, NULL);
    struct device_record record = {object.id, type, units, unified || (type & CL_DEVICE_TYPE_CPU)};
    trace_write(RECORD(RECORD_DEVICE, record, name, platform_name, version));
    observe_platform(platform, platform_name);
    track(&object);
    return object.id;
}

static cl_int retained(const char *function, const void *handle, enum object_kind kind, cl_int status)
{
    trace_lock();
    struct object *object = status == CL_SUCCESS ? object_find(handle, kind) : NULL;
    if (object)
        object->references++;
    trace_unlock();
    return call_checked(function, status);
}

/* Returns whether the driver is to see the release. */
static bool releasing(const void *handle, enum object_kind kind)
{
    struct object object = object_release(handle, kind);
    if (!object.id || object.references)
        return true;
    /* An event that we hold would keep these alive, and delay their destructor callbacks. */
    if (kind == OBJECT_CONTEXT || kind == OBJECT_QUEUE || kind == OBJECT_MEMORY)
        backlog_collect(NULL);
    return !object.awaited; /* The backlog inherits the reference. */
}

#define COUNTED(Name, type, kind)                                                                                      \
    EXPORT cl_int clRetain##Name(type handle)                                                                          \
    {                                                                                                                  \
        return retained(__func__, handle, kind, next()->clRetain##Name(handle));                                       \
    }                                                                                                                  \
    EXPORT cl_int clRelease##Name(type handle)                                                                         \
    {                                                                                                                  \
        return releasing(handle, kind) ? call_checked(__func__, next()->clRelease##Name(handle)) : CL_SUCCESS;         \
    }

COUNTED(Context, cl_context, OBJECT_CONTEXT)
COUNTED(CommandQueue, cl_command_queue, OBJECT_QUEUE)
COUNTED(MemObject, cl_mem, OBJECT_MEMORY)
COUNTED(Sampler, cl_sampler, OBJECT_SAMPLER)
COUNTED(Program, cl_program, OBJECT_PROGRAM)
COUNTED(Kernel, cl_kernel, OBJECT_KERNEL)
COUNTED(Event, cl_event, OBJECT_EVENT)
