#include "job.h"

#include <err.h>
#include <stdlib.h>

static const size_t origin[3];

static void pass_described(struct job *job, const struct argument *argument);

struct job job_open(const struct sample *sample, const struct description *description, const char *name)
{
    cl_int status;
    const char *source = description->source;
    cl_program program = clCreateProgramWithSource(sample->context, 1, &source, NULL, &status);
    check(status, "creating the program");
    check_build(sample, program, clBuildProgram(program, 1, &sample->device, "", NULL, NULL));
    struct job job = {sample, create_kernel(program, name), .sizes = description->sizes};
    clReleaseProgram(program);

    for (int i = 0; i < MOST_DIMENSIONS; i++) {
        job.global[i] = description->range[i];
        job.local[i] = description->group[i];
    }
    srand48(1);
    for (int i = 0; i < description->argument_count; i++)
        pass_described(&job, &description->arguments[i]);
    return job;
}

void job_close(struct job *job)
{
    for (cl_uint i = 0; i < job->argument_count; i++)
        if (job->memories[i])
            clReleaseMemObject(job->memories[i]);
    for (int i = 0; i < job->output_count; i++)
        free(job->outputs[i].initial);
    clReleaseKernel(job->kernel);
}

void job_run(const struct job *job)
{
    cl_uint dimensions = 1 + (job->global[1] != 0) + (job->global[2] != 0);
    check(clEnqueueNDRangeKernel(job->sample->queue, job->kernel, dimensions, NULL, job->global,
                                 job->local[0] ? job->local : NULL, 0, NULL, NULL),
          "launching");
    check(clFinish(job->sample->queue), "finishing");
}

void job_reset_outputs(const struct job *job)
{
    cl_command_queue queue = job->sample->queue;
    for (const struct output *output = job->outputs; output < job->outputs + job->output_count; output++) {
        const size_t region[] = {output->width, output->height, 1};
        const void *bytes = output->initial;
        check(output->width
                  ? clEnqueueWriteImage(queue, output->memory, CL_TRUE, origin, region, 0, 0, bytes, 0, NULL, NULL)
                  : clEnqueueWriteBuffer(queue, output->memory, CL_TRUE, 0, output->size, bytes, 0, NULL, NULL),
              "resetting an output");
    }
}

void *job_read_output(const struct job *job, const struct output *output)
{
    cl_command_queue queue = job->sample->queue;
    const size_t region[] = {output->width, output->height, 1};
    void *bytes = allocate(output->size, 1);
    check(output->width ? clEnqueueReadImage(queue, output->memory, CL_TRUE, origin, region, 0, 0, bytes, 0, NULL, NULL)
                        : clEnqueueReadBuffer(queue, output->memory, CL_TRUE, 0, output->size, bytes, 0, NULL, NULL),
          "reading an output");
    return bytes;
}

int size_named(const struct job *job, const char *name)
{
    const double *size = find_size(&job->sizes, name);
    if (!size)
        errx(EXIT_FAILURE, "the kernel's file has no size '%s'", name);
    return (int)*size;
}

void set_range(struct job *job, size_t width, size_t height)
{
    job->global[0] = width;
    job->global[1] = height;
}

void set_group(struct job *job, size_t width, size_t height)
{
    job->local[0] = width;
    job->local[1] = height;
}

void pass_value(struct job *job, const void *value, size_t size)
{
    cl_int status = clSetKernelArg(job->kernel, job->argument_count++, size, value);
    if (status != CL_SUCCESS)
        errx(EXIT_FAILURE, "argument %u does not suit the kernel: OpenCL error %d", job->argument_count, status);
}

static cl_mem pass_memory(struct job *job, cl_mem memory)
{
    job->memories[job->argument_count] = memory;
    pass_value(job, &memory, sizeof(cl_mem));
    return memory;
}

void pass_input(struct job *job, void *data, size_t size)
{
    pass_memory(job, create_buffer(job->sample, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, size, data));
    free(data);
}

static void *random_elements(enum element element, size_t count, double low, double high)
{
    void *values = allocate(count, element_types[element].size);
    for (size_t i = 0; i < count; i++)
        set_element(values, element, i, low + (high - low) * drand48());
    return values;
}

void pass_random_floats(struct job *job, size_t count, float low, float high)
{
    pass_input(job, random_elements(FLOATS, count, low, high), count * sizeof(float));
}

/* It is an input if it has data. */
static cl_mem pass_new_image(struct job *job, cl_channel_order order, enum element element, cl_image_desc description,
                             void *data)
{
    cl_int status;
    cl_image_format format = {order, element == BYTES ? CL_UNORM_INT8 : CL_FLOAT};
    cl_mem_flags flags = data ? CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR : CL_MEM_WRITE_ONLY;
    cl_mem image = clCreateImage(job->sample->context, flags, &format, &description, data, &status);
    check(status, "creating an image");
    free(data);
    return pass_memory(job, image);
}

void pass_image(struct job *job, cl_channel_order order, cl_image_desc description, cl_uchar *data)
{
    pass_new_image(job, order, BYTES, description, data);
}

static cl_image_desc flat_image(size_t width, size_t height)
{
    return (cl_image_desc){CL_MEM_OBJECT_IMAGE2D, width, .image_height = height};
}

static void add_output(struct job *job, enum element element, size_t size, size_t width, size_t height, void *initial)
{
    cl_mem memory = width ? pass_new_image(job, CL_RGBA, element, flat_image(width, height), NULL)
                          : pass_memory(job, create_buffer(job->sample, CL_MEM_READ_WRITE, size, NULL));
    job->outputs[job->output_count++] = (struct output){memory, element, size, width, height, initial};
}

void pass_output(struct job *job, enum element element, size_t size)
{
    add_output(job, element, size, 0, 0, allocate(size, 1));
}

void pass_output_image(struct job *job)
{
    size_t size = job->global[0] * job->global[1] * sizeof(cl_uchar4);
    add_output(job, BYTES, size, job->global[0], job->global[1], allocate(size, 1));
}

static void pass_described(struct job *job, const struct argument *argument)
{
    enum element element = argument->element;
    size_t element_size = element_types[element].size, size = argument->count * element_size;
    if (argument->role == ROLE_LOCAL) {
        pass_value(job, NULL, size);
    } else if (argument->role == ROLE_PASS) {
        void *value = allocate(1, element_size);
        set_element(value, element, 0, argument->low);
        pass_value(job, value, element_size);
        free(value);
    } else {
        void *data = random_elements(element, argument->count, argument->low, argument->high);
        if (argument->role == ROLE_WRITE)
            add_output(job, element, size, argument->width, argument->height, data);
        else if (argument->width)
            pass_new_image(job, CL_RGBA, element, flat_image(argument->width, argument->height), data);
        else
            pass_input(job, data, size);
    }
}

float random_between(float low, float high)
{
    return low + (high - low) * (float)drand48();
}

int random_below(int limit)
{
    return (int)(lrand48() % limit);
}
