/* How the driver gives a job to `clarion-cc serve`, over a channel of os/service.h. It sends a job_request, and then
 * each input after its size as a uint64_t. It gets a job_reply, and then the outputs. */
#ifndef CLARION_ABI_COMPILER_SERVICE_H
#define CLARION_ABI_COMPILER_SERVICE_H

#include "abi/variant.h"

/* The argument of `serve`. An application may run on while Clarion is upgraded, and any release may change the layout
 * of what is sent, or of the metadata and code that come back. */
#define SERVICE_PROTOCOL CLARION_VERSION

/* Each says what its inputs are. All but the last give bitcode for spir64. */
enum job_kind {
    /* The arguments of clang -cc1, each with a NUL; then the name and the contents of each file that is only in
     * memory. With -E the product is text. */
    JOB_COMPILE_SOURCE,
    JOB_READ_SPIRV,     /* a module, in this machine's byte order */
    JOB_READ_SPIR,      /* bitcode from another compiler */
    JOB_LINK,           /* bitcode of any number of modules */
    JOB_COMPILE_KERNEL, /* its name, and the bitcode of an executable */
};

/* Without any of the first three, the product is an object. */
enum link_flag {
    LINK_LIBRARY = 1 << 0,
    LINK_EXECUTABLE = 1 << 1,    /* Linking one again changes nothing. */
    LINK_METADATA_ONLY = 1 << 2, /* as for an executable, but with no product */
    LINK_AS_WRITTEN = 1 << 3,    /* keeps every variable and access, for kernels that are to be checked or debugged */
    LINK_ALLOWS_PTX = 1 << 4,
    LINK_HAS_OVERLOADS = 1 << 5, /* Clang knew every builtin, so no function has hidden one. */
};

struct job_request {
    enum job_kind kind;
    uint32_t link_flags;
    uint64_t input_count;
    struct variant variant; /* of a kernel */
};

enum job_output {
    JOB_PRODUCT,
    JOB_METADATA, /* abi/metadata.h, for an executable */
    JOB_INCLUDES, /* for each path on the disk that clang asked about: an enum lookup_result, the path and a NUL */
    JOB_LOG,
    JOB_OUTPUT_COUNT,
};

enum lookup_result { FOUND_NOTHING = '-', FOUND_FILE = 'f', FOUND_FOLDER = 'd' };

struct job_reply {
    uint64_t has_succeeded;
    uint64_t sizes[JOB_OUTPUT_COUNT];
};

#endif
