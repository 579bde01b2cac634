#include "cli/bench/per_item.h"

#include <math.h>
#include <string.h>

static void check(struct trial *trial)
{
    const struct per_item *kernel = trial->context;
    size_t group = trial->launch.local;
    double expected[LARGEST_GROUP];
    for (size_t id = 0; id < group; id++)
        expected[id] = kernel->expected(kernel, id);
    const uint32_t *words = read_output(trial);
    for (size_t first = 0; first < trial->launch.global[0]; first += group) {
        for (size_t id = 0; id < group; id++) {
            float real;
            memcpy(&real, &words[first + id], sizeof real);
            if (kernel->is_float ? !expect_near(trial, first + id, real, expected[id], fabs(expected[id]) / 1000)
                                 : !expect(trial, first + id, words[first + id], (uint32_t)expected[id]))
                return;
        }
    }
}

void per_item_measure(struct bench *bench, const struct per_item *kernel)
{
    struct session *session = bench->session;
    size_t words = TABLE_LENGTH * kernel->width;
    uint32_t *table = session_allocate(session, words, sizeof *table);
    for (size_t i = 0; i < words; i++)
        table[i] = pattern_byte(i);
    size_t units = max_size(size_property(bench, CL_DEVICE_MAX_COMPUTE_UNITS), 1);
    size_t most = bench->quick ? 4 * LARGEST_GROUP : min_size(units * 256 * LARGEST_GROUP, 16 * MIB);

    struct trial trial = {.bench = bench, .reset = zero_output, .check = check, .context = kernel};
    trial.input = session_buffer(session, CL_MEM_READ_ONLY, words * sizeof *table, table);
    trial.output = session_buffer(session, CL_MEM_READ_WRITE, most * sizeof(cl_uint), NULL);
    trial.launch.kernel = session_kernel(session, kernel->program, "run");
    trial.launch.local = group_size(bench, trial.launch.kernel);
    set_arguments(trial.launch.kernel, MEMORY(trial.output, trial.input), VALUES(kernel->rounds, kernel->a, kernel->b));
    size_t items = trial_grow(&trial, most);
    trial.output_size = items * sizeof(cl_uint);
    trial.work = kernel->work * (double)items;
    if (kernel->chains)
        trial_measure(&trial, "width %u, %u chains", kernel->width, kernel->chains);
    else
        trial_measure(&trial, "width %u", kernel->width);
}

unsigned native_width(const struct bench *bench, cl_device_info query)
{
    if (!is_cpu(bench))
        return 4;
    size_t reported = bench->session->version >= 110 ? size_property(bench, query) : 0;
    return (unsigned)power_of_two_below(min_size(max_size(reported, 2), 16));
}
