/* Watching the compiler's processes, which are not the test's children. */
#ifndef CLARION_TESTS_COMPILER_H
#define CLARION_TESTS_COMPILER_H

#include "support/fixture.h"

#include <stdbool.h>
#include <sys/types.h>

/* Grows whenever this process starts the compiler or gives it a job. */
long compiler_activity(void);

/* The service has a supervisor for each job, and that has a worker. */
enum compiler_role { COMPILER_SERVICE, COMPILER_SUPERVISOR, COMPILER_WORKER, COMPILER_ROLE_COUNT };

/* The next four see the compilers of this process and its children. Call this first, before any use of OpenCL. */
void mark_own_compilers(void);
/* Gives one of them too, if there is any and `found` is not null. */
size_t count_compilers(enum compiler_role role, pid_t *found);
pid_t await_compiler(enum compiler_role role);
void await_no_compiler(void);

/* Reads the start of a file in /proc/PROCESS, and adds a NUL. Returns the length. */
size_t read_about_process(pid_t process, const char *name, char *text, size_t capacity);

/* A program that takes for ever to compile. */
const char *endless_source(struct fixture *cl);

#endif
