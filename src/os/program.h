/* Running a user's program, found on the PATH, from a program of our own. */
#ifndef CLARION_OS_PROGRAM_H
#define CLARION_OS_PROGRAM_H

#include <stdbool.h>

/* One of the two is 0. */
struct os_ending {
    int status, signal;
};

struct os_program {
    char **arguments;    /* ends with null */
    char **variables;    /* NAME=VALUE for the program alone; null, or ends with null */
    bool diverts_output; /* to standard error */
};

/* Waits for its end, and outlives the signals that end it. Returns an errno value if it cannot start. */
int os_program_run(const struct os_program *program, struct os_ending *ending);

/* Puts the program in this one's place. Returns only an errno value. */
int os_program_become(char **arguments);

/* Such as "Segmentation fault". */
const char *os_signal_meaning(int signal);
/* Whether it came from outside, as when the system is short of memory. */
bool os_signal_is_kill(int signal);

#endif
