/* OpenCL's error codes, and what they mean to a programmer. */
#ifndef CLARION_CLI_OPENCL_ERRORS_H
#define CLARION_CLI_OPENCL_ERRORS_H

#include <stddef.h>

struct error_description {
    int code;
    const char *name;
    const char *meaning;
    const char *causes; /* one a line; may be empty */
};

extern const struct error_description error_descriptions[];
extern const size_t error_description_count;

/* NULL if the code is unknown. */
const struct error_description *error_find(int code);
/* Such as "CL_INVALID_VALUE", or else "an unknown error". */
const char *error_name(int code);

#endif
