/* The set-up that every sample needs. Any error ends the program with a message. */
#ifndef CLARION_SAMPLES_SAMPLE_H
#define CLARION_SAMPLES_SAMPLE_H

#include <CL/cl.h>

struct sample {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    cl_program program;
};

/* Takes the first device of the first platform, prints its name, and builds a file that is beside this program. */
struct sample sample_open(const char *kernel_file);
void sample_close(struct sample *sample);

void check(cl_int status, const char *action);

/* Seconds since some fixed moment. */
double now(void);

#endif
