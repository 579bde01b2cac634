#include "cli/verify/probe.h"

#include "cli/verify/reproducer.h"

#include <stdlib.h>
#include <string.h>

/* The state of the running probe. A process runs one at a time. */
static struct running {
    const char *source;
    cl_kernel kernel;
    const char *obstacle;
    size_t checks_passed;
} running;

void wrong_result(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *reason = string_format_list(format, arguments), *details = reason;
    va_end(arguments);
    strsep(&details, "\n");
    child_fail_with_details(reason, details ? details : "");
}

/* It goes ahead of the test, which may kill this process. */
static void send_reproducer(char *body)
{
    child_send(json_pack("{s:o}", "reproducer", json_take_text(body)));
}

static void release_kernel(void)
{
    if (running.kernel)
        CHECKED(ReleaseKernel, running.kernel);
}

void run_trial(struct session *session, const struct trial *trial)
{
    send_reproducer(reproduce_trial(trial));
    if (trial->source != running.source) {
        release_kernel();
        running.source = trial->source;
        running.kernel = trial_build(session, trial);
    }
    const char *obstacle = trial_run(session, trial, running.kernel);
    if (obstacle)
        running.obstacle = obstacle;
    else
        running.checks_passed++;
}

void run_check(struct session *session, const char *name, void (*check)(struct session *session))
{
    send_reproducer(reproduce_check(name));
    check(session);
    running.checks_passed++;
}

const char *label(struct session *session, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = string_format_list(format, arguments);
    va_end(arguments);
    size_t size = strlen(text) + 1;
    const char *kept = memcpy(session_allocate(session, size, 1), text, size);
    free(text);
    return kept;
}

cl_uint test_word(size_t index)
{
    cl_uint word = ((cl_uint)index + 1) * 2654435761U;
    word = (word ^ word >> 15) * 2246822519U;
    return word ^ word >> 13;
}

static const char *unmet_need(const struct session *session, unsigned needs)
{
    if (!device_number(session->device, CL_DEVICE_COMPILER_AVAILABLE))
        return NO_COMPILER;
    if (needs & (NEEDS_VERSION_1_1 | NEEDS_ATOMICS) && session->language_version < 110)
        return "it needs OpenCL 1.1";
    if (needs & NEEDS_VERSION_1_2 && session->language_version < 120)
        return "it needs OpenCL 1.2";
    if (needs & NEEDS_IMAGES && !device_number(session->device, CL_DEVICE_IMAGE_SUPPORT))
        return "the device has no images";
    if (needs & NEEDS_LONG && session->embedded && !string_has_word(session->extensions, "cles_khr_int64"))
        return "the device has no 64-bit integers";
    if (needs & NEEDS_ATOMICS && session->embedded &&
        !(string_has_word(session->extensions, "cl_khr_global_int32_extended_atomics") &&
          string_has_word(session->extensions, "cl_khr_local_int32_extended_atomics")))
        return "the device has no atomics";
    if (needs & NEEDS_DOUBLE && !string_has_word(session->extensions, "cl_khr_fp64"))
        return "the device has no doubles";
    return NULL;
}

json_t *probe_run(struct session *session, const struct probe *probe)
{
    running = (struct running){.obstacle = unmet_need(session, probe->needs)};
    if (!running.obstacle)
        probe->run(session);
    release_kernel();
    if (running.checks_passed)
        return json_pack("{s:s}", "status", "passed");
    return json_pack("{s:s, s:s}", "status", "skipped", "reason",
                     running.obstacle ? running.obstacle : "the device has nothing that it tests");
}
