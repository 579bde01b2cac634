#include "cli/verify/standalone/standalone.h"

#include <stdatomic.h>
#include <unistd.h>

enum { NOT_CALLED = 1000, LONGEST_WAIT_MILLISECONDS = 5000 };

static void CL_CALLBACK note_status(cl_event event, cl_int status, void *noted)
{
    (void)event;
    atomic_store((atomic_int *)noted, status);
}

/* clSetEventCallback: when a command ends abnormally, its callbacks get an error code in place of CL_COMPLETE. */
void check_failed_event_callback(struct session *session)
{
    static atomic_int noted = NOT_CALLED;
    cl_int error;
    cl_event event = CL(CreateUserEvent)(session->context, &error);
    child_check(error, "clCreateUserEvent");
    CHECKED(SetEventCallback, event, CL_COMPLETE, note_status, &noted);
    CHECKED(SetUserEventStatus, event, CL_OUT_OF_RESOURCES);
    for (int waited = 0; noted == NOT_CALLED && waited < LONGEST_WAIT_MILLISECONDS; waited++)
        usleep(1000);
    if (noted == NOT_CALLED)
        wrong_result("the callback of a failed user event is never called");
    if (noted >= 0)
        wrong_result("the callback of a failed user event is told that it succeeded\n"
                     "status: expected a negative one, actual %d",
                     (int)noted);
    CHECKED(ReleaseEvent, event);
}
