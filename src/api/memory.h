/* The checks that buffers and images share. */
#ifndef CLARION_API_MEMORY_H
#define CLARION_API_MEMORY_H

#include "api/enqueue.h"
#include "core/area.h"
#include "core/memory.h"

/* As check_memory, and of that kind. */
bool check_buffer(struct call *call, cl_mem buffer, const char *argument);
bool check_image(struct call *call, cl_mem image, const char *argument);

/* Fails with CL_INVALID_OPERATION for an object that no command may write. Takes NULL. */
bool check_mutable(struct call *call, cl_mem memory);

/* Known bits, and no two that exclude each other. */
bool check_memory_flags(struct call *call, cl_mem_flags flags, cl_mem_flags allowed);

/* The arguments that buffers and images are both created with. */
bool check_creation(struct call *call, cl_context context, const cl_mem_properties *properties, cl_mem_flags flags,
                    const void *host_ptr, bool has_parent);

/* The flags of an object that uses the parent's bytes ask for nothing that the parent forbids. */
bool check_view_flags(struct call *call, cl_mem parent, cl_mem_flags flags);

/* Fails with CL_INVALID_BUFFER_SIZE unless the call's context takes that size. */
bool check_allocation_size(struct call *call, size_t size);

/* Fails with CL_MEM_OBJECT_ALLOCATION_FAILURE for NULL. */
bool check_context_svm(struct call *call); /* for the call's context, which has been checked */
bool check_memory_created(struct call *call, const void *memory, size_t size);

/* Copies the application's bytes into a new object, if its flags ask for that. Returns it, or releases it and fails. */
cl_mem give_contents(struct call *call, cl_mem memory, struct copy_work contents);

#endif
