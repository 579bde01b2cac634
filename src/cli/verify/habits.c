#include "cli/verify/habits.h"

#include "cli/verify/probe.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SIGNAL(name) {name, #name}
static const struct {
    int number;
    const char *name;
} signals[] = {SIGNAL(SIGSEGV), SIGNAL(SIGBUS), SIGNAL(SIGFPE),  SIGNAL(SIGILL),  SIGNAL(SIGABRT), SIGNAL(SIGINT),
               SIGNAL(SIGTERM), SIGNAL(SIGHUP), SIGNAL(SIGQUIT), SIGNAL(SIGUSR1), SIGNAL(SIGUSR2), SIGNAL(SIGPIPE)};

static void own_handler(int number)
{
    _exit(128 + number);
}

static void install_handlers(void)
{
    for (size_t i = 0; i < ARRAY_LENGTH(signals); i++)
        signal(signals[i].number, own_handler);
}

static json_t *find_replaced_handlers(struct session *session, size_t step, void *context)
{
    json_t *result = run_simplest_kernel(session, step, context);
    char *replaced = NULL;
    for (size_t i = 0; i < ARRAY_LENGTH(signals); i++) {
        struct sigaction action;
        if (sigaction(signals[i].number, NULL, &action) == 0 && action.sa_handler != own_handler)
            string_append(&replaced, " %s", signals[i].name);
    }
    if (replaced)
        json_object_update_new(result, json_pack("{s:s, s:s, s:s}", "status", "warning", "reason",
                                                 "the driver replaces the program's signal handlers", "details",
                                                 string_trim(replaced)));
    free(replaced);
    return result;
}

static json_t *signal_handlers(const struct device *device)
{
    json_t *result = session_run_one(
        device, (struct steps){.run = find_replaced_handlers, .prepare = install_handlers, .seconds = PROBE_SECONDS});
    if (has_status(result, "passed skipped warning"))
        return result;
    json_decref(result);
    return json_pack("{s:s, s:s}", "status", "skipped", "reason", "the device cannot run a simple kernel");
}

static void lose_home(void)
{
    /* Not even root can make a folder in a device file. */
    setenv("HOME", "/dev/null", 1);
    unsetenv("XDG_CACHE_HOME");
    unsetenv("POCL_CACHE_DIR");
    unsetenv("CLARION_CACHE_DIR");
}

static json_t *unwritable_home(const struct device *device)
{
    struct steps steps = {.run = run_simplest_kernel, .prepare = lose_home, .seconds = PROBE_SECONDS};
    json_t *homeless = session_run_one(device, steps);
    if (has_status(homeless, "passed skipped"))
        return homeless;
    steps.prepare = NULL;
    json_t *usual = session_run_one(device, steps);
    json_t *result = has_status(usual, "passed") ? json_pack("{s:s, s:s, s:s}", "status", "warning", "reason",
                                                             "the driver fails when the home folder cannot be written",
                                                             "details", member_text(homeless, "reason"))
                                                 : json_pack("{s:s, s:s}", "status", "skipped", "reason",
                                                             "the device cannot run a simple kernel");
    json_decref(usual);
    json_decref(homeless);
    return result;
}

const struct habit habits[] = {
    {"signal-handlers", "Language runtimes and crash reporters need their signal handlers left in place.",
     signal_handlers},
    {"unwritable-home", "Services and containers often have no home folder.", unwritable_home},
    {0},
};
