#include "cli/verify/habits.h"

#include "cli/verify/probe.h"
#include "os/command.h"
#include "os/shell.h"

#include <stdlib.h>
#include <string.h>

static void add_name(const char *name, void *names)
{
    string_append((char **)names, " %s", name);
}

static json_t *find_replaced_handlers(struct session *session, size_t step, void *context)
{
    json_t *result = run_simplest_kernel(session, step, context);
    char *replaced = NULL;
    os_list_lost_signals(add_name, (void *)&replaced);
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
        device, (struct steps){.run = find_replaced_handlers, .prepare = os_catch_signals, .seconds = PROBE_SECONDS});
    if (has_status(result, "passed skipped warning"))
        return result;
    json_decref(result);
    return json_pack("{s:s, s:s}", "status", "skipped", "reason", "the device cannot run a simple kernel");
}

static void lose_home(void)
{
    /* Not even root can make a folder in a device file. */
    os_set_variable("HOME", os_null_device);
    os_set_variable("LOCALAPPDATA", os_null_device);
    os_set_variable("XDG_CACHE_HOME", NULL);
    os_set_variable("POCL_CACHE_DIR", NULL);
    os_set_variable("CLARION_CACHE_DIR", NULL);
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
