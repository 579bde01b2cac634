#include "trace/fetched.h"

#include <stdatomic.h>
#include <string.h>

struct fetched fetched;

/* One of ours can stand for only one driver's, so another driver's is handed out as it is. */
#define SUBSTITUTE(name)                                                                                               \
    if (!strcmp(func_name, #name)) {                                                                                   \
        __typeof__(name) *earlier = NULL;                                                                              \
        bool is_first = atomic_compare_exchange_strong(&fetched.name, &earlier, function);                             \
        return is_first || earlier == function ? (void *)name : function;                                              \
    }

EXPORT void *clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *func_name)
{
    void *function = next()->clGetExtensionFunctionAddressForPlatform(platform, func_name);
    if (!function)
        return NULL;
    if (!strcmp(func_name, "clEnqueueCommandBufferKHR") && !fetched.clGetCommandBufferInfoKHR)
        fetched.clGetCommandBufferInfoKHR =
            next()->clGetExtensionFunctionAddressForPlatform(platform, "clGetCommandBufferInfoKHR");
    FETCHED_FUNCTIONS(SUBSTITUTE)
    return function;
}
