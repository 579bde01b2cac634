/* Tells debuggers and profilers about kernels, of which the system's loader knows nothing. */
#ifndef CLARION_DEVICE_CPU_OBSERVERS_H
#define CLARION_DEVICE_CPU_OBSERVERS_H

#include <stdint.h>

/* An image's code, and the list of them, newest first, in the form that gdb's interface for JIT compilers sets. */
struct shown_code {
    struct shown_code *next, *previous;
    const char *start;
    uint64_t size;
};

struct code_list {
    uint32_t version, action;
    struct shown_code *changed, *first;
};

/* The structure must stay where it is in between. */
void show_to_debugger(struct shown_code *code);
void hide_from_debugger(struct shown_code *code);

/* Lists the code in /tmp/perf-PID.map, if CLARION_PERF_MAP asks for that. */
void show_to_profiler(const struct shown_code *code, const char *kernel_name);

#endif
