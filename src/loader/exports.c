#include "loader/loader.h"
#include "loader/search.h"

#include "os/thread.h"
#include "util/numbers.h"

#include <stdatomic.h>
#include <string.h>

#define EXPORT __attribute__((visibility("default")))

static const union table *_Atomic outermost;

/* Libraries end in the reverse order, so a layer can still use the drivers as the process exits. */
static void start(void)
{
    load_drivers();
    outermost = load_layers(routing_table());
}

static const union table *table(void)
{
    static struct os_once once;
    if (!outermost)
        os_once(&once, start);
    return outermost;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
#define FORWARD(result, name, ...)                                                                                     \
    EXPORT result CL_API_CALL name(PARAMETERS(__VA_ARGS__))                                                            \
    {                                                                                                                  \
        return table()->icd.name(ARGUMENTS(__VA_ARGS__));                                                              \
    }
#define FORWARD_STATUS(name, ...) FORWARD(cl_int, name, __VA_ARGS__)
#define FORWARD_OBJECT(name, result, ...) FORWARD(result, name, __VA_ARGS__, cl_int *)

PLAIN_FUNCTIONS(FORWARD_STATUS, FORWARD_OBJECT)
OTHER_FUNCTIONS(FORWARD)

EXPORT void CL_API_CALL clSVMFree(cl_context context, void *pointer)
{
    table()->icd.clSVMFree(context, pointer);
}

EXPORT cl_int CL_API_CALL clUnloadCompiler(void)
{
    return table()->icd.clUnloadCompiler();
}

EXPORT cl_int CL_API_CALL clGetKernelSuggestedLocalWorkSize(cl_command_queue queue, cl_kernel kernel,
                                                            cl_uint dimensions, const size_t *offset,
                                                            const size_t *global_size, size_t *local_size)
{
    suggest_local_size *suggest = table()->entries[SUGGESTION_ENTRY];
    return suggest(queue, kernel, dimensions, offset, global_size, local_size);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

/* For the wheel, which names the system's drivers to other loaders. It loads none of them. */
EXPORT void clarion_list_drivers(library_visitor *visit)
{
    search_drivers(NULL, visit, NULL);
}

static cl_int CL_API_CALL get_gl_context_info(const cl_context_properties *properties, cl_gl_context_info query,
                                              size_t room, void *value, size_t *size)
{
    return table()->icd.clGetGLContextInfoKHR(properties, query, room, value, size);
}

void *exported_extension_function(const char *name)
{
    static const struct {
        const char *name;
        void *function;
    } functions[] = {
#define NAMED(name) {#name, (void *)(name)}
        NAMED(clCreateFromGLBuffer),      NAMED(clCreateFromGLRenderbuffer),
        NAMED(clCreateFromGLTexture),     NAMED(clCreateFromGLTexture2D),
        NAMED(clCreateFromGLTexture3D),   NAMED(clGetGLObjectInfo),
        NAMED(clGetGLTextureInfo),        NAMED(clEnqueueAcquireGLObjects),
        NAMED(clEnqueueReleaseGLObjects), {"clGetGLContextInfoKHR", (void *)get_gl_context_info},
    };
    for (size_t i = 0; i < ARRAY_LENGTH(functions); i++)
        if (strcmp(name, functions[i].name) == 0)
            return functions[i].function;
    return NULL;
}
