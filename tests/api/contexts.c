/* Contexts, queues and samplers: their properties and lifetimes. */
#include "support/objects.h"

#define CONTEXT_REFERENCES(context) QUERY(cl_uint, clGetContextInfo, context, CL_CONTEXT_REFERENCE_COUNT)

TEST(a_context_remembers_its_properties_and_each_device_once)
{
    cl_context_properties given[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)cl->platform, 0}, kept[3];
    cl_context context = clCreateContext(given, 2, (cl_device_id[]){cl->device, cl->device}, NULL, NULL, NULL);
    assert_ptr_equal(QUERY(cl_device_id, clGetContextInfo, context, CL_CONTEXT_DEVICES), cl->device);
    ASSERT_SUCCESS(clGetContextInfo(context, CL_CONTEXT_PROPERTIES, sizeof kept, kept, NULL));
    ASSERT_ARRAYS_EQUAL(kept, given, 3);
    ASSERT_SUCCESS(clReleaseContext(context));
}

TEST(wrong_context_properties_are_refused)
{
    const cl_context_properties lists[][5] = {
        {0x7777, 1},
        {CL_CONTEXT_INTEROP_USER_SYNC, 7},
        {CL_CONTEXT_INTEROP_USER_SYNC, CL_TRUE, CL_CONTEXT_INTEROP_USER_SYNC, CL_TRUE},
    };
    cl_int status = CL_SUCCESS;
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        assert_null(clCreateContext(lists[i], 1, &cl->device, NULL, NULL, &status));
        ASSERT_STATUS(CL_INVALID_PROPERTY, status);
    }
    assert_null(clCreateContext(NULL, 1, &cl->device, NULL, &status, &status));
    ASSERT_STATUS(CL_INVALID_VALUE, status);
}

static char destroyed[4];
static atomic_int destructions;

static void CL_CALLBACK note_destruction(cl_context context, void *letter)
{
    (void)context;
    destroyed[strlen(destroyed)] = *(const char *)letter;
    destructions++;
}

TEST(objects_keep_their_context_alive)
{
    memset(destroyed, 0, sizeof destroyed);
    destructions = 0;
    cl_context context = clCreateContext(NULL, 1, &cl->device, NULL, NULL, NULL);
    ASSERT_SUCCESS(clSetContextDestructorCallback(context, note_destruction, "a"));
    ASSERT_SUCCESS(clSetContextDestructorCallback(context, note_destruction, "b"));
    cl_mem buffer = clCreateBuffer(context, 0, 16, NULL, NULL);
    assert_int_equal(CONTEXT_REFERENCES(context), 2);
    ASSERT_SUCCESS(clReleaseContext(context));
    assert_int_equal(CONTEXT_REFERENCES(QUERY(cl_context, clGetMemObjectInfo, buffer, CL_MEM_CONTEXT)), 1);
    assert_string_equal(destroyed, "");
    ASSERT_SUCCESS(clReleaseMemObject(buffer));
    AWAIT(destructions == 2);
    assert_string_equal(destroyed, "ba");
}

TEST(a_handle_of_the_wrong_type_is_named)
{
    listen_to_errors(cl);
    ASSERT_STATUS(CL_INVALID_CONTEXT, clRetainContext((cl_context)cl->queue));
    ASSERT_REFUSED(CL_INVALID_MEM_OBJECT, "buffer must be a memory object, but is a command queue", clEnqueueFillBuffer,
                   cl->queue, (cl_mem)cl->queue, "", 1, 0, 1, NO_EVENTS);
    ASSERT_REFUSED(CL_INVALID_VALUE, "param_value_size is 1", clGetContextInfo, cl->context, CL_CONTEXT_DEVICES, 1,
                   (char[1]){0}, NULL);
}

TEST(objects_of_another_context_are_refused)
{
    struct fixture other;
    listen_to_errors(cl);
    fixture_open(&other, cl->device);
    cl_event event = create_gate(&other);
    ASSERT_REFUSED(CL_INVALID_CONTEXT, "event_wait_list[0]", clEnqueueMarkerWithWaitList, cl->queue, 1, &event, NULL);
    ASSERT_REFUSED(CL_INVALID_CONTEXT, "buffer", clEnqueueFillBuffer, cl->queue, create_buffer(&other, NULL, 4), "", 1,
                   0, 1, NO_EVENTS);
    fixture_close(&other);
}

TEST(a_queue_remembers_its_properties)
{
    cl_queue_properties given[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0}, kept[3];
    cl_command_queue queue = own_queue(cl, clCreateCommandQueueWithProperties(cl->context, cl->device, given, NULL));
    ASSERT_SUCCESS(clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES_ARRAY, sizeof kept, kept, NULL));
    ASSERT_ARRAYS_EQUAL(kept, given, 3);
    cl_command_queue_properties old = 0;
    ASSERT_SUCCESS(clSetCommandQueueProperty(queue, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, CL_TRUE, &old));
    assert_int_equal(old, CL_QUEUE_PROFILING_ENABLE);
    assert_int_equal(QUERY(cl_command_queue_properties, clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES),
                     old | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
}

TEST(wrong_queue_properties_are_refused)
{
    listen_to_errors(cl);
    cl_queue_properties on_device[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
                                       0};
    cl_queue_properties sized[] = {CL_QUEUE_SIZE, 4096, 0};
    if (!QUERY(cl_uint, clGetDeviceInfo, cl->device, CL_DEVICE_MAX_ON_DEVICE_QUEUES))
        ASSERT_NOT_CREATED(CL_INVALID_QUEUE_PROPERTIES, "device-side", clCreateCommandQueueWithProperties, cl->context,
                           cl->device, on_device);
    ASSERT_NOT_CREATED(CL_INVALID_VALUE, "CL_QUEUE_SIZE", clCreateCommandQueueWithProperties, cl->context, cl->device,
                       sized);
    ASSERT_NOT_CREATED(CL_INVALID_VALUE, "0x100", clCreateCommandQueue, cl->context, cl->device, 0x100);
    ASSERT_NOT_CREATED(CL_INVALID_DEVICE, "device", clCreateCommandQueue, cl->context, NULL, 0);
}

TEST(a_sampler_has_the_defaults_of_the_specification)
{
    cl_sampler_properties linear[] = {CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR, 0};
    cl_sampler sampler = own_sampler(cl, clCreateSamplerWithProperties(cl->context, linear, NULL));
    assert_int_equal(QUERY(cl_bool, clGetSamplerInfo, sampler, CL_SAMPLER_NORMALIZED_COORDS), CL_TRUE);
    assert_int_equal(QUERY(cl_addressing_mode, clGetSamplerInfo, sampler, CL_SAMPLER_ADDRESSING_MODE),
                     CL_ADDRESS_CLAMP);
    assert_int_equal(QUERY(cl_filter_mode, clGetSamplerInfo, sampler, CL_SAMPLER_FILTER_MODE), CL_FILTER_LINEAR);
}

TEST(wrong_samplers_are_refused)
{
    listen_to_errors(cl);
    cl_sampler_properties twice[] = {CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR, CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR,
                                     0};
    ASSERT_NOT_CREATED(CL_INVALID_VALUE, "repeated", clCreateSamplerWithProperties, cl->context, twice);
    ASSERT_NOT_CREATED(CL_INVALID_VALUE, "addressing_mode", clCreateSampler, cl->context, CL_TRUE, 0, CL_FILTER_LINEAR);
    ASSERT_NOT_CREATED(CL_INVALID_VALUE, "filter_mode", clCreateSampler, cl->context, CL_TRUE, CL_ADDRESS_NONE, 0);
}
