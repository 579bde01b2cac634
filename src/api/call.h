/* What every entry point uses to check its arguments and to say what was wrong. A check returns whether all is well,
 * and otherwise leaves the error in the call, so that checks join with &&:
 *
 *     struct call call = API_CALL;
 *     if (check_queue(&call, queue) && check_size(&call, size))
 *         act(queue, size);
 *     return call.status;
 */
#ifndef CLARION_API_CALL_H
#define CLARION_API_CALL_H

#include "core/object.h"

struct call {
    const char *name;
    cl_context context; /* whose callback hears of errors: that of the first valid object to be checked */
    cl_int status;
};

#define API_CALL {.name = __func__}

__attribute__((cold, format(printf, 4, 5))) void api_report(struct call *call, cl_int status, const char *status_name,
                                                            const char *format, ...);

/* Fails the call with a CL_ constant, reports one line, and is false. The reason starts with the argument's name in
 * the specification. Hold no lock: the application's callback runs. */
#define api_error(call, status, ...) (api_report(call, status, #status, __VA_ARGS__), api_failed())

/* Is the condition, after failing the call if that is false. */
#define api_require(call, condition, status, ...)                                                                      \
    ((condition) || (api_report(call, status, #status, __VA_ARGS__), api_failed()))

static inline bool api_failed(void)
{
    return false;
}

/* Fails with CL_OUT_OF_HOST_MEMORY unless the allocation succeeded. */
static inline bool check_allocated(struct call *call, bool succeeded)
{
    return api_require(call, succeeded, CL_OUT_OF_HOST_MEMORY, "the host is out of memory");
}

/* These fail with CL_INVALID_VALUE. */
static inline bool check_pointer(struct call *call, bool is_given, const char *argument)
{
    return api_require(call, is_given, CL_INVALID_VALUE, "%s is NULL", argument);
}

static inline bool check_list(struct call *call, const void *list, size_t length, const char *argument)
{
    return check_pointer(call, list, argument) &&
           api_require(call, length, CL_INVALID_VALUE, "%s is given, but its length is 0", argument);
}

/* Also takes NULL with a length of 0. */
static inline bool check_optional_list(struct call *call, const void *list, size_t length, const char *argument)
{
    return (!list && !length) || check_list(call, list, length, argument);
}

bool check_flags(struct call *call, cl_bitfield flags, cl_bitfield allowed, const char *argument);

/* Ends a call that returns an object or a pointer. */
void *api_result(const struct call *call, void *result, cl_int *errcode_ret);

/* Fails with that type's own error, such as CL_INVALID_KERNEL. It does not set the call's context. */
bool check_object(struct call *call, const void *handle, enum object_type type, const char *argument);

/* These set the call's context, if it has none yet. */
bool check_context(struct call *call, cl_context context);
bool check_queue(struct call *call, cl_command_queue queue); /* on the host */
bool check_any_queue(struct call *call, cl_command_queue queue);
bool check_event(struct call *call, cl_event event, const char *argument);

/* Fails with CL_INVALID_CONTEXT unless an argument's context is the call's; or makes it the call's, if that has none.
 */
bool check_same_context(struct call *call, cl_context context, const char *argument);

/* A memory object of any type, in the call's context. */
bool check_memory(struct call *call, cl_mem memory, const char *argument);

/* The whole of a clRetain or clRelease call. */
cl_int api_retain(const char *name, void *handle, enum object_type type);
cl_int api_release(const char *name, void *handle, enum object_type type);

#endif
