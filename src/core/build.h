/* The outcome of one build, compile or link for one device. It never changes once made, so whoever has a reference
 * may read it without a lock, while its program is built anew. */
#ifndef CLARION_CORE_BUILD_H
#define CLARION_CORE_BUILD_H

#include "core/device.h"
#include "device/launch.h"

struct build {
    _Atomic size_t references;
    cl_build_status status;
    struct text options, log;
    struct module module;
    cl_device_id device;
    struct device_program *code; /* NULL unless it is an executable that was built */
};

/* Its status is CL_BUILD_NONE. NULL when out of memory. */
struct build *build_create(cl_device_id device, const char *options);

/* Sets the status from the toolchain's result, and makes an executable ready to run. Returns the final result. */
enum build_result build_conclude(struct build *build, enum build_result result);

/* Both take NULL. */
struct build *build_retain(struct build *build);
void build_release(struct build *build);

/* NULL if there is none of that name. */
const struct kernel_metadata *build_find_kernel(const struct build *build, const char *name);

#endif
