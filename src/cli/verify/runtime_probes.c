/* What the driver does around a kernel: printing, binaries, transfers and events. */
#include "cli/verify/probe.h"

static const struct expectation ran[] = {{1, 0, "whether the kernel ran"}};
static const cl_int whole = 171;
static const cl_float real = 1536.5f;

static void print_scalars(struct session *session)
{
    run_trial(session,
              &(struct trial){KERNEL(print_scalars), .global = {4}, .inputs = {VALUE(whole), VALUE(real)}, EXPECT(ran),
                              .printed = "[-171] [   171] [ab  ] [1536.500] [1.536500e+03] [q] [  abc] [%]\n"});
}

static void print_vectors(struct session *session)
{
    run_trial(session,
              &(struct trial){KERNEL(print_vectors), .global = {1}, .inputs = {VALUE(whole), VALUE(real)}, EXPECT(ran),
                              .printed = "[171,0,-171] [1536.5,-1536.5] [1,2,254,255] [ab00000000,ab00000001,"
                                         "ab00000002,ab00000003,ab00000004,ab00000005,ab00000006,ab00000007]\n"});
}

static void check_multiples(struct session *session, bool through_binary)
{
    const struct expectation expected[] = {{.value = 0}, {.value = whole}, {.value = 2 * whole}, {.value = 3 * whole}};
    run_trial(session, &(struct trial){KERNEL(multiples), .through_binary = through_binary,
                                       .global = {ARRAY_LENGTH(expected)}, .inputs = {VALUE(whole)}, EXPECT(expected)});
}

static void binaries(struct session *session)
{
    check_multiples(session, true);
}

static void simplest_kernel(struct session *session)
{
    check_multiples(session, false);
}

json_t *run_simplest_kernel(struct session *session, size_t step, void *context)
{
    (void)step, (void)context;
    return probe_run(session, &(struct probe){.run = simplest_kernel});
}

static void buffer_transfers(struct session *session)
{
    run_check(session, "buffer_transfers", check_buffer_transfers);
}

static void failed_event_callback(struct session *session)
{
    run_check(session, "failed_event_callback", check_failed_event_callback);
}

const struct probe runtime_probes[] = {
    {"printf", "printf formats numbers as C does, and its text is out when clFinish returns.", print_scalars,
     NEEDS_VERSION_1_2},
    {"printf-vectors", "printf formats vectors.", print_vectors, NEEDS_VERSION_1_2 | NEEDS_LONG},
    {"binaries", "A program's binary loads and runs.", binaries, 0},
    {"buffer-transfers", "Writes, copies and mappings move exactly the bytes asked for.", buffer_transfers, 0},
    {"failed-event-callback", "A failed event's callback gets a negative status.", failed_event_callback,
     NEEDS_VERSION_1_1},
    {0},
};
