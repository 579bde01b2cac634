#include "results.h"

#include <err.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "generator/text.h"

#define GUARD_BYTES (1 << 16)

void *map_shared(size_t size)
{
    char *start = mmap(NULL, size + 2 * GUARD_BYTES, PROT_NONE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED || mprotect(start + GUARD_BYTES, size, PROT_READ | PROT_WRITE) != 0)
        err(EXIT_FAILURE, "cannot map memory");
    return start + GUARD_BYTES;
}

void unmap_shared(void *memory, size_t size)
{
    munmap((char *)memory - GUARD_BYTES, size + 2 * GUARD_BYTES);
}

struct results map_results(const struct kernel *kernel)
{
    struct results results = {0};
    for (unsigned i = 0; i < kernel->parameter_count; i++) {
        const struct parameter *parameter = &kernel->parameters[i];
        results.memory[i] = map_shared(parameter->size);
        if (parameter->contents)
            memcpy(results.memory[i], parameter->contents, parameter->size);
    }
    return results;
}

void unmap_results(const struct kernel *kernel, struct results *results)
{
    for (unsigned i = 0; i < kernel->parameter_count; i++)
        unmap_shared(results->memory[i], kernel->parameters[i].size);
}

/* All NaNs count as one. */
static uint64_t bits_at(const void *values, enum scalar scalar, size_t index)
{
    if ((scalar == FLOAT && isnan(((const float *)values)[index])) ||
        (scalar == DOUBLE && isnan(((const double *)values)[index])))
        return UINT64_MAX;
    uint64_t bits = 0;
    memcpy(&bits, (const char *)values + index * scalar_size(scalar), scalar_size(scalar));
    return bits;
}

static const char *compare_buffers(const struct parameter *buffer, const void *actual, const void *expected)
{
    enum scalar scalar = buffer->type.scalar;
    size_t lanes_with_padding = type_size(buffer->type) / scalar_size(scalar);
    const char *first = NULL;
    size_t differences = 0;
    for (size_t i = 0; i < buffer->size / scalar_size(scalar); i++) {
        size_t lane = i % lanes_with_padding;
        uint64_t actual_bits = bits_at(actual, scalar, i), expected_bits = bits_at(expected, scalar, i);
        if (lane < buffer->type.lanes && actual_bits != expected_bits && differences++ == 0)
            first = text("%s[%zu]%s is %#lx, not %#lx", buffer->name, i / lanes_with_padding,
                         buffer->type.lanes > 1 ? text(".s%zx", lane) : "", actual_bits, expected_bits);
    }
    return first ? text("%s (%zu differ)", first, differences) : NULL;
}

const char *compare_results(const struct kernel *kernel, const struct results *actual, const struct results *expected)
{
    const char *difference = NULL;
    for (unsigned i = 0; i < kernel->parameter_count && !difference; i++)
        if (kernel->parameters[i].kind == PARAMETER_BUFFER)
            difference = compare_buffers(&kernel->parameters[i], actual->memory[i], expected->memory[i]);
    return difference;
}
