#include "compiler/library/format.h"
#include "compiler/pack/pack.h"
#include "compiler/support/fail.h"
#include "compiler/support/map.h"

#include <stdlib.h>
#include <string.h>

void read_pack(const char *path, packed_module_list *modules)
{
    const struct pack *pack = (const struct pack *)read_file(path).data;
    struct map by_bitcode = {0};
    ARRAY(struct packed_module *) found = {0};
    for (const struct pack_symbol *symbol = pack->symbols; symbol < pack->symbols + pack->symbol_count; symbol++) {
        const char *bitcode = pack_at(pack, symbol->module);
        struct packed_module *module = map_get(&by_bitcode, bitcode);
        if (!module) {
            module = NEW(struct packed_module, 1);
            *module = (struct packed_module){.bitcode = bitcode, .size = symbol->module_size};
            map_put(&by_bitcode, bitcode, module);
            PUSH(found, module);
        }
        PUSH(module->names, pack_at(pack, symbol->name));
    }
    FOR_EACH (module, found)
        PUSH(*modules, **module);
}

/* Returns the offset of the copy. Bitcode is read in aligned words. */
static uint32_t append(struct pack *pack, const char *bytes, size_t size)
{
    uint32_t offset = pack->size;
    memcpy((char *)pack + offset, bytes, size);
    pack->size += (uint32_t)align_up(size, sizeof(uint32_t));
    return offset;
}

static int compare_symbols(const void *left, const void *right, void *pack)
{
    return strcmp(pack_at(pack, ((const struct pack_symbol *)left)->name),
                  pack_at(pack, ((const struct pack_symbol *)right)->name));
}

static struct pack *allocate_pack(packed_module_list *modules)
{
    size_t index_size = sizeof(struct pack), contents_size = 0;
    FOR_EACH (module, *modules) {
        index_size += module->names.count * sizeof(struct pack_symbol);
        contents_size += module->size + sizeof(uint32_t);
        FOR_EACH (name, module->names)
            contents_size += strlen(*name) + sizeof(uint32_t);
    }
    struct pack *pack = arena_allocate(index_size + contents_size);
    pack->size = (uint32_t)index_size;
    return pack;
}

static struct pack *lay_out(packed_module_list *modules)
{
    struct pack *pack = allocate_pack(modules);
    FOR_EACH (module, *modules) {
        uint32_t bitcode = append(pack, module->bitcode, module->size);
        FOR_EACH (name, module->names)
            pack->symbols[pack->symbol_count++] =
                (struct pack_symbol){append(pack, *name, strlen(*name) + 1), bitcode, module->size};
    }
    qsort_r(pack->symbols, pack->symbol_count, sizeof *pack->symbols, compare_symbols, pack);
    for (uint32_t i = 1; i < pack->symbol_count; i++)
        if (!compare_symbols(&pack->symbols[i - 1], &pack->symbols[i], pack))
            fail("two files define the builtin %s", pack_at(pack, pack->symbols[i].name));
    return pack;
}

void write_pack(const char *path, packed_module_list *modules)
{
    const struct pack *pack = lay_out(modules);
    write_file(path, pack, pack->size);
}
