/* ELF's headers and tables, around an image's sections. perf reads them in the cache's file, where they describe a
 * shared object. gdb reads them in memory, where fix-ups have made their addresses absolute. */
#include "compiler/cpu/layout.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* These follow the object's sections, which keep their indices. */
enum added_section { ADDED_BUILD_ID, ADDED_FRAME_INDEX, ADDED_COUNT };
static const char added_names[] = ".note.gnu.build-id\0.eh_frame_hdr";

struct description {
    uint64_t build_id, frame_index, symbols, names, sections;
    unsigned frames; /* the section .eh_frame, or 0 */
    unsigned frame_count, name_section;
};

struct build_id {
    Elf64_Nhdr header;
    char owner[sizeof ELF_NOTE_GNU];
    XXH128_canonical_t hash;
};

/* The contents of .eh_frame_hdr. Its entries count from its own start. */
struct frame_index {
    uint8_t version, frames_encoding, count_encoding, entry_encoding;
    int32_t frames;
    uint32_t count;
    struct frame_entry {
        int32_t code, frame;
    } entries[];
};

enum { ENCODED_UNSIGNED_32 = 0x03, ENCODED_SIGNED_32 = 0x0b, FROM_ITSELF = 0x10, FROM_TABLE = 0x30 };

/* How each record of .eh_frame starts. */
struct frame_record {
    uint32_t length; /* of the rest */
    uint32_t parent; /* 0 if this describes no function, but is what several share */
    int32_t code;    /* counted from this field */
};

_Static_assert(sizeof(Elf64_Ehdr) <= CPU_IMAGE_HEADER && CPU_IMAGE_HEADER + sizeof(struct cpu_image) <= SEGMENTS_START,
               "the headers overlap");

/* Returns how many functions there are. The entries, which may be null, count from the section's start. */
static unsigned list_frames(const char *frames, uint64_t size, struct frame_entry *entries)
{
    unsigned count = 0;
    struct frame_record record;
    for (uint64_t at = 0; at + sizeof record <= size; at += sizeof record.length + record.length) {
        memcpy(&record, frames + at, sizeof record);
        if (record.parent && entries)
            entries[count] =
                (struct frame_entry){(int32_t)(at + offsetof(struct frame_record, code)) + record.code, (int32_t)at};
        count += record.parent != 0;
    }
    return count;
}

static uint64_t frame_index_size(const struct description *description)
{
    return sizeof(struct frame_index) + description->frame_count * sizeof(struct frame_entry);
}

static bool is_shown(const Elf64_Sym *symbol)
{
    unsigned type = ELF64_ST_TYPE(symbol->st_info);
    return (type == STT_FUNC || type == STT_OBJECT) && symbol->st_shndx != SHN_UNDEF;
}

struct description *reserve_description(struct layout *layout)
{
    struct description *d = NEW(struct description, 1);
    d->name_section = ((const Elf64_Ehdr *)layout->object)->e_shstrndx;
    for (unsigned i = 0; i < layout->section_count; i++)
        if (!strcmp(layout->names + layout->sections[i].sh_name, ".eh_frame"))
            d->frames = i;
    const Elf64_Shdr *frames = &layout->sections[d->frames];
    d->frame_count = list_frames(layout->object + frames->sh_offset, frames->sh_size, NULL);
    unsigned symbol_count = 1;
    for (unsigned i = 0; i < layout->symbol_count; i++)
        symbol_count += is_shown(&layout->symbols[i]);

    d->build_id = reserve(layout, sizeof(struct build_id), _Alignof(struct build_id));
    d->frame_index = reserve(layout, frame_index_size(d), _Alignof(struct frame_index));
    d->symbols = reserve(layout, symbol_count * sizeof(Elf64_Sym), _Alignof(Elf64_Sym));
    d->names = reserve(layout, layout->sections[d->name_section].sh_size + sizeof added_names, 1);
    d->sections = reserve(layout, (layout->section_count + ADDED_COUNT) * sizeof(Elf64_Shdr), _Alignof(Elf64_Shdr));
    return d;
}

/* The entries must be in the order of their code, as LLVM's records are. */
static void write_frame_index(const struct layout *layout, const struct description *d)
{
    struct frame_index *index = bytes_at(layout, d->frame_index);
    uint64_t frames = layout->section_addresses[d->frames];
    int32_t distance = (int32_t)frames - (int32_t)d->frame_index;
    *index = (struct frame_index){1,
                                  FROM_ITSELF | ENCODED_SIGNED_32,
                                  ENCODED_UNSIGNED_32,
                                  FROM_TABLE | ENCODED_SIGNED_32,
                                  distance - (int32_t)offsetof(struct frame_index, frames),
                                  d->frame_count};
    list_frames(bytes_at(layout, frames), layout->sections[d->frames].sh_size, index->entries);
    for (unsigned i = 0; i < d->frame_count; i++) {
        index->entries[i].code += distance;
        index->entries[i].frame += distance;
    }
}

static void write_symbols(struct layout *layout, const struct description *d, Elf64_Shdr *section)
{
    Elf64_Sym *symbols = bytes_at(layout, d->symbols);
    unsigned count = 1, local_count = 1;
    for (const Elf64_Sym *symbol = layout->symbols; symbol < layout->symbols + layout->symbol_count; symbol++) {
        if (!is_shown(symbol))
            continue;
        symbols[count] = *symbol;
        symbols[count].st_value = symbol_address(layout, symbol);
        add_pointer(layout, &symbols[count++].st_value);
        local_count += ELF64_ST_BIND(symbol->st_info) == STB_LOCAL;
    }
    section->sh_offset = d->symbols;
    section->sh_size = count * sizeof *symbols;
    section->sh_info = local_count;
}

static void write_names(const struct layout *layout, const struct description *d, Elf64_Shdr *section)
{
    memcpy(bytes_at(layout, d->names), layout->names, section->sh_size);
    memcpy(bytes_at(layout, d->names + section->sh_size), added_names, sizeof added_names);
    section->sh_offset = d->names;
    section->sh_size += sizeof added_names;
}

static void locate_section(struct layout *layout, Elf64_Shdr *section, uint64_t address)
{
    section->sh_offset = address;
    if (address >= layout->header.data_start) { /* gdb is shown the code alone as the file. */
        section->sh_type = SHT_NOBITS;
        section->sh_offset = layout->header.code_size;
    }
    if (section->sh_flags & SHF_ALLOC) {
        section->sh_addr = address;
        add_pointer(layout, &section->sh_addr);
    }
}

static void write_sections(struct layout *layout, const struct description *d)
{
    Elf64_Shdr *sections = bytes_at(layout, d->sections), *added = sections + layout->section_count;
    for (unsigned i = 0; i < layout->section_count; i++) {
        sections[i] = layout->sections[i];
        if (sections[i].sh_type == SHT_SYMTAB)
            write_symbols(layout, d, &sections[i]);
        else if (i == d->name_section)
            write_names(layout, d, &sections[i]);
        else if (layout->section_addresses[i])
            locate_section(layout, &sections[i], layout->section_addresses[i]);
        else
            sections[i] = (Elf64_Shdr){0};
    }
    Elf64_Word name = (Elf64_Word)layout->sections[d->name_section].sh_size;
    added[ADDED_BUILD_ID] = (Elf64_Shdr){name, SHT_NOTE, SHF_ALLOC, .sh_size = sizeof(struct build_id),
                                         .sh_addralign = _Alignof(struct build_id)};
    locate_section(layout, &added[ADDED_BUILD_ID], d->build_id);
    if (d->frames) {
        added[ADDED_FRAME_INDEX] =
            (Elf64_Shdr){name + (Elf64_Word)strlen(added_names) + 1, SHT_PROGBITS, SHF_ALLOC,
                         .sh_size = frame_index_size(d), .sh_addralign = _Alignof(struct frame_index)};
        locate_section(layout, &added[ADDED_FRAME_INDEX], d->frame_index);
    }
}

static Elf64_Phdr make_segment(Elf64_Word type, uint64_t address, uint64_t size)
{
    return (Elf64_Phdr){type, PF_R, address, address, address, size, size, sizeof(Elf64_Word)};
}

static void write_segments(struct layout *layout, const struct description *d)
{
    const struct cpu_image *image = &layout->header;
    Elf64_Phdr segments[SEGMENT_COUNT] = {
        {PT_LOAD, PF_R | PF_X, .p_filesz = image->code_size, .p_memsz = image->code_size, .p_align = image->alignment},
        {image->data_size ? PT_LOAD : PT_NULL, PF_R | PF_W, .p_vaddr = image->data_start, .p_paddr = image->data_start,
         .p_memsz = image->data_size, .p_align = image->alignment},
        make_segment(PT_NOTE, d->build_id, sizeof(struct build_id)),
        make_segment(d->frames ? PT_GNU_EH_FRAME : PT_NULL, d->frame_index, frame_index_size(d)),
    };
    Elf64_Phdr *written = memcpy(bytes_at(layout, SEGMENTS_START), segments, sizeof segments);
    for (unsigned i = 0; i < SEGMENT_COUNT; i++)
        add_pointer(layout, &written[i].p_vaddr);
}

static void write_header(const struct layout *layout, const struct description *d)
{
    Elf64_Ehdr *header = memcpy(layout->bytes, layout->object, sizeof *header);
    header->e_type = ET_DYN;
    header->e_phoff = SEGMENTS_START;
    header->e_phentsize = sizeof(Elf64_Phdr);
    header->e_phnum = SEGMENT_COUNT;
    header->e_shoff = d->sections;
    header->e_shnum = (Elf64_Half)(layout->section_count + ADDED_COUNT);
}

/* perf keeps its own copy of each file that has one, so a recording outlasts the cache. */
static void write_build_id(const struct layout *layout, const struct description *d)
{
    struct build_id id = {{sizeof id.owner, sizeof id.hash, NT_GNU_BUILD_ID}, .owner = ELF_NOTE_GNU};
    XXH128_canonicalFromHash(&id.hash, XXH3_128bits(layout->bytes, layout->header.code_size));
    memcpy(bytes_at(layout, d->build_id), &id, sizeof id);
}

void describe(struct layout *layout, const struct description *description)
{
    write_frame_index(layout, description);
    write_sections(layout, description);
    write_segments(layout, description);
    write_header(layout, description);
    write_build_id(layout, description);
}
