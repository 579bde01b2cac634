#ifndef CLARION_CORE_PROGRAM_H
#define CLARION_CORE_PROGRAM_H

#include "core/build.h"
#include "core/context.h"

enum program_origin { ORIGIN_SOURCE, ORIGIN_IL, ORIGIN_BINARY, ORIGIN_LINK, ORIGIN_BUILT_IN };

struct program_slot {
    cl_device_id device;
    struct build *latest; /* never NULL; read it with program_latest_build */
    struct build *loaded; /* the binary that the program was created with */
    _Atomic bool is_building;
};

static inline bool slot_has_spir(const struct program_slot *slot)
{
    return slot->loaded && slot->loaded->module.kind == MODULE_SPIR;
}

struct _cl_program {
    struct object object;
    cl_context context;
    enum program_origin origin;
    struct text source;         /* or the IL, as given */
    struct text specialised_il; /* with the latest values of its constants; under process_lock */
    _Atomic int users;          /* its kernels, or -1 while a build has claimed it */
    cl_uint slot_count;
    struct program_slot slots[];
};

/* NULL when out of memory. */
cl_program program_create(cl_context context, enum program_origin origin, const cl_device_id *devices,
                          cl_uint device_count);

/* The slot of the device, or else of the nearest one that it is part of; or -1. */
int program_find_slot(cl_program program, cl_device_id device);

/* The same, but passing over sub-devices that have no build of their own for a parent that has one. */
int program_serving_slot(cl_program program, cl_device_id device);

/* These return a reference. The second gives the first executable, or NULL. */
struct build *program_latest_build(cl_program program, cl_uint slot);
struct build *program_any_executable(cl_program program);

/* A build needs the program to itself. Claiming fails while it has kernels or is claimed; attaching while claimed. */
bool program_claim(cl_program program);
void program_end_claim(cl_program program);
bool program_attach_kernel(cl_program program);
void program_detach_kernel(cl_program program);

/* What to do for each device. The program's origin decides the rest. */
struct build_order {
    const char *options;
    bool stops_at_object;
    const struct source_file *headers;
    size_t header_count;
    const cl_program *inputs; /* of a link */
    cl_uint input_count;
};

/* For a claimed program: builds each slot marked is_building, and returns the first failure. */
enum build_result program_build(cl_program program, const struct build_order *order);

/* An input of a link, if the program has an object or a library for the device: a reference, or NULL. */
struct build *program_linkable_build(cl_program program, cl_device_id device);

#endif
