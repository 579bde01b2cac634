/* The buffer that a launch's printf calls fill and the driver formats afterwards. It holds no address, so it can be
 * copied from any device. Both C and OpenCL C include this header. */
#ifndef CLARION_ABI_PRINTF_H
#define CLARION_ABI_PRINTF_H

#include "abi/words.h"

/* In bytes, without the header. A GPU's has this size, and the CPU's at least this. */
#define PRINTF_BUFFER_SIZE ((uint64_t)4 << 20)

/* Everything is counted in 64-bit words. A call adds its size to `requested`. If it fits, it adds the same to `written`
 * and fills its part; so the calls that fit are the first `written` words after this header. */
struct printf_buffer {
    uint64_t capacity, requested, written;
};

/* A call is a field for its format, then one for each argument. A field is a head word and its contents. */
enum printf_field_kind {
    PRINTF_FORMAT,  /* up to `count` characters and a NUL, padded to whole words */
    PRINTF_STRING,  /* likewise */
    PRINTF_INTEGER, /* `count` words, each an element of `element_bytes`, extended with zeros */
    PRINTF_FLOAT,   /* `count` doubles */
};

#define PRINTF_HEAD(kind, element_bytes, count)                                                                        \
    ((uint64_t)(kind) | (uint64_t)(element_bytes) << 8 | (uint64_t)(count) << 16)
#define PRINTF_HEAD_KIND(head) ((head) & 0xff)
#define PRINTF_HEAD_ELEMENT_BYTES(head) ((head) >> 8 & 0xff)
#define PRINTF_HEAD_COUNT(head) ((head) >> 16)
#define PRINTF_TEXT_WORDS(count) ((count) / 8 + 1)

/* What may stand between a % and its conversion character. */
#define PRINTF_MODIFIERS "-+ #0123456789.vhlzt"

#endif
