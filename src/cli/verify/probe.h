/* A probe tests one thing that the OpenCL specification requires, against values computed on the host. Its kernels
 * are OpenCL C 1.1, unless it needs more. */
#ifndef CLARION_CLI_VERIFY_PROBE_H
#define CLARION_CLI_VERIFY_PROBE_H

#include "cli/support/embedded.h"
#include "cli/verify/standalone/trial.h"

enum { PROBE_SECONDS = 20 };

enum need {
    NEEDS_VERSION_1_1 = 1 << 0,
    NEEDS_VERSION_1_2 = 1 << 1,
    NEEDS_IMAGES = 1 << 2,
    NEEDS_LONG = 1 << 3,
    NEEDS_DOUBLE = 1 << 4,
    NEEDS_ATOMICS = 1 << 5,
};

struct probe {
    const char *name;
    const char *requirement; /* what must hold, as a sentence */
    /* Returns if the driver is right. Each runs in a session's step. */
    void (*run)(struct session *session);
    unsigned needs;
};

/* Each ends with {0}. */
extern const struct probe memory_probes[], group_probes[], arithmetic_probes[], image_probes[], runtime_probes[];

/* Runs the probe and returns its result: {"status": "passed"} or {"status": "skipped", "reason"}. A failure ends the
 * step, whose result then has "reproducer": the body of one (reproducer.h). */
json_t *probe_run(struct session *session, const struct probe *probe);

/* A step that builds and runs one trivial kernel, with a result as probe_run gives it. */
json_t *run_simplest_kernel(struct session *session, size_t step, void *context);

/* For probes. A series of trials of one kernel builds it once. */
void run_trial(struct session *session, const struct trial *trial);
void run_check(struct session *session, const char *name, void (*check)(struct session *session));
/* Lasts until the step ends. */
const char *label(struct session *session, const char *format, ...) PRINTF_LIKE(2);
/* Well mixed, and the same on every run. */
cl_uint test_word(size_t index);

#define KERNEL(name) .source = embedded_text("verify/kernels/" #name ".cl"), .kernel = #name
#define EXPECT(array) .expected = (array), .count = ARRAY_LENGTH(array)
#define VALUE(variable) {INPUT_VALUE, &(variable), sizeof(variable)}
#define BUFFER(array) {INPUT_BUFFER, (array), sizeof(array)}

#endif
