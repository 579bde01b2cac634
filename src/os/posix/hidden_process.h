#ifndef CLARION_OS_POSIX_HIDDEN_PROCESS_H
#define CLARION_OS_POSIX_HIDDEN_PROCESS_H

/* Starts a program that this process's `wait` never sees, and that sends it no SIGCHLD. The program has a session of
 * its own, and no descriptor but `stream`, which must be above 2, as its 0, 1 and 2. Returns an errno value. */
int start_hidden_process(char *const *arguments, char *const *environment, int stream);

#endif
