/* Work done in a child process, so that a driver that crashes or hangs harms nothing else. */
#ifndef CLARION_CLI_OPENCL_CHILD_H
#define CLARION_CLI_OPENCL_CHILD_H

#include "cli/opencl/api.h"
#include "cli/opencl/parcel.h"
#include "cli/support/report.h"

struct child {
    /* Runs in the child, on a copy of the context. What it prints is kept from the user. */
    void (*work)(void *context);
    /* Runs in the parent for each record as it arrives, on the context itself. Optional. */
    void (*receive)(json_t *record, void *context);
    struct cargo context;
    /* How long the child may go without sending a record, unless --timeout says otherwise. */
    double seconds;
};

/* Returns {"records": [what the child sent, even if it then died], "output": what it printed}, and unless it finished,
 * "failure": {"status": "error" | "crashed" | "hung", "reason": one line, "details": optional lines}. */
json_t *child_run(const struct child *request);

/* The rest is for the child. */

/* Takes the record's reference. */
void child_send(json_t *record);
/* A failure with no details of its own gets what was printed since the last call of this. */
void child_forget_output(void);
/* End the child with the status "error". */
_Noreturn void child_fail(const char *format, ...) PRINTF_LIKE(1);
_Noreturn void child_fail_with_details(const char *reason, const char *details);
/* Fails, naming the call and the error, unless that is CL_SUCCESS. */
void child_check(cl_int error, const char *call);
/* CHECKED(Finish, queue) calls cl.Finish(queue), and fails the child if that does. */
#define CHECKED(function, ...) child_check(cl.function(__VA_ARGS__), "cl" #function)

#endif
