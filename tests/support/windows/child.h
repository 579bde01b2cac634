#ifndef CLARION_TESTS_WINDOWS_CHILD_H
#define CLARION_TESTS_WINDOWS_CHILD_H

#include <stdbool.h>

struct child_result {
    unsigned long code;
    const char *errors;
};

/* As in_new_process, but the body may end in any way. */
struct child_result run_new_process(const char *variable, const char *value, bool (*body)(void));

#endif
