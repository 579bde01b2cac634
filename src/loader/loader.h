/* An ICD loader, for systems that come without one. A call goes from exports.c through any layers to routing.c, which
 * finds the driver. */
#ifndef CLARION_LOADER_LOADER_H
#define CLARION_LOADER_LOADER_H

#include "loader/functions.h"

/* OpenCL 3.1 adds one entry, which older headers lack. */
typedef cl_int CL_API_CALL suggest_local_size(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                              const size_t *offset, const size_t *global_size, size_t *local_size);
enum {
    SUGGESTION_ENTRY = offsetof(cl_icd_dispatch, clSetContextDestructorCallback) / sizeof(void *) + 1,
    ENTRY_COUNT,
};

union table {
    cl_icd_dispatch icd;
    void *entries[ENTRY_COUNT];
};

struct platform {
    cl_platform_id id;
    void *library;
    __typeof__(clGetExtensionFunctionAddress) *find_function;
    char suffix[32]; /* of the names of its own functions */
    struct platform *next;
};

static inline const union table *table_of(const void *object)
{
    return *(const union table *const *)object;
}

void load_drivers(void);
const struct platform *loaded_platforms(void);

const union table *routing_table(void);
/* Loads the layers, and returns the table of the one nearest to the program, or else the one that it was given. */
const union table *load_layers(const union table *target);

/* What programs get for a function that loaders have always answered for themselves, or null. */
void *exported_extension_function(const char *name);

#endif
