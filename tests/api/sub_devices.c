#include "support/objects.h"

static cl_uint units_of(cl_device_id device)
{
    return QUERY(cl_uint, clGetDeviceInfo, device, CL_DEVICE_MAX_COMPUTE_UNITS);
}

static void find_cores(void *cores)
{
    sched_getaffinity(0, sizeof(cpu_set_t), cores);
}

/* Releases the device. */
static cpu_set_t cores_of(cl_device_id device)
{
    struct fixture part;
    cpu_set_t cores;
    fixture_open(&part, device);
    ASSERT_SUCCESS(clReleaseDevice(device));
    ASSERT_SUCCESS(enqueue_call(part.queue, find_cores, &cores, NULL, NULL));
    ASSERT_SUCCESS(clFinish(part.queue));
    fixture_close(&part);
    return cores;
}

CPU_TEST(sub_devices_run_on_separate_cores)
{
    cpu_set_t all, shared;
    find_cores(&all);
    cl_uint units = units_of(cl->device);
    if (units < 2 || units > (cl_uint)CPU_COUNT(&all))
        skip();
    cl_device_partition_property given[] = {CL_DEVICE_PARTITION_BY_COUNTS, 1, units - 1, 0, 0}, kept[5];
    cl_device_id parts[2];
    ASSERT_SUCCESS(clCreateSubDevices(cl->device, given, 2, parts, NULL));
    assert_int_equal(units_of(parts[1]), units - 1);
    assert_ptr_equal(QUERY(cl_device_id, clGetDeviceInfo, parts[1], CL_DEVICE_PARENT_DEVICE), cl->device);
    ASSERT_SUCCESS(clGetDeviceInfo(parts[1], CL_DEVICE_PARTITION_TYPE, sizeof kept, kept, NULL));
    ASSERT_ARRAYS_EQUAL(kept, given, 5);

    cpu_set_t first = cores_of(parts[0]), rest = cores_of(parts[1]);
    CPU_AND(&shared, &first, &rest);
    assert_int_equal(CPU_COUNT(&first), 1);
    assert_int_equal(CPU_COUNT(&rest), units - 1);
    assert_int_equal(CPU_COUNT(&shared), 0);
}

CPU_TEST(equal_parts_serve_their_parents_context_and_outlive_their_release)
{
    if (units_of(cl->device) < 2)
        skip();
    cl_device_partition_property each_one[] = {CL_DEVICE_PARTITION_EQUALLY, 1, 0};
    cl_uint count = 0;
    ASSERT_SUCCESS(clCreateSubDevices(cl->device, each_one, 0, NULL, &count));
    assert_int_equal(count, units_of(cl->device));
    cl_device_id *parts = allocate(cl, count * sizeof(cl_device_id));
    ASSERT_SUCCESS(clCreateSubDevices(cl->device, each_one, count, parts, NULL));

    atomic_int ran = 0;
    cl_event gate = create_gate(cl), last = gate;
    for (cl_uint i = 0; i < count; i++) {
        cl_command_queue queue = clCreateCommandQueue(cl->context, parts[i], 0, NULL);
        cl_event previous = last;
        ASSERT_SUCCESS(enqueue_call(queue, count_up, &ran, previous, &last));
        own_event(cl, last);
        ASSERT_SUCCESS(clReleaseCommandQueue(queue));
        ASSERT_SUCCESS(clReleaseDevice(parts[i]));
    }
    ASSERT_SUCCESS(clSetUserEventStatus(gate, CL_COMPLETE));
    ASSERT_SUCCESS(clWaitForEvents(1, &last));
    assert_int_equal(ran, count);
}

CPU_TEST(a_build_for_the_parent_serves_a_sub_device)
{
    cl_device_partition_property one_unit[] = {CL_DEVICE_PARTITION_BY_COUNTS, 1, 0, 0};
    cl_device_id devices[] = {NULL, cl->device};
    ASSERT_SUCCESS(clCreateSubDevices(cl->device, one_unit, 1, devices, NULL));
    struct fixture both = {.device = devices[0], .context = clCreateContext(NULL, 2, devices, NULL, NULL, NULL)};
    both.queue = clCreateCommandQueue(both.context, both.device, 0, NULL);
    cl_program program = create_program(&both, "kernel void k(global int *p) { p[get_global_id(0)] *= 2; }");
    ASSERT_SUCCESS(clBuildProgram(program, 1, &cl->device, "", NULL, NULL));
    cl_build_status status = CL_BUILD_NONE;
    ASSERT_SUCCESS(clGetProgramBuildInfo(program, both.device, CL_PROGRAM_BUILD_STATUS, sizeof status, &status, NULL));
    assert_int_equal(status, CL_BUILD_SUCCESS);
    cl_int data[] = {1, 2, 3};
    LAUNCH(&both, create_kernel(&both, program, "k"), GLOBAL(3), IN_OUT(data));
    ASSERT_ELEMENTS(data, 2, 4, 6);
    fixture_close(&both);
    ASSERT_SUCCESS(clReleaseDevice(devices[0]));
}

CPU_TEST(impossible_partitions_are_refused)
{
    cl_device_partition_property too_many = units_of(cl->device) + 1;
    const struct {
        cl_int status;
        cl_device_partition_property properties[5];
    } cases[] = {
        {CL_INVALID_VALUE, {CL_DEVICE_PARTITION_EQUALLY, 0}},
        {CL_DEVICE_PARTITION_FAILED, {CL_DEVICE_PARTITION_EQUALLY, too_many - 1}},
        {CL_INVALID_DEVICE_PARTITION_COUNT, {CL_DEVICE_PARTITION_EQUALLY, too_many}},
        {CL_INVALID_DEVICE_PARTITION_COUNT, {CL_DEVICE_PARTITION_BY_COUNTS, 1, too_many - 1}},
        {CL_INVALID_DEVICE_PARTITION_COUNT, {CL_DEVICE_PARTITION_BY_COUNTS, -1}},
        {CL_INVALID_VALUE, {CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, CL_DEVICE_AFFINITY_DOMAIN_NUMA}},
    };
    cl_uint count = 0;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        ASSERT_STATUS(cases[i].status, clCreateSubDevices(cl->device, cases[i].properties, 0, NULL, &count));
}
