/* From source, SPIR-V or a program binary to a kernel's machine code, through the compiler's service and a cache.
 * Every function may be called from any thread. Each appends its messages to a log, and fills its result only when
 * it succeeds. */
#ifndef CLARION_TOOLCHAIN_H
#define CLARION_TOOLCHAIN_H

#include "abi/variant.h"
#include "toolchain/capabilities.h"
#include "toolchain/text.h"

#include <stdint.h>

enum build_result {
    BUILD_SUCCEEDED,
    BUILD_FAILED,
    BUILD_BAD_OPTIONS,
    BUILD_NO_COMPILER,
    BUILD_NO_MEMORY,
};

/* What code is compiled for. No such device need be present. */
struct target {
    const char *name;
    const struct capabilities *capabilities;
    unsigned sub_group_size; /* unless a kernel requires another */
    bool has_fma;
    unsigned gpu; /* as in struct variant */
    struct vulkan_traits vulkan;
};

/* Null beyond the last. A CPU's index is its enum cpu_level. */
const struct target *target_at(size_t index);
const struct target *target_find(const char *name);

/* These numbers, which equal cl_program_binary_type's, and the flags are stored in program binaries. */
enum module_kind {
    MODULE_NONE = 0,
    MODULE_OBJECT = 1,
    MODULE_LIBRARY = 2,
    MODULE_EXECUTABLE = 4,
    MODULE_SPIR = 0x40e1, /* as the application gave it, and so never stored */
};

enum module_flag {
    MODULE_NOT_OPTIMISED = 1 << 0,
    MODULE_NEEDS_UNIFORM_GROUPS = 1 << 1,
    MODULE_NEEDS_EXACT_ROOTS = 1 << 2,
    MODULE_MAY_HOLD_PTX = 1 << 3,
    MODULE_FOR_DEBUGGING = 1 << 4, /* built with -g, so enqueue_kernel tells its errors apart */
};

/* A program as portable bitcode. */
struct module {
    enum module_kind kind;
    uint32_t flags;
    struct text bitcode;
    struct text metadata; /* abi/metadata.h, for an executable that was not merely unpacked */
};

void module_free(struct module *module);

struct source_file {
    const char *name; /* for the log and for #include; a main file's is its path, or null if it has none */
    const char *data;
    size_t size;
};

enum source_form { FORM_TEXT, FORM_SPIRV, FORM_SPIR };

struct compile_request {
    const struct target *target;
    const char *options; /* as for clBuildProgram; may be null */
    struct source_file source;
    enum source_form form;
    const struct source_file *headers; /* searched before any folder; of two with one name, the first counts */
    size_t header_count;
};

/* The first makes an object, as clCompileProgram does; the second an executable, as clBuildProgram does. */
enum build_result module_compile(const struct compile_request *request, struct module *result, struct text *log);
enum build_result module_build(const struct compile_request *request, struct module *result, struct text *log);

/* Takes clLinkProgram's options. */
enum build_result module_link(const struct module *const *inputs, size_t count, const char *options,
                              struct module *result, struct text *log);

/* Makes an executable from an unpacked binary of any kind but SPIR. Takes clBuildProgram's options. */
enum build_result module_rebuild(const struct module *input, const char *options, struct module *result,
                                 struct text *log);

/* The program binary, as clCreateProgramWithBinary takes it. Unpacking returns null, or what is wrong with the bytes;
 * running out of memory shows in result->bitcode.failed. */
size_t module_binary_size(const struct module *module);
void module_pack(const struct module *module, void *binary);
const char *module_unpack(const void *binary, size_t size, struct module *result);

/* Caches what module_rebuild will need, for a module whose binary is being saved. */
void module_expect_reload(const struct module *module);

struct kernel_request {
    const struct target *target;
    const struct module *module;
    const char *name;
    struct variant variant; /* but for what the target, the module's flags and the kind of output say */
};

/* For text, which is not cached. */
enum build_result kernel_emit(const struct kernel_request *request, enum output_kind kind, struct text *result,
                              struct text *log);

/* Makes a CPU's image, or a struct gpu_kernel. If the cache holds it, the path says where; otherwise that stays
 * empty. */
enum build_result kernel_compile(const struct kernel_request *request, struct text *code, struct text *path,
                                 struct text *log);

#endif
