#include "core/mapping.h"

#include "core/process.h"

#include <stdlib.h>

#define GROWTH 4

struct written_area {
    struct written_area *next;
    struct area area;
};

/* All of an object's mappings that start at one address. */
struct mapped_pointer {
    struct mapped_pointer *next; /* in its bucket */
    const void *pointer;
    size_t reader_count;
    struct written_area *writers; /* the latest first */
};

/* A hash table by the pointer's remainder, of a prime. Programs map at even steps, and those then neither collide nor
 * jump about in the table, which would cost more as it outgrew each cache. */
struct mappings {
    size_t pointer_count, bucket_count;
    struct mapped_pointer *buckets[];
};

/* The link to the pointer's entry, or else the null one where that belongs. */
static struct mapped_pointer **find_link(struct mappings *table, const void *pointer)
{
    struct mapped_pointer **link = &table->buckets[(uintptr_t)pointer % table->bucket_count];
    while (*link && (*link)->pointer != pointer)
        link = &(*link)->next;
    return link;
}

static size_t prime_above(size_t number)
{
    for (size_t candidate = number + 1;; candidate++) {
        size_t divisor = 2;
        while (divisor * divisor <= candidate && candidate % divisor)
            divisor++;
        if (candidate > 1 && divisor * divisor > candidate)
            return candidate;
    }
}

static bool make_room(cl_mem memory)
{
    struct mappings *old = memory->mappings;
    if (old && old->pointer_count < old->bucket_count)
        return true;
    size_t count = prime_above(GROWTH * (old ? old->bucket_count : 1));
    struct mappings *table = calloc(1, sizeof *table + count * sizeof(struct mapped_pointer *));
    if (!table)
        return false;
    table->pointer_count = old ? old->pointer_count : 0;
    table->bucket_count = count;
    for (size_t bucket = 0; old && bucket < old->bucket_count; bucket++) {
        for (struct mapped_pointer *entry = old->buckets[bucket], *next; entry; entry = next) {
            struct mapped_pointer **first = &table->buckets[(uintptr_t)entry->pointer % count];
            next = entry->next;
            entry->next = *first;
            *first = entry;
        }
    }
    free(old);
    memory->mappings = table;
    return true;
}

static struct mapped_pointer *find_or_add(cl_mem memory, const void *pointer)
{
    if (!make_room(memory))
        return NULL;
    struct mapped_pointer **link = find_link(memory->mappings, pointer);
    if (!*link && (*link = malloc(sizeof **link))) {
        **link = (struct mapped_pointer){.pointer = pointer};
        memory->mappings->pointer_count++;
    }
    return *link;
}

bool mapping_add(cl_mem memory, struct area area, bool writes)
{
    struct written_area *writer = writes ? malloc(sizeof *writer) : NULL;
    if (writes && !writer)
        return false;
    process_lock();
    struct mapped_pointer *entry = find_or_add(memory, area.placement.start);
    if (!entry) {
        free(writer);
    } else if (writer) {
        *writer = (struct written_area){entry->writers, area};
        entry->writers = writer;
    } else {
        entry->reader_count++;
    }
    memory->map_count += entry != NULL;
    process_unlock();
    return entry != NULL;
}

static struct area take_writer(struct mapped_pointer *entry)
{
    struct written_area writer = *entry->writers;
    free(entry->writers);
    entry->writers = writer.next;
    return writer.area;
}

static bool remove_locked(cl_mem memory, const void *pointer, bool writes, struct ended_mapping *ended)
{
    struct mapped_pointer **link = find_link(memory->mappings, pointer), *entry = *link;
    if (!entry || (writes ? !entry->writers : !entry->reader_count))
        return false;
    if (writes)
        ended->area = take_writer(entry);
    else
        entry->reader_count--;
    memory->map_count--;
    ended->has_twin = entry->writers || entry->reader_count;
    if (!ended->has_twin) {
        *link = entry->next;
        free(entry);
        memory->mappings->pointer_count--;
    }
    return true;
}

bool mapping_remove(cl_mem memory, const void *pointer, bool writes, struct ended_mapping *ended)
{
    process_lock();
    bool found = memory->mappings && remove_locked(memory, pointer, writes, ended);
    process_unlock();
    return found;
}

void mapping_remove_all(cl_mem memory)
{
    struct mappings *table = memory->mappings;
    for (size_t bucket = 0; table && bucket < table->bucket_count; bucket++) {
        for (struct mapped_pointer *entry = table->buckets[bucket], *next; entry; entry = next) {
            next = entry->next;
            while (entry->writers)
                take_writer(entry);
            free(entry);
        }
    }
    free(table);
}
