/* One launch of a kernel, and what it must produce. */
#ifndef CLARION_CLI_VERIFY_TRIAL_H
#define CLARION_CLI_VERIFY_TRIAL_H

#include "cli/verify/standalone/standalone.h"

#include <stdbool.h>

enum { MAX_INPUTS = 4 };

enum input_kind { INPUT_NONE, INPUT_VALUE, INPUT_BUFFER, INPUT_IMAGE };
enum element_type { ELEMENT_UINT, ELEMENT_UCHAR, ELEMENT_USHORT, ELEMENT_FLOAT, ELEMENT_DOUBLE };

struct input {
    enum input_kind kind;
    const void *bytes;
    size_t size;
};

struct expectation {
    double value, tolerance;
    const char *label; /* optional */
};

/* The kernel's first argument is its output, which starts as zeros. The inputs follow. */
struct trial {
    const char *source, *kernel;
    bool through_binary;    /* run the kernel from a second program, made from the first one's binary */
    size_t global[2];       /* the second is 0 for one dimension */
    size_t local[2];        /* zeros leave it to the driver */
    bool largest_group;     /* in place of both: one group, as large as the driver allows. It may refuse to. */
    bool output_is_image;   /* otherwise a buffer */
    cl_image_format format; /* of any image */
    size_t width, height;   /* of any image */
    struct input inputs[MAX_INPUTS];
    enum element_type type;
    const struct expectation *expected;
    size_t count;
    const char *printed; /* what the kernel must print, if anything */
};

/* NULL if the driver cannot build it, and need not be able to. */
cl_kernel trial_build(struct session *session, const struct trial *trial);
/* Returns NULL if the results are right, or why the device cannot run it. */
const char *trial_run(struct session *session, const struct trial *trial, cl_kernel kernel);

#endif
