/* The compiler is a short-lived process, so an error simply ends it. Its standard error becomes the build log. */
#ifndef CLARION_COMPILER_FAIL_H
#define CLARION_COMPILER_FAIL_H

/* Prints "error: ..." and exits with status 1. */
_Noreturn void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
