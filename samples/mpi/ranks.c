/* Under MPI, each rank takes a device of its own, and computes its share of pi there. Start it with
 * `mpirun --bind-to none`: a rank that is bound to some cores gets a CPU device of only those. */
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/sample.h"

enum { MOST_DEVICES = 256, SLICES_PER_RANK = 1 << 16 };

struct place {
    int rank, count;
};

static struct place place_in(MPI_Comm group)
{
    struct place place;
    MPI_Comm_rank(group, &place.rank);
    MPI_Comm_size(group, &place.count);
    return place;
}

/* The GPUs if there are any, else the platform's other devices. */
static cl_uint list_devices(cl_platform_id platform, cl_device_id devices[MOST_DEVICES])
{
    cl_uint count = 0;
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, MOST_DEVICES, devices, &count) != CL_SUCCESS)
        check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MOST_DEVICES, devices, &count), "listing the devices");
    return count < MOST_DEVICES ? count : MOST_DEVICES;
}

/* Splits a device among the ranks that have it. If it cannot be split so, each uses the whole. */
static cl_device_id take_part(cl_device_id whole, struct place sharer, int *part)
{
    cl_uint units, count = 0;
    cl_device_id parts[MOST_DEVICES];
    check(clGetDeviceInfo(whole, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL), "counting units");
    const cl_device_partition_property equally[] = {CL_DEVICE_PARTITION_EQUALLY, units / sharer.count, 0};
    if (sharer.count == 1 || clCreateSubDevices(whole, equally, MOST_DEVICES, parts, &count) != CL_SUCCESS)
        return whole;
    for (int other = 0; other < (int)count; other++)
        if (other != sharer.rank)
            clReleaseDevice(parts[other]);
    *part = sharer.rank;
    return parts[sharer.rank];
}

/* Devices belong to a machine, so it is the ranks on this one that take them in turn. */
static cl_device_id take_device(int rank)
{
    cl_device_id devices[MOST_DEVICES];
    int count = (int)list_devices(platform_of(choose_device()), devices);
    MPI_Comm machine, sharers;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    int number = place_in(machine).rank % count, part = -1;
    MPI_Comm_split(machine, number, 0, &sharers);
    cl_device_id device = take_part(devices[number], place_in(sharers), &part);
    MPI_Comm_free(&sharers);
    MPI_Comm_free(&machine);
    if (part < 0)
        printf("Rank %d has device %d\n", rank, number);
    else
        printf("Rank %d has part %d of device %d\n", rank, part, number);
    return device;
}

static double compute_share(const struct sample *sample, struct place world)
{
    static cl_float areas[SLICES_PER_RANK];
    cl_uint first_slice = world.rank * SLICES_PER_RANK, slice_count = world.count * SLICES_PER_RANK;
    cl_mem buffer = create_buffer(sample, CL_MEM_WRITE_ONLY, sizeof areas, NULL);
    cl_kernel kernel = build_kernel(sample, "ranks.cl", "slice_areas", "");
    SET_ARGUMENT(kernel, 0, buffer);
    SET_ARGUMENT(kernel, 1, first_slice);
    SET_ARGUMENT(kernel, 2, slice_count);
    launch(sample, kernel, SLICES_PER_RANK, 1);
    read_buffer(sample, buffer, sizeof areas, areas);
    clReleaseKernel(kernel);
    clReleaseMemObject(buffer);

    double share = 0;
    for (int slice = 0; slice < SLICES_PER_RANK; slice++)
        share += areas[slice];
    return share;
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    struct place world = place_in(MPI_COMM_WORLD);
    cl_device_id device = take_device(world.rank);
    struct sample sample = sample_open(device, NULL);
    double share = compute_share(&sample, world), pi;
    sample_close(&sample);
    clReleaseDevice(device);

    MPI_Allreduce(&share, &pi, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    MPI_Finalize();
    if (fabs(pi - M_PI) > 1e-5)
        fail("the shares add up to %.7f, which is not pi", pi);
    if (world.rank == 0)
        printf("The shares of %d ranks add up to %.5f\n", world.count, pi);
    return 0;
}
