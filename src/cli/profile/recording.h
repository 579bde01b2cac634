/* A recording (trace/record.h), read and checked, with its ids turned into pointers. A pointer is NULL for what was not
 * recorded. Texts are never NULL, but may hold any bytes. */
#ifndef CLARION_CLI_PROFILE_RECORDING_H
#define CLARION_CLI_PROFILE_RECORDING_H

#include "cli/profile/list.h"
#include "trace/record.h"

#include <stdbool.h>
#include <stddef.h>

struct traced_process {
    uint64_t stream, pid;
    const char *name;
    size_t number;
    struct list rehearsals; /* Each is a struct launch_counts, and ends before the next starts. */
};

/* Begins each structure below. */
struct origin {
    const struct traced_process *process;
    uint32_t thread;
    enum record_type type;
    uint64_t id;
};

struct traced_device {
    struct origin origin;
    const struct device_record *record;
    const char *name, *platform, *driver_version;
};

struct traced_object {
    struct origin origin;
    const struct object_record *record;
    const char *function;
    const char *text; /* A kernel's name or a program's source. */
    struct traced_object *parent;
    const struct traced_device *device;
    size_t number; /* Its place in the list. */
    bool released;
    const struct limits_record *limits;       /* Kernels: the latest. */
    const struct traced_arguments *arguments; /* Likewise. */
    const struct traced_object *first_kernel; /* Programs. */
    const struct traced_build *build;         /* Programs: the latest that succeeded. */
    struct list inputs;                       /* Linked programs. */
};

struct traced_build {
    struct origin origin;
    const struct build_record *record;
    const char *function, *options, *directory, *log;
    const struct traced_object *program;
    const struct traced_device *device;
};

struct traced_call {
    struct origin origin;
    const struct call_record *record;
    const char *function;
    const char *refused; /* See struct call_record. */
    const struct traced_command *command;
    const struct traced_object *queue;
};

struct traced_command {
    struct origin origin;
    const struct command_record *record;
    const char *function;
    const struct traced_object *queue, *object;
    const struct traced_device *device;
    const struct traced_build *build;   /* Of a kernel's program. */
    const struct limits_record *limits; /* Of a kernel. */
    const struct traced_call *call;
    const struct timing_record *timing;
    const struct compile_record *compile;
    const struct launch_counts *counts;
    const struct traced_arguments *arguments;
    const struct traced_samples *samples;
};

struct traced_samples {
    const struct traced_samples *next; /* of the same launch */
    const struct samples_record *record;
    const char *file, *code;
};

struct traced_arguments {
    const struct arguments_record *record;
    const char *text;
};

struct traced_peaks {
    struct peaks_record record;
    const char *device, *platform;
};

struct traced_reference {
    struct reference_record record;
    const char *device, *platform;
};

struct recording {
    char *bytes;
    const char *command_line;
    uint64_t start, end;
    const struct exit_record *exit;
    int lost;       /* See struct recording_header. */
    bool cut_short; /* The file ends inside a chunk. */
    struct list processes, devices, objects, builds, calls, commands, samples, references, peaks, arguments;
    void *by_id;
};

/* Fills a recording that has only its bytes. Returns NULL, or a message for the caller to free. */
char *recording_parse(struct recording *recording, size_t size, const char *path);
/* Exits if the file cannot be read, is no recording, or is damaged. */
struct recording recording_read(const char *path);
void recording_free(struct recording *recording);

/* Whether the driver took the command, or the process ended while it was being asked to. */
bool command_was_accepted(const struct traced_command *command);
bool command_was_timed(const struct traced_command *command);
/* On the device; 0 if it was not timed. */
uint64_t command_duration(const struct traced_command *command);
/* The kernel's name, or else the function's. */
const char *command_name(const struct traced_command *command);
const char *device_name(const struct traced_device *device);
/* Without any compiling, or waiting for a rehearsal. */
uint64_t call_duration(const struct traced_call *call);
/* How much of that time the process spent on rehearsals. */
uint64_t counting_between(const struct traced_process *process, uint64_t start, uint64_t end);
/* What a launch's call spent on compiling its kernel. */
uint64_t compile_duration(const struct traced_command *command);
/* Whether any process made an OpenCL call. */
bool recording_has_calls(const struct recording *recording);
/* By thread, and then by time. The caller frees the list's array. */
struct list calls_by_thread(const struct recording *recording);
/* Orders by process, and then by thread. */
int order_by_thread(const struct origin *a, const struct origin *b);

#endif
