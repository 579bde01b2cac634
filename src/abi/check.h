/* What a checked kernel and the CPU device tell each other. See docs/users/debugging.md. */
#ifndef CLARION_ABI_CHECK_H
#define CLARION_ABI_CHECK_H

#include "os/machine_code.h"

#include <stdint.h>

/* An origin is the object that a pointer was derived from: its index among a site's names, and these bits. The
 * kernel's arguments have the first indices. */
enum origin_bits {
    ORIGIN_INDEX = 0xffffff,
    ORIGIN_READ_ONLY = 1 << 24,
    ORIGIN_LOCAL = 1 << 25,
    ORIGIN_NULL = 1 << 26,
    ORIGIN_UNKNOWN = 1 << 27, /* the size is 0 and the offset is the address */
    ORIGIN_SHARED = 1 << 28,  /* an allocation of shared virtual memory */
    ORIGIN_WATCHED = 1 << 29, /* a buffer in which groups might race */
    ORIGIN_MARKED = 1 << 30,  /* a private variable whose marks follow it, at the distance of its size */
    ORIGIN_NAMELESS = ORIGIN_INDEX,
};

/* These go with each pointer. An offset before the object's start wraps round. */
struct bounds {
    uint64_t offset, size;
    uint32_t origin;
};

struct check_site {
    const char *position; /* indented lines of text, or "" if the program has no line table */
    const char *const *names;
};

enum access_bits {
    ACCESS_WRITES = 1 << 0,
    ACCESS_ATOMIC = 1 << 1,
    ACCESS_VOLATILE = 1 << 2,
    ACCESS_MAY_BE_STALE = 1 << 3, /* a read that an atomic exchange, minimum or maximum may go on to correct */
};

/* Each byte of local and private memory has a mark, and so has each element of a value. It is 0 if that has been
 * written. Otherwise it tells which object it was never written in. */
enum { MARK_OF_UNNAMED = 255 };

static inline uint8_t mark_of_origin(uint32_t origin)
{
    return (origin & ORIGIN_INDEX) + 1 < MARK_OF_UNNAMED ? (uint8_t)((origin & ORIGIN_INDEX) + 1) : MARK_OF_UNNAMED;
}

/* Copying such a value is harmless, and so is computing with it, until the result is used in one of these ways. */
enum use { USE_IN_CONDITION, USE_AS_INDEX, USE_AS_RESULT };

/* Any other verdict allows the access too, and is the address of its marks. */
enum { VERDICT_REFUSED, VERDICT_ALLOWED };

enum synchronisation {
    SYNC_BARRIER,
    SYNC_SUB_GROUP_BARRIER,
    SYNC_ATOMIC, /* one that may order other accesses */
    SYNC_RETURN, /* only in a kernel with barriers */
};

/* The device runs one group at a time on each thread, so `item` is a local linear id. */
struct checker {
    /* Called for an access that is not plainly allowed, and for each one to local or watched memory. Returns a verdict.
     * `value` is what will be written, or null; the hook may write it too. */
    SYSTEM_V uint64_t (*examine)(const struct check_site *site, uint32_t item, uint32_t access, const void *value,
                                 uint64_t bytes, uint64_t offset, uint64_t size, uint32_t origin);
    /* Returns whether the work-item may go on. */
    SYSTEM_V uint32_t (*use_unwritten)(const struct check_site *site, uint32_t item, uint32_t use, uint32_t mark);
    /* Each barrier has a site of its own. */
    SYSTEM_V void (*synchronise)(const struct check_site *site, uint32_t item, uint32_t synchronisation);
    SYSTEM_V void (*declare_local)(uint64_t address, uint64_t size, uint32_t origin);

    /* These carry bounds through memory. The slot is where the pointer is kept, or 0. */
    SYSTEM_V void (*remember)(uint64_t slot, uint64_t pointer, uint64_t offset, uint64_t size, uint32_t origin);
    SYSTEM_V void (*recall)(uint64_t slot, uint64_t pointer, struct bounds *bounds);

    /* Set at the launch's first fault. A work-item looks here wherever it might wait for another, and returns. */
    _Atomic uint32_t has_stopped;
};

/* This follows the argument block, at the next multiple of MAX_TYPE_ALIGNMENT. */
struct check_block {
    struct checker *checker;
    struct bounds arguments[]; /* of the buffers and the local arguments */
};

#endif
