/* Resolves an object's references: those within the image at once, and the rest as fix-ups. */
#include "abi/cpu_imports.h"
#include "compiler/cpu/layout.h"
#include "compiler/support/fail.h"

#include <string.h>

/* What a relocation refers to. */
enum target {
    TO_SYMBOL,
    TO_CODE, /* the symbol, or an import's stub */
    TO_SLOT,
};

/* How it is measured. */
enum measure {
    AS_POINTER,
    AS_DEBUG_OFFSET, /* within a section of debug information */
    AS_DISTANCE,
    AS_PAGE_DISTANCE,
    AS_PAGE_OFFSET,
};

/* The value, less `shift` low bits that must be zeros, goes into `width` bits from bit `start`. */
struct form {
    unsigned type;
    enum target target;
    enum measure measure;
    unsigned width, start, shift;
};

/* ARM's adr and adrp keep their two lowest bits apart from the others. */
enum { ADR_WIDTH = 21, ADR_LOW_WIDTH = 2, ADR_LOW_START = 29, ARM_PAGE_BITS = 12 };

static const struct form x86_forms[] = {
    {R_X86_64_64, TO_SYMBOL, AS_POINTER, 64, 0, 0},       {R_X86_64_32, TO_SYMBOL, AS_DEBUG_OFFSET, 32, 0, 0},
    {R_X86_64_PC64, TO_SYMBOL, AS_DISTANCE, 64, 0, 0},    {R_X86_64_PC32, TO_SYMBOL, AS_DISTANCE, 32, 0, 0},
    {R_X86_64_PLT32, TO_CODE, AS_DISTANCE, 32, 0, 0},     {R_X86_64_GOTPCREL, TO_SLOT, AS_DISTANCE, 32, 0, 0},
    {R_X86_64_GOTPCRELX, TO_SLOT, AS_DISTANCE, 32, 0, 0}, {R_X86_64_REX_GOTPCRELX, TO_SLOT, AS_DISTANCE, 32, 0, 0},
};

static const struct form arm_forms[] = {
    {R_AARCH64_ABS64, TO_SYMBOL, AS_POINTER, 64, 0, 0},
    {R_AARCH64_ABS32, TO_SYMBOL, AS_DEBUG_OFFSET, 32, 0, 0},
    {R_AARCH64_PREL64, TO_SYMBOL, AS_DISTANCE, 64, 0, 0},
    {R_AARCH64_PREL32, TO_SYMBOL, AS_DISTANCE, 32, 0, 0},
    {R_AARCH64_CALL26, TO_CODE, AS_DISTANCE, 26, 0, 2},
    {R_AARCH64_JUMP26, TO_CODE, AS_DISTANCE, 26, 0, 2},
    {R_AARCH64_CONDBR19, TO_CODE, AS_DISTANCE, 19, 5, 2},
    {R_AARCH64_TSTBR14, TO_CODE, AS_DISTANCE, 14, 5, 2},
    {R_AARCH64_LD_PREL_LO19, TO_SYMBOL, AS_DISTANCE, 19, 5, 2},
    {R_AARCH64_ADR_PREL_LO21, TO_SYMBOL, AS_DISTANCE, ADR_WIDTH, 5, 0},
    {R_AARCH64_ADR_PREL_PG_HI21, TO_SYMBOL, AS_PAGE_DISTANCE, ADR_WIDTH, 5, 0},
    {R_AARCH64_ADD_ABS_LO12_NC, TO_SYMBOL, AS_PAGE_OFFSET, 12, 10, 0},
    {R_AARCH64_LDST8_ABS_LO12_NC, TO_SYMBOL, AS_PAGE_OFFSET, 12, 10, 0},
    {R_AARCH64_LDST16_ABS_LO12_NC, TO_SYMBOL, AS_PAGE_OFFSET, 12, 10, 1},
    {R_AARCH64_LDST32_ABS_LO12_NC, TO_SYMBOL, AS_PAGE_OFFSET, 12, 10, 2},
    {R_AARCH64_LDST64_ABS_LO12_NC, TO_SYMBOL, AS_PAGE_OFFSET, 12, 10, 3},
    {R_AARCH64_LDST128_ABS_LO12_NC, TO_SYMBOL, AS_PAGE_OFFSET, 12, 10, 4},
    {R_AARCH64_ADR_GOT_PAGE, TO_SLOT, AS_PAGE_DISTANCE, ADR_WIDTH, 5, 0},
    {R_AARCH64_LD64_GOT_LO12_NC, TO_SLOT, AS_PAGE_OFFSET, 12, 10, 3},
};

struct reference {
    const struct form *form;
    uint64_t address;
    unsigned symbol;
    int64_t addend;
};

static const struct form *find_form(const struct layout *layout, unsigned type)
{
    const struct form *forms = layout->is_arm ? arm_forms : x86_forms;
    for (size_t i = 0; i < (layout->is_arm ? COUNT_OF(arm_forms) : COUNT_OF(x86_forms)); i++)
        if (forms[i].type == type)
            return &forms[i];
    fail("the kernel's code has a relocation of type %u, which Clarion does not know", type);
}

static const char *symbol_name(const struct layout *layout, unsigned symbol)
{
    return layout->names + layout->symbols[symbol].st_name;
}

static bool is_import(const struct layout *layout, unsigned symbol)
{
    return layout->symbols[symbol].st_shndx == SHN_UNDEF;
}

static uint32_t find_import(const struct layout *layout, unsigned symbol)
{
#define IMPORT_NAME(name) #name,
    static const char *const x86[] = {X86_IMPORTS(IMPORT_NAME, IMPORT_NAME) NULL}, *const arm[] = {ARM_IMPORTS(
                                                                                       IMPORT_NAME, IMPORT_NAME) NULL};
    const char *const *names = layout->is_arm ? arm : x86;
    for (uint32_t i = 0; names[i]; i++)
        if (!strcmp(names[i], symbol_name(layout, symbol)))
            return i;
    fail("the kernel needs the function '%s', which Clarion does not supply", symbol_name(layout, symbol));
}

static void for_each_reference(struct layout *layout, void (*visit)(struct layout *, struct reference))
{
    for (unsigned i = 0; i < layout->section_count; i++) {
        const Elf64_Shdr *section = &layout->sections[i];
        if (section->sh_type != SHT_RELA)
            continue;
        const Elf64_Rela *entries = (const Elf64_Rela *)(layout->object + section->sh_offset);
        for (const Elf64_Rela *entry = entries; entry < entries + section->sh_size / sizeof *entries; entry++)
            visit(layout, (struct reference){find_form(layout, ELF64_R_TYPE(entry->r_info)),
                                             layout->section_addresses[section->sh_info] + entry->r_offset,
                                             (unsigned)ELF64_R_SYM(entry->r_info), entry->r_addend});
    }
}

static void reserve_link(struct layout *layout, struct reference reference)
{
    struct link *link = &layout->links[reference.symbol];
    bool needs_stub = reference.form->target == TO_CODE && is_import(layout, reference.symbol);
    if (needs_stub && !link->stub)
        link->stub = reserve(layout, STUB_BYTES, STUB_BYTES);
    if ((needs_stub || reference.form->target == TO_SLOT) && !link->slot)
        link->slot = reserve(layout, sizeof(uint64_t), sizeof(uint64_t));
}

void reserve_links(struct layout *layout)
{
    for_each_reference(layout, reserve_link);
}

static void set_bits(void *place, unsigned start, unsigned width, uint64_t value)
{
    uint64_t word = 0, mask = UINT64_MAX >> (64 - width) << start;
    size_t size = width > 32 ? sizeof(uint64_t) : sizeof(uint32_t);
    memcpy(&word, place, size);
    word = (word & ~mask) | (value << start & mask);
    memcpy(place, &word, size);
}

static void encode(const struct layout *layout, const struct form *form, uint64_t address, int64_t value)
{
    int64_t field = value >> form->shift, sign = field >> (form->width - 1);
    bool fits = sign == 0 || sign == -1 || form->measure == AS_PAGE_OFFSET;
    if (!fits || value % (1 << form->shift))
        fail("the kernel's code has a relocation of type %u that cannot reach its target", form->type);
    void *place = bytes_at(layout, address);
    if (form->width == ADR_WIDTH) {
        set_bits(place, ADR_LOW_START, ADR_LOW_WIDTH, (uint64_t)field);
        set_bits(place, form->start, ADR_WIDTH - ADR_LOW_WIDTH, (uint64_t)(field >> ADR_LOW_WIDTH));
    } else {
        set_bits(place, form->start, form->width, (uint64_t)field);
    }
}

static uint64_t target_address(const struct layout *layout, struct reference reference)
{
    struct link link = layout->links[reference.symbol];
    if (reference.form->target == TO_SLOT)
        return link.slot;
    if (reference.form->target == TO_CODE && link.stub)
        return link.stub;
    return symbol_address(layout, &layout->symbols[reference.symbol]);
}

static bool is_debug_information(const struct layout *layout, unsigned symbol)
{
    unsigned section = layout->symbols[symbol].st_shndx;
    return section != SHN_UNDEF && section < layout->section_count && !(layout->sections[section].sh_flags & SHF_ALLOC);
}

static void write_pointer(struct layout *layout, uint64_t address, unsigned symbol, int64_t addend)
{
    bool is_outside = is_import(layout, symbol);
    uint64_t value = (is_outside ? 0 : symbol_address(layout, &layout->symbols[symbol])) + (uint64_t)addend;
    memcpy(bytes_at(layout, address), &value, sizeof value);
    PUSH(layout->fixups, {(uint32_t)address, is_outside ? find_import(layout, symbol) : FIXUP_IMAGE_START});
}

static void resolve(struct layout *layout, struct reference reference)
{
    const struct form *form = reference.form;
    if (is_debug_information(layout, reference.symbol)) {
        encode(layout, form, reference.address, (int64_t)layout->symbols[reference.symbol].st_value + reference.addend);
        return;
    }
    if (form->measure == AS_DEBUG_OFFSET)
        fail("the kernel's code has a relocation of type %u that depends on its address", form->type);
    if (form->measure == AS_POINTER) {
        write_pointer(layout, reference.address, reference.symbol, reference.addend);
        return;
    }
    int64_t target = (int64_t)target_address(layout, reference) + reference.addend, place = (int64_t)reference.address;
    if (form->measure == AS_PAGE_DISTANCE)
        encode(layout, form, reference.address, (target >> ARM_PAGE_BITS) - (place >> ARM_PAGE_BITS));
    else if (form->measure == AS_PAGE_OFFSET)
        encode(layout, form, reference.address, target & ((1 << ARM_PAGE_BITS) - 1));
    else
        encode(layout, form, reference.address, target - place);
}

static void write_stub(const struct layout *layout, struct link link)
{
    enum { X86_OPERAND = 2, X86_JUMP_BYTES = 6 };
    static const uint8_t x86[STUB_BYTES] = {0xff, 0x25, 0, 0, 0, 0, 0xcc, 0xcc}; /* jmp *slot(%rip) */
    static const uint32_t arm[] = {0x58000010, 0xd61f0200};                      /* ldr x16, slot; br x16 */
    int64_t distance = (int64_t)link.slot - (int64_t)link.stub;
    memcpy(bytes_at(layout, link.stub), layout->is_arm ? (const void *)arm : x86, STUB_BYTES);
    if (layout->is_arm)
        encode(layout, find_form(layout, R_AARCH64_LD_PREL_LO19), link.stub, distance);
    else
        encode(layout, find_form(layout, R_X86_64_PC32), link.stub + X86_OPERAND, distance - X86_JUMP_BYTES);
}

void relocate(struct layout *layout)
{
    for (unsigned symbol = 0; symbol < layout->symbol_count; symbol++) {
        struct link link = layout->links[symbol];
        if (link.slot)
            write_pointer(layout, link.slot, symbol, 0);
        if (link.stub)
            write_stub(layout, link);
    }
    for_each_reference(layout, resolve);
}
