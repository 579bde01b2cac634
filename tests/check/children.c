#include "check/checked.h"

static const struct checked_case cases[] = {
    {.code = "ENQUEUE(ndrange_1D(4), ^{ half_way[(int)get_global_id(0) - 2] = 1; });"},
    {.code = "clk_event_t first; ulong size = 8; ENQUEUE(ndrange_1D(1), 0, NULL, &first, ^{ out[0] = size; });"
             "ENQUEUE(ndrange_1D(1), 1, &first, NULL, ^{ out[0]++; }); release_event(first);"},
    {"ENQUEUE(ndrange_1D(3), ^{ half_way[get_global_id(0)] = 1; });", "at offset 16 of argument 0 'half_way'",
     "^{ half_way[get_global_id(0)] = 1; }"},
    {"ENQUEUE(ndrange_1D(2), ^{ ENQUEUE(ndrange_1D(2), ^{ out[0] = get_global_id(0); }); });", "race", "k_block"},
    {"ENQUEUE(ndrange_1D(2, 2), ^(local void *tile) { ((local int *)tile)[get_local_id(0)] = 1; }, 4u);", "at offset 4",
     "which has 4 bytes"},
    {"clk_event_t gate = create_user_event(); ENQUEUE(ndrange_1D(1), 2, &gate, NULL, ^{});", "at offset 8", "'gate'"},
};

CPU_TEST(children_are_checked_like_any_kernel)
{
    cl_queue_properties properties[] = {
        CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
        0};
    own_queue(cl, clCreateCommandQueueWithProperties(cl->context, cl->device, properties, NULL));
    const char *head = "#define ENQUEUE(...) enqueue_kernel(get_default_queue(), 0, __VA_ARGS__)\n"
                       "kernel void k(global int *out, int which) { global int *half_way = out + 2;";
    cl_kernel kernel = build_kernel(cl, source_of_cases(cl, head, cases, COUNT_OF(cases)), "-cl-std=CL2.0");
    for (cl_int which = 0; which < (cl_int)COUNT_OF(cases); which++) {
        cl_int out[4];
        judge_case(&cases[which], REPORT_OF(cl, kernel, GLOBAL(1), OUT(out), VALUE(which)));
    }
}
