/* Sections of one name are put end to end, the tables of symbols and names among them. */
#include "compiler/cpu/merge.h"

#include "compiler/support/ir.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>

/* Where an input's section went. */
struct placement {
    unsigned section;
    uint64_t offset;
};

struct input {
    const char *bytes;
    const Elf64_Ehdr *header;
    const Elf64_Shdr *sections;
    struct placement *placements;
};

struct merger {
    Elf64_Shdr *sections; /* These two have room for all the inputs' sections. */
    const char **names;
    unsigned count;
    char *bytes;
};

static unsigned find_section(const struct merger *merger, const char *name)
{
    unsigned index = 0;
    while (index < merger->count && strcmp(merger->names[index], name) != 0)
        index++;
    return index;
}

static void place_sections(struct merger *merger, struct input *input)
{
    unsigned first_new = merger->count, name_table = input->header->e_shstrndx;
    for (unsigned i = 0; i < input->header->e_shnum; i++) {
        const Elf64_Shdr *section = &input->sections[i];
        const char *name = input->bytes + input->sections[name_table].sh_offset + section->sh_name;
        unsigned index = find_section(merger, name);
        if (index == merger->count) {
            merger->names[merger->count++] = name;
            merger->sections[index] = *section;
            merger->sections[index].sh_size = 0;
        }
        Elf64_Shdr *merged = &merger->sections[index];
        if (section->sh_addralign > merged->sh_addralign)
            merged->sh_addralign = section->sh_addralign;
        uint64_t offset = align_up(merged->sh_size, section->sh_addralign ? section->sh_addralign : 1);
        input->placements[i] = (struct placement){index, offset};
        merged->sh_size = offset + section->sh_size;
    }
    for (unsigned index = first_new; index < merger->count; index++) {
        Elf64_Shdr *merged = &merger->sections[index];
        merged->sh_name += (uint32_t)input->placements[name_table].offset;
        merged->sh_link = input->placements[merged->sh_link].section;
        if (merged->sh_type == SHT_RELA)
            merged->sh_info = input->placements[merged->sh_info].section;
    }
}

/* A debugger wants local symbols first, so all are. */
static void move_symbol(const struct input *input, Elf64_Sym *symbol)
{
    symbol->st_name += (uint32_t)input->placements[input->header->e_shstrndx].offset;
    symbol->st_info = ELF64_ST_INFO(STB_LOCAL, ELF64_ST_TYPE(symbol->st_info));
    if (symbol->st_shndx == SHN_UNDEF || symbol->st_shndx >= SHN_LORESERVE)
        return;
    symbol->st_value += input->placements[symbol->st_shndx].offset;
    symbol->st_shndx = (Elf64_Section)input->placements[symbol->st_shndx].section;
}

static void move_relocation(const struct input *input, const Elf64_Shdr *section, Elf64_Rela *entry)
{
    entry->r_offset += input->placements[section->sh_info].offset;
    entry->r_info += ELF64_R_INFO(input->placements[section->sh_link].offset / sizeof(Elf64_Sym), 0);
}

static void copy_sections(const struct merger *merger, const struct input *input)
{
    for (unsigned i = 1; i < input->header->e_shnum; i++) {
        const Elf64_Shdr *section = &input->sections[i];
        char *copy =
            merger->bytes + merger->sections[input->placements[i].section].sh_offset + input->placements[i].offset;
        if (section->sh_type != SHT_NOBITS)
            memcpy(copy, input->bytes + section->sh_offset, section->sh_size);
        for (size_t k = 0; section->sh_type == SHT_SYMTAB && k < section->sh_size / sizeof(Elf64_Sym); k++)
            move_symbol(input, (Elf64_Sym *)copy + k);
        for (size_t k = 0; section->sh_type == SHT_RELA && k < section->sh_size / sizeof(Elf64_Rela); k++)
            move_relocation(input, section, (Elf64_Rela *)copy + k);
    }
}

struct definition {
    const char *name;
    const Elf64_Sym *symbol;
};

static int compare_names(const void *left, const void *right)
{
    return strcmp(((const struct definition *)left)->name, ((const struct definition *)right)->name);
}

/* What the objects share is hidden. A reference stays without a type, so that tools list each symbol once. */
static void resolve_references(const struct merger *merger, const char *names)
{
    const Elf64_Shdr *table = &merger->sections[find_section(merger, ".symtab")];
    Elf64_Sym *symbols = (Elf64_Sym *)(merger->bytes + table->sh_offset);
    size_t count = table->sh_size / sizeof *symbols, shared_count = 0;
    struct definition *shared = NEW(struct definition, count);
    for (size_t i = 0; i < count; i++)
        if (symbols[i].st_shndx != SHN_UNDEF && ELF64_ST_VISIBILITY(symbols[i].st_other) == STV_HIDDEN)
            shared[shared_count++] = (struct definition){names + symbols[i].st_name, &symbols[i]};
    qsort(shared, shared_count, sizeof *shared, compare_names);
    for (size_t i = 0; i < count; i++) {
        struct definition wanted = {names + symbols[i].st_name, NULL};
        const struct definition *found = bsearch(&wanted, shared, shared_count, sizeof *shared, compare_names);
        if (found && symbols[i].st_shndx == SHN_UNDEF) {
            symbols[i].st_shndx = found->symbol->st_shndx;
            symbols[i].st_value = found->symbol->st_value;
        }
    }
}

const char *merge_objects(const char *const *objects, unsigned count)
{
    size_t room = 0;
    for (unsigned i = 0; i < count; i++)
        room += ((const Elf64_Ehdr *)objects[i])->e_shnum;
    struct merger merger = {.sections = NEW(Elf64_Shdr, room), .names = NEW(const char *, room)};
    struct input *inputs = NEW(struct input, count);
    for (unsigned i = 0; i < count; i++) {
        const Elf64_Ehdr *header = (const Elf64_Ehdr *)objects[i];
        inputs[i] = (struct input){objects[i], header, (const Elf64_Shdr *)(objects[i] + header->e_shoff),
                                   NEW(struct placement, header->e_shnum)};
        place_sections(&merger, &inputs[i]);
    }
    Elf64_Ehdr header = *inputs[0].header; /* The first input's sections keep their indices. */
    header.e_shoff = sizeof header;
    header.e_shnum = (Elf64_Half)merger.count;
    uint64_t size = sizeof header + merger.count * sizeof(Elf64_Shdr);
    for (unsigned i = 1; i < merger.count; i++) {
        merger.sections[i].sh_offset = size;
        size += align_up(merger.sections[i].sh_size, sizeof(uint64_t));
    }
    merger.bytes = arena_allocate(size);
    memcpy(merger.bytes, &header, sizeof header);
    memcpy(merger.bytes + header.e_shoff, merger.sections, merger.count * sizeof(Elf64_Shdr));
    for (unsigned i = 0; i < count; i++)
        copy_sections(&merger, &inputs[i]);
    resolve_references(&merger, merger.bytes + merger.sections[header.e_shstrndx].sh_offset);
    return merger.bytes;
}
