#include "compiler/cpu/image.h"

#include "compiler/cpu/layout.h"
#include "compiler/support/fail.h"
#include "compiler/support/ir.h"

#include <string.h>

/* ARM code finds an address as a page of this size and an offset in it. */
enum { LEAST_ALIGNMENT = 4096 };

enum part { PART_NONE, PART_INSTRUCTIONS, PART_CONSTANTS, PART_DEBUG_INFORMATION, PART_DATA };

uint64_t reserve(struct layout *layout, uint64_t size, uint64_t alignment)
{
    uint64_t address = align_up(layout->size, alignment ? alignment : 1);
    layout->size = address + size;
    if (layout->size > INT32_MAX)
        fail("the kernel's code and constants take more than 2 GB");
    if (alignment > layout->header.alignment)
        layout->header.alignment = (uint32_t)alignment;
    return address;
}

uint64_t symbol_address(const struct layout *layout, const Elf64_Sym *symbol)
{
    if (symbol->st_shndx >= layout->section_count || !layout->section_addresses[symbol->st_shndx])
        fail("the kernel refers to '%s', which has no place in its image", layout->names + symbol->st_name);
    return layout->section_addresses[symbol->st_shndx] + symbol->st_value;
}

/* The file leaves out the gap between the code and the data. */
static uint64_t data_gap(const struct layout *layout)
{
    return layout->header.data_start - layout->header.code_size;
}

void *bytes_at(const struct layout *layout, uint64_t address)
{
    return layout->bytes + (address < layout->header.data_start ? address : address - data_gap(layout));
}

void add_pointer(struct layout *layout, const void *word)
{
    uint64_t offset = (uint64_t)((const char *)word - layout->bytes);
    PUSH(layout->fixups,
         {(uint32_t)(offset < layout->header.code_size ? offset : offset + data_gap(layout)), FIXUP_IMAGE_START});
}

static struct layout read_object(const char *object)
{
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)object;
    struct layout layout = {.object = object,
                            .is_arm = header->e_machine == EM_AARCH64,
                            .sections = (const Elf64_Shdr *)(object + header->e_shoff),
                            .section_count = header->e_shnum,
                            .header = {CPU_IMAGE_MAGIC, .alignment = LEAST_ALIGNMENT},
                            .size = HEADERS_BYTES};
    /* LLVM keeps the names of sections and of symbols in one table. */
    layout.names = object + layout.sections[header->e_shstrndx].sh_offset;
    for (unsigned i = 0; i < layout.section_count; i++) {
        if (layout.sections[i].sh_type == SHT_SYMTAB) {
            layout.symbols = (const Elf64_Sym *)(object + layout.sections[i].sh_offset);
            layout.symbol_count = (unsigned)(layout.sections[i].sh_size / sizeof(Elf64_Sym));
        }
    }
    layout.section_addresses = NEW(uint64_t, layout.section_count);
    layout.links = NEW(struct link, layout.symbol_count);
    return layout;
}

static enum part part_of(const struct layout *layout, const Elf64_Shdr *section)
{
    const char *name = layout->names + section->sh_name;
    if (!(section->sh_flags & SHF_ALLOC))
        return starts_with(name, ".debug_") ? PART_DEBUG_INFORMATION : PART_NONE;
    if (section->sh_flags & SHF_EXECINSTR)
        return PART_INSTRUCTIONS;
    /* Constants with pointers are marked as writable only for the sake of their fix-ups. */
    return section->sh_flags & SHF_WRITE && !starts_with(name, ".data.rel.ro") ? PART_DATA : PART_CONSTANTS;
}

static void place_sections(struct layout *layout, enum part part)
{
    for (unsigned i = 0; i < layout->section_count; i++)
        if (part_of(layout, &layout->sections[i]) == part)
            layout->section_addresses[i] =
                reserve(layout, layout->sections[i].sh_size, layout->sections[i].sh_addralign);
}

static void place_data(struct layout *layout)
{
    layout->header.code_size = (uint32_t)layout->size;
    layout->size = align_up(layout->size, LARGEST_PAGE_BYTES);
    layout->header.data_start = (uint32_t)layout->size;
    place_sections(layout, PART_DATA);
    layout->header.data_size = (uint32_t)layout->size - layout->header.data_start;
}

static void copy_sections(const struct layout *layout)
{
    for (unsigned i = 0; i < layout->section_count; i++) {
        const Elf64_Shdr *section = &layout->sections[i];
        if (layout->section_addresses[i] && section->sh_type != SHT_NOBITS)
            memcpy(bytes_at(layout, layout->section_addresses[i]), layout->object + section->sh_offset,
                   section->sh_size);
    }
}

const Elf64_Sym *find_variable(const struct layout *layout, const char *name)
{
    for (unsigned i = 0; i < layout->symbol_count; i++)
        if (ELF64_ST_TYPE(layout->symbols[i].st_info) == STT_OBJECT &&
            !strcmp(layout->names + layout->symbols[i].st_name, name))
            return &layout->symbols[i];
    return NULL;
}

static struct image_file join_parts(struct layout *layout)
{
    const Elf64_Sym *kernel = find_variable(layout, CPU_KERNEL_SYMBOL);
    if (!kernel)
        fail("the kernel's object file lacks " CPU_KERNEL_SYMBOL);
    layout->header.kernel = (uint32_t)symbol_address(layout, kernel);
    layout->header.fixup_count = layout->fixups.count;
    memcpy(layout->bytes + CPU_IMAGE_HEADER, &layout->header, sizeof layout->header);
    size_t loaded = layout->size - data_gap(layout), fixups = layout->fixups.count * sizeof(struct cpu_fixup);
    char *file = arena_allocate(loaded + fixups);
    memcpy(file, layout->bytes, loaded);
    memcpy(file + loaded, layout->fixups.items, fixups);
    return (struct image_file){file, loaded + fixups};
}

struct image_file make_image(const void *object)
{
    struct layout layout = read_object(object);
    place_sections(&layout, PART_INSTRUCTIONS);
    reserve_links(&layout);
    place_sections(&layout, PART_CONSTANTS);
    place_sections(&layout, PART_DEBUG_INFORMATION);
    reserve_lines(&layout);
    const struct description *description = reserve_description(&layout);
    place_data(&layout);

    layout.bytes = arena_allocate(layout.size - data_gap(&layout));
    copy_sections(&layout);
    relocate(&layout);
    write_lines(&layout);
    describe(&layout, description);
    return join_parts(&layout);
}
