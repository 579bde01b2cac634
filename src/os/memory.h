/* Whole pages, and aligned blocks. A failure gives null or false, with errno set. */
#ifndef CLARION_OS_MEMORY_H
#define CLARION_OS_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    OS_PAGES_HUGE = 1,   /* where the system has such pages */
    OS_PAGES_SMALL = 2,  /* even where it prefers huge ones */
    OS_PAGES_SPARSE = 4, /* Few will be touched, so they need not all fit in memory. */
};

/* Writable zeros. The alignment is a power of two. */
void *os_pages_allocate(size_t size, size_t alignment, unsigned wishes);
/* Takes a whole allocation. */
void os_pages_free(void *start, size_t size);

/* Makes the first pages executable and read-only. Profilers are told that they come from the start of the file, unless
 * its path is null; they never depend on that file. After a failure the pages can only be freed. */
bool os_pages_make_code(char *start, size_t size, const char *path);

/* Returns its lowest address. Below that, any access is a fault. */
char *os_stack_allocate(size_t size);
void os_stack_free(char *limit, size_t size);

/* The most bytes of addresses that the process may take. */
size_t os_address_limit(void);

/* From the heap. The size is a multiple of the alignment. The second takes null too. */
void *os_aligned_allocate(size_t alignment, size_t size);
void os_aligned_free(void *block);

struct os_mapping {
    uint64_t start, size;
    bool is_writable;
};

/* Pages round an address that are all alike; empty if it cannot be read. If the system does not tell, they are all. */
struct os_mapping os_mapping_at(uint64_t address);

bool os_copy_if_readable(void *to, uintptr_t from, size_t size);

#endif
