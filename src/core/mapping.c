#include "core/mapping.h"

#include "core/process.h"

#include <stdlib.h>

#define FIRST_SLOT_BITS 2
#define GOLDEN_RATIO_MULTIPLIER 0x9e3779b97f4a7c15

struct written_area {
    struct written_area *next;
    struct area area;
};

/* All of an object's mappings that start at one address. A free slot is zeros. */
struct mapped_pointer {
    const void *pointer;
    size_t reader_count;
    struct written_area *writers; /* the latest first */
};

/* A hash table, at most three quarters full. An entry lies in the first free slot from its home on. */
struct mappings {
    size_t pointer_count;
    unsigned slot_bits;
    struct mapped_pointer slots[];
};

static size_t slot_count(const struct mappings *table)
{
    return table ? (size_t)1 << table->slot_bits : 0;
}

static size_t next_slot(const struct mappings *table, size_t slot)
{
    return (slot + 1) & (slot_count(table) - 1);
}

/* The pointer's entry, or else the free slot where that belongs. */
static struct mapped_pointer *find_slot(struct mappings *table, const void *pointer)
{
    uint64_t hash = (uintptr_t)pointer * GOLDEN_RATIO_MULTIPLIER;
    size_t slot = (hash ^ hash >> 32) * GOLDEN_RATIO_MULTIPLIER >> (64 - table->slot_bits);
    while (table->slots[slot].pointer && table->slots[slot].pointer != pointer)
        slot = next_slot(table, slot);
    return &table->slots[slot];
}

static bool make_room(cl_mem memory)
{
    struct mappings *old = memory->mappings;
    if (old && old->pointer_count < slot_count(old) / 4 * 3)
        return true;
    unsigned bits = old ? old->slot_bits + 1 : FIRST_SLOT_BITS;
    struct mappings *table = calloc(1, sizeof *table + (sizeof(struct mapped_pointer) << bits));
    if (!table)
        return false;
    table->pointer_count = old ? old->pointer_count : 0;
    table->slot_bits = bits;
    for (size_t slot = 0; slot < slot_count(old); slot++)
        if (old->slots[slot].pointer)
            *find_slot(table, old->slots[slot].pointer) = old->slots[slot];
    free(old);
    memory->mappings = table;
    return true;
}

static struct mapped_pointer *find_or_add(cl_mem memory, const void *pointer)
{
    if (!make_room(memory))
        return NULL;
    struct mapped_pointer *entry = find_slot(memory->mappings, pointer);
    memory->mappings->pointer_count += !entry->pointer;
    entry->pointer = pointer;
    return entry;
}

/* The entries after it may lie beyond their homes because of it, so they are placed anew. */
static void free_slot(struct mappings *table, size_t slot)
{
    table->slots[slot] = (struct mapped_pointer){0};
    table->pointer_count--;
    for (slot = next_slot(table, slot); table->slots[slot].pointer; slot = next_slot(table, slot)) {
        struct mapped_pointer entry = table->slots[slot];
        table->slots[slot] = (struct mapped_pointer){0};
        *find_slot(table, entry.pointer) = entry;
    }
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
    struct mapped_pointer *entry = find_slot(memory->mappings, pointer);
    if (writes ? !entry->writers : !entry->reader_count)
        return false;
    if (writes)
        ended->area = take_writer(entry);
    else
        entry->reader_count--;
    memory->map_count--;
    ended->has_twin = entry->writers || entry->reader_count;
    if (!ended->has_twin)
        free_slot(memory->mappings, (size_t)(entry - memory->mappings->slots));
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
    for (size_t slot = 0; slot < slot_count(table); slot++)
        while (table->slots[slot].writers)
            take_writer(&table->slots[slot]);
    free(table);
}
