/* Appends records to a recording that other processes append to as well. Records go straight into a shared mapping of
 * the file, so writing one takes no system call, and the kernel keeps it however the process ends. */
#ifndef CLARION_TRACE_WRITER_H
#define CLARION_TRACE_WRITER_H

#include "trace/record.h"

#include <stdbool.h>
#include <stddef.h>

enum { MAX_RECORD_TEXTS = 4 };

struct record {
    enum record_type type;
    const void *words;
    size_t size;
    const char *texts[MAX_RECORD_TEXTS]; /* The first NULL ends them. */
};

/* A record of `type` with the words in the structure `fields`, and any texts. */
#define RECORD(type, fields, ...) (&(struct record){type, &(fields), sizeof(fields), {__VA_ARGS__}})

/* Start with only `path` set. Not thread-safe. */
struct writer {
    const char *path;
    char *chunk;
    size_t used, size;
    uint64_t stream;
    bool stopped;
};

/* When the file cannot grow, notes why in its header, and drops this record and all later ones. */
void writer_append(struct writer *writer, uint32_t thread, const struct record *record);

/* Ends the stream. A later record starts another. */
void writer_close(struct writer *writer);

uint32_t record_checksum(const void *record, size_t size);
uint64_t content_hash(const void *bytes, size_t size, uint64_t seed);

#endif
