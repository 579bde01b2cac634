/* clarion-guard PROGRAM ARGUMENT... ["" PROGRAM ARGUMENT...]...
 *
 * Runs the programs as a pipeline, within limits of time and memory, and explains any unusual end on standard error.
 * Its verdict goes to a descriptor, because a host that ignores SIGCHLD or reaps children loses exit statuses. */
#ifndef CLARION_TOOLCHAIN_GUARD_PROTOCOL_H
#define CLARION_TOOLCHAIN_GUARD_PROTOCOL_H

#define GUARD_VERDICT_DESCRIPTOR 3
#define GUARD_SUCCEEDED 'S'
#define GUARD_FAILED 'F'

#endif
