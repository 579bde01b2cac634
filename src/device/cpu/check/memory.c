/* Judges accesses, and finds the bounds of pointers that the compiler could not follow. */
#include "device/cpu/check/state.h"

#include "os/memory.h"

/* No process has memory below this address. */
#define NULL_PAGE_BYTES 4096

static bool holds(struct span span, uint64_t address)
{
    return address - span.start < span.size;
}

struct bounds bounds_in_span(struct span span, uint64_t address)
{
    if (address < NULL_PAGE_BYTES)
        return (struct bounds){address, 0, ORIGIN_NULL | ORIGIN_NAMELESS};
    if (!span.size)
        return (struct bounds){address, 0, ORIGIN_UNKNOWN | ORIGIN_NAMELESS};
    return (struct bounds){address - span.start, span.size, span.origin};
}

static struct span span_of(struct memory_range range, uint32_t origin)
{
    return (struct span){(uintptr_t)range.start, range.size, origin | (range.is_read_only ? ORIGIN_READ_ONLY : 0)};
}

struct span shared_span_at(const struct checked_launch *checked, uint64_t address)
{
    return span_of(work_shared_memory(checked->work, (const void *)(uintptr_t)address),
                   ORIGIN_SHARED | ORIGIN_NAMELESS);
}

/* Empty if no object holds the address, or if arguments overlap there and disagree. */
static struct span object_at(struct checked_thread *thread, uint64_t address)
{
    const struct checked_launch *checked = thread->checked;
    for (uint32_t index = 0; index < thread->local_count; index++)
        if (holds(thread->locals[index].span, address))
            return thread->locals[index].span;
    struct span found = holds(checked->variables, address) ? checked->variables : (struct span){0};
    for (uint32_t index = 0; index < checked->metadata->argument_count; index++) {
        struct span span = span_of(checked->launch.argument_memory[index],
                                   index | (checked->argument_bounds[index].origin & ORIGIN_WATCHED));
        if (!holds(span, address))
            continue;
        if (found.size &&
            (found.start != span.start || found.size != span.size || (found.origin ^ span.origin) & ORIGIN_READ_ONLY))
            return (struct span){0};
        found = span;
    }
    if (found.size)
        return found;
    if (!holds(thread->last_shared, address))
        thread->last_shared = shared_span_at(checked, address);
    return thread->last_shared;
}

static struct remembered_pointer *place_for(struct checked_thread *thread, uint64_t slot, uint64_t pointer)
{
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    return &thread->pointers[((slot ? slot : pointer) * golden_ratio >> 32) % REMEMBERED_POINTERS];
}

void remember_pointer(struct checked_thread *thread, struct remembered_pointer pointer)
{
    *place_for(thread, pointer.slot, pointer.pointer) = pointer;
}

struct bounds recall_pointer(struct checked_thread *thread, uint64_t slot, uint64_t pointer)
{
    const struct remembered_pointer *known = place_for(thread, slot, pointer);
    if ((slot || pointer) && known->slot == slot && known->pointer == pointer)
        return known->bounds;
    struct span span = object_at(thread, pointer);
    /* Where two objects meet, it may just as well be the end of the first. */
    bool is_ambiguous = pointer == span.start && object_at(thread, pointer - 1).size;
    return bounds_in_span(is_ambiguous ? (struct span){0} : span, pointer);
}

static struct span find_mapping(uint64_t address)
{
    struct os_mapping mapping = os_mapping_at(address);
    return (struct span){mapping.start, mapping.size, mapping.is_writable ? 0 : ORIGIN_READ_ONLY};
}

static bool host_allows(struct checked_thread *thread, uint64_t address, bool writes)
{
    struct span mapping = {0};
    for (size_t index = 0; index < REMEMBERED_MAPPINGS && !mapping.size; index++)
        if (holds(thread->mappings[index], address))
            mapping = thread->mappings[index];
    if (!mapping.size)
        mapping = thread->mappings[thread->mapping_count++ % REMEMBERED_MAPPINGS] = find_mapping(address);
    return mapping.size && !(writes && mapping.origin & ORIGIN_READ_ONLY);
}

uint64_t examine_access(struct checked_thread *thread, struct access *access)
{
    struct bounds *bounds = &access->bounds;
    bool writes = access->bits & ACCESS_WRITES;
    if (bounds->origin & ORIGIN_UNKNOWN) {
        uint64_t address = bounds->offset;
        *bounds = bounds_in_span(object_at(thread, address), address);
        /* Kernels may use any memory of the host. */
        if (bounds->origin & ORIGIN_UNKNOWN && host_allows(thread, address, writes) &&
            host_allows(thread, address + access->bytes - 1, writes))
            return VERDICT_ALLOWED;
    }
    if (access->bytes > bounds->size || bounds->offset > bounds->size - access->bytes ||
        (writes && bounds->origin & ORIGIN_READ_ONLY)) {
        report_access(thread, access);
        return VERDICT_REFUSED;
    }
    if (bounds->origin & ORIGIN_LOCAL)
        return is_free_of_races(thread, access)
                   ? (uintptr_t)(thread->locals[bounds->origin & ORIGIN_INDEX].marks + bounds->offset)
                   : VERDICT_REFUSED;
    return !(bounds->origin & ORIGIN_WATCHED) || is_free_of_global_races(thread, access) ? VERDICT_ALLOWED
                                                                                         : VERDICT_REFUSED;
}
