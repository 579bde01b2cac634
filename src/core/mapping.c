#include "core/mapping.h"

#include "core/process.h"

#include <stdlib.h>

#define FIRST_BUCKET_BITS 2
#define GOLDEN_RATIO_MULTIPLIER 0x9e3779b97f4a7c15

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

/* A hash table. */
struct mappings {
    size_t pointer_count;
    unsigned bucket_bits;
    struct mapped_pointer *buckets[];
};

static size_t bucket_count(const struct mappings *table)
{
    return table ? (size_t)1 << table->bucket_bits : 0;
}

/* The link is to NULL if the pointer is not mapped. */
static struct mapped_pointer **find_link(struct mappings *table, const void *pointer)
{
    uint64_t hash = (uintptr_t)pointer * GOLDEN_RATIO_MULTIPLIER;
    hash = (hash ^ hash >> 32) * GOLDEN_RATIO_MULTIPLIER;
    struct mapped_pointer **link = &table->buckets[hash >> (64 - table->bucket_bits)];
    while (*link && (*link)->pointer != pointer)
        link = &(*link)->next;
    return link;
}

static bool make_room(cl_mem memory)
{
    struct mappings *old = memory->mappings;
    if (old && old->pointer_count < bucket_count(old))
        return true;
    unsigned bits = old ? old->bucket_bits + 1 : FIRST_BUCKET_BITS;
    struct mappings *table = calloc(1, sizeof *table + (sizeof(struct mapped_pointer *) << bits));
    if (!table)
        return false;
    table->pointer_count = bucket_count(old);
    table->bucket_bits = bits;
    for (size_t bucket = 0; bucket < bucket_count(old); bucket++) {
        for (struct mapped_pointer *entry; (entry = old->buckets[bucket]);) {
            old->buckets[bucket] = entry->next;
            entry->next = NULL;
            *find_link(table, entry->pointer) = entry;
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
        memory->mappings->pointer_count--;
        free(entry);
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
    for (size_t bucket = 0; bucket < bucket_count(table); bucket++) {
        for (struct mapped_pointer *entry; (entry = table->buckets[bucket]);) {
            table->buckets[bucket] = entry->next;
            while (entry->writers)
                take_writer(entry);
            free(entry);
        }
    }
    free(table);
}
