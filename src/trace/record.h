/* The recording's format. Integers have the machine's byte order.
 *
 * A file header is followed by chunks. Each chunk belongs to one process, and holds that process's records in the order
 * in which they were written. A record is a header, 64-bit words, then texts that each end in NUL. Readers skip record
 * types, words and texts that they do not know, so those can be added without a new version. */
#ifndef CLARION_TRACE_RECORD_H
#define CLARION_TRACE_RECORD_H

#include "abi/observer.h"

#include <stdint.h>

#define RECORDING_VARIABLE "CLARION_RECORDING"
#define COUNTING_VARIABLE "CLARION_COUNTING_MILLISECONDS"
#define RECORDING_MAGIC "CLARTRC\n"
#define CHUNK_MAGIC "CLARCHK\n"

enum {
    RECORDING_VERSION = 1,
    MAGIC_SIZE = 8,
    CHUNK_ALIGNMENT = 65536, /* The largest page size, since chunks are mapped. */
    RECORD_ALIGNMENT = 8,
    LONGEST_RECORDED_VALUE = 256,
};

struct recording_header {
    char magic[MAGIC_SIZE];
    uint32_t version;
    uint32_t lost;  /* The errno that stopped some process from recording, or 0. */
    uint64_t limit; /* The size past which the file does not grow. */
};

struct chunk_header {
    char magic[MAGIC_SIZE];
    uint64_t size;
    uint64_t stream; /* The offset of the process's first chunk. Unlike a process id, it is never used twice. */
};

struct record_header {
    uint32_t size;     /* Stored last, so a record is whole or absent. 0 ends the chunk. */
    uint32_t checksum; /* The low half of XXH3-64 over the rest of the record. */
    uint16_t type;
    uint16_t words;
    uint32_t thread;
};

enum record_type {
    RECORD_RUN = 1,
    RECORD_EXIT,
    RECORD_REFERENCE,
    RECORD_PROCESS,
    RECORD_DEVICE,
    RECORD_OBJECT,
    RECORD_RELEASE,
    RECORD_CALL,
    RECORD_BUILD,
    RECORD_LINK,
    RECORD_LIMITS,
    RECORD_COMMAND,
    RECORD_TIMING,
    RECORD_COMPILE,
    RECORD_SAMPLES,
    RECORD_COUNTS,
    RECORD_PEAKS,
    RECORD_ARGUMENTS,
    RECORD_TYPES
};

enum object_kind {
    OBJECT_DEVICE,
    OBJECT_CONTEXT,
    OBJECT_QUEUE,
    OBJECT_MEMORY,
    OBJECT_SVM,
    OBJECT_SAMPLER,
    OBJECT_PROGRAM,
    OBJECT_KERNEL,
    OBJECT_EVENT,
    OBJECT_KINDS
};

enum activity { ACTIVITY_OTHER, ACTIVITY_CREATE, ACTIVITY_BUILD, ACTIVITY_ENQUEUE, ACTIVITY_WAIT, ACTIVITIES };

enum command_kind {
    COMMAND_OTHER,
    COMMAND_KERNEL,
    COMMAND_WRITE,
    COMMAND_READ,
    COMMAND_COPY,
    COMMAND_FILL,
    COMMAND_MAP,
    COMMAND_UNMAP,
    COMMAND_KINDS
};

/* Below, an id names a device, object or command within one stream, and 0 stands for none or unknown. Times are
 * nanoseconds of CLOCK_MONOTONIC, but for a timing's, which are the device's. */

/* Text: the command line. */
struct run_record {
    uint64_t time;
};

struct exit_record {
    uint64_t time;
    uint64_t code, signal;
};

/* How long a plain copy that reads and writes `bytes` in all took. Texts: the device's name, the platform's. */
struct reference_record {
    uint64_t bytes, nanoseconds;
};

/* Text: the program's name. */
struct process_record {
    uint64_t pid;
};

/* Texts: the device's name, the platform's, the driver's version. */
struct device_record {
    uint64_t id;
    uint64_t type, compute_units, shares_host_memory;
};

/* Texts: the function that made it; a kernel's name or a program's source. */
struct object_record {
    uint64_t id, kind;
    uint64_t parent; /* A kernel's program, an event's queue, or else the context. */
    uint64_t device;
    uint64_t bytes, flags;
};

/* The program gave up its last reference. */
struct release_record {
    uint64_t id;
};

/* Texts: the function; for a query or an argument that was refused, its number in decimal. */
struct call_record {
    uint64_t start, end;
    int64_t status;
    uint64_t activity;
    uint64_t subject; /* The command enqueued, the queue waited for, or the object made or built. */
};

/* Texts: the function, the options, the working directory, and the log of a build that failed. */
struct build_record {
    uint64_t start, end;
    int64_t status;
    uint64_t program, device;
    uint64_t content; /* A hash of the source, IL or binary, or 0 for a link. */
};

struct link_record {
    uint64_t program, input;
};

/* What the driver says of a kernel's work-groups, on the device of the launches that follow. */
struct limits_record {
    uint64_t kernel;
    uint64_t largest_group, preferred_multiple;
};

/* Written before the driver sees the command, so that a kernel that crashes its process is on record.
 * Text: the function. */
struct command_record {
    uint64_t id, kind, queue;
    uint64_t object; /* The kernel, or the memory object. */
    uint64_t bytes;  /* For a kernel, the size of all the buffers and images among its arguments. */
    uint64_t largest_argument;
    uint64_t dimensions, global[3], local[3]; /* local is 0 when left to the driver. */
};

struct timing_record {
    uint64_t command;
    int64_t status;
    uint64_t queued, start, end; /* All 0 when the driver would not say. */
};

/* Part of a launch's call went on compiling its kernel. */
struct compile_record {
    uint64_t command, start, end;
};

/* Samples of a launch that fell on one line, which is 0 for code that has none. Texts: the file, the line's text. */
struct samples_record {
    uint64_t command, line;
    uint64_t weight; /* in proportion to the time */
};

struct counts_record {
    uint64_t command;
    uint64_t stream; /* the command's, if that is not this record's */
    struct launch_counts counts;
};

/* Of the kernel's launches that follow. Text: a word for each argument, with spaces between them. That is mID:BYTES for
 * a buffer or an allocation, nBYTES for a null pointer to a value of that size, v and the value's bytes in hexadecimal,
 * or ? for anything else. */
struct arguments_record {
    uint64_t kernel;
    uint64_t offset[3];
};

/* The most operations that a device does in a second, or 0. Texts: its name, the platform's. */
struct peaks_record {
    uint64_t single_operations, double_operations;
};

#endif
