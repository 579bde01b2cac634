#include "job.h"

#include <stdio.h>
#include <stdlib.h>

static const size_t origin[3];

struct job job_open(const struct sample *sample, enum scale scale, const char *name)
{
    char file[128];
    snprintf(file, sizeof file, "kernels/%s.cl", name);
    srand48(1);
    return (struct job){sample, scale, .kernel = build_kernel(sample, file, name, "")};
}

void job_close(struct job *job)
{
    for (cl_uint i = 0; i < job->argument_count; i++)
        if (job->memories[i])
            clReleaseMemObject(job->memories[i]);
    clReleaseKernel(job->kernel);
}

void job_run(const struct job *job)
{
    check(clEnqueueNDRangeKernel(job->sample->queue, job->kernel, job->global[1] ? 2 : 1, NULL, job->global,
                                 job->local[0] ? job->local : NULL, 0, NULL, NULL),
          "launching");
    check(clFinish(job->sample->queue), "finishing");
}

void *job_result(const struct job *job)
{
    cl_command_queue queue = job->sample->queue;
    const size_t region[] = {job->global[0], job->global[1], 1};
    void *bytes = allocate(job->output_size, 1);
    check(job->output_is_image
              ? clEnqueueWriteImage(queue, job->output, CL_TRUE, origin, region, 0, 0, bytes, 0, NULL, NULL)
              : clEnqueueWriteBuffer(queue, job->output, CL_TRUE, 0, job->output_size, bytes, 0, NULL, NULL),
          "clearing the output");
    job_run(job);
    check(job->output_is_image
              ? clEnqueueReadImage(queue, job->output, CL_TRUE, origin, region, 0, 0, bytes, 0, NULL, NULL)
              : clEnqueueReadBuffer(queue, job->output, CL_TRUE, 0, job->output_size, bytes, 0, NULL, NULL),
          "reading the output");
    return bytes;
}

int by_scale(const struct job *job, int tiny, int cpu, int gpu)
{
    return (int[]){tiny, cpu, gpu}[job->scale];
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
    check(clSetKernelArg(job->kernel, job->argument_count++, size, value), "setting an argument");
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

void pass_random_floats(struct job *job, size_t count, float low, float high)
{
    float *values = allocate(count, sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = random_between(low, high);
    pass_input(job, values, count * sizeof *values);
}

static cl_mem pass_new_image(struct job *job, cl_channel_order order, cl_image_desc description, cl_uchar *data)
{
    cl_int status;
    cl_mem image =
        clCreateImage(job->sample->context, data ? CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR : CL_MEM_WRITE_ONLY,
                      &(cl_image_format){order, CL_UNORM_INT8}, &description, data, &status);
    check(status, "creating an image");
    return pass_memory(job, image);
}

void pass_image(struct job *job, cl_channel_order order, cl_image_desc description, cl_uchar *data)
{
    pass_new_image(job, order, description, data);
    free(data);
}

void pass_output(struct job *job, size_t size)
{
    job->output = pass_memory(job, create_buffer(job->sample, CL_MEM_READ_WRITE, size, NULL));
    job->output_size = size;
}

void pass_output_image(struct job *job)
{
    cl_image_desc description = {CL_MEM_OBJECT_IMAGE2D, job->global[0], .image_height = job->global[1]};
    job->output = pass_new_image(job, CL_RGBA, description, NULL);
    job->output_size = 4 * job->global[0] * job->global[1];
    job->output_is_image = true;
}

float random_between(float low, float high)
{
    return low + (high - low) * (float)drand48();
}

int random_below(int limit)
{
    return (int)(lrand48() % limit);
}
