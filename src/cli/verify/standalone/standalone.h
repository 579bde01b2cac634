/* The code in this folder is both compiled into the command and copied into reproducers, so a reproducer does exactly
 * what the probe did. It may use only the C library, the members context, device and queue of a session, and the
 * names below, which prelude.c.in defines again for a program that links libOpenCL. */
#ifndef CLARION_CLI_VERIFY_STANDALONE_H
#define CLARION_CLI_VERIFY_STANDALONE_H

#include "cli/opencl/session.h"
#include "os/isolation.h"

#define CL(function) cl.function

/* The second gives what was printed between them. */
#define begin_capture() os_isolated_forget_output()
#define end_capture(text, capacity, expected) os_isolated_recall_output(text, capacity)

/* From child.h: CHECKED, child_check and child_fail_with_details. */

/* The driver gave a wrong result. */
_Noreturn void wrong_result(const char *format, ...) PRINTF_LIKE(1);

void check_failed_event_callback(struct session *session);
void check_buffer_transfers(struct session *session);

#endif
