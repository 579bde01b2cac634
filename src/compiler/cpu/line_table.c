/* Turns DWARF's line table into abi/cpu_image.h's, so that the driver need not read DWARF. */
#include "compiler/cpu/image.h"
#include "compiler/cpu/layout.h"

#include <string.h>

/* From the DWARF standard, versions 4 and 5. */
enum { EXTENDED = 0, COPY = 1, ADVANCE_ADDRESS = 2, ADVANCE_LINE = 3, ADD_CONSTANT_TO_ADDRESS = 8 };
enum { END_SEQUENCE = 1, SET_ADDRESS };
enum { LAST_OPCODE = 255 };

struct reader {
    const unsigned char *at;
};

struct encoding {
    unsigned instruction_bytes, line_range, first_special;
    int line_base;
    const unsigned char *operand_counts;
};

typedef ARRAY(struct cpu_line_row) row_list;

static uint64_t read_fixed(struct reader *reader, size_t size)
{
    uint64_t number = 0;
    memcpy(&number, reader->at, size);
    reader->at += size;
    return number;
}

static uint64_t read_variable(struct reader *reader, bool is_signed)
{
    uint64_t number = 0, byte;
    unsigned shift = 0;
    do {
        byte = *reader->at++;
        number |= (byte & 0x7f) << shift;
        shift += 7;
    } while (byte & 0x80);
    return is_signed && byte & 0x40 && shift < 64 ? number | UINT64_MAX << shift : number;
}

/* Leaves the reader at the first opcode. */
static struct encoding read_header(struct reader *reader)
{
    if (read_fixed(reader, 2) >= 5)
        reader->at += 2;
    uint64_t length = read_fixed(reader, 4);
    const unsigned char *fields = reader->at;
    reader->at += length;
    return (struct encoding){fields[0], fields[4], fields[5], (signed char)fields[3], fields + 6};
}

/* Returns whether it makes a row. */
static bool run_extended(struct reader *reader, struct cpu_line_row *state)
{
    uint64_t length = read_variable(reader, false);
    const unsigned char *opcode = reader->at;
    reader->at += length;
    if (*opcode == SET_ADDRESS)
        memcpy(&state->start, opcode + 1, sizeof state->start);
    if (*opcode == END_SEQUENCE)
        state->place = 0;
    return *opcode == END_SEQUENCE;
}

static row_list read_rows(const void *section)
{
    struct reader reader = {section};
    uint64_t length = read_fixed(&reader, 4);
    const unsigned char *end = reader.at + length;
    struct encoding encoding = read_header(&reader);
    struct cpu_line_row state = {0, 1};
    row_list rows = {0};
    while (reader.at < end) {
        unsigned opcode = *reader.at++, special = opcode - encoding.first_special;
        if (opcode >= encoding.first_special) {
            state.start += special / encoding.line_range * encoding.instruction_bytes;
            state.place += (uint32_t)encoding.line_base + special % encoding.line_range;
        } else if (opcode == ADVANCE_ADDRESS) {
            state.start += (uint32_t)read_variable(&reader, false) * encoding.instruction_bytes;
        } else if (opcode == ADVANCE_LINE) {
            state.place += (uint32_t)read_variable(&reader, true);
        } else if (opcode == ADD_CONSTANT_TO_ADDRESS) {
            state.start += (LAST_OPCODE - encoding.first_special) / encoding.line_range * encoding.instruction_bytes;
        } else if (opcode != EXTENDED) {
            for (unsigned i = 0; i < encoding.operand_counts[opcode - 1]; i++)
                read_variable(&reader, false);
        } else if (run_extended(&reader, &state)) {
            PUSH(rows, state);
            state = (struct cpu_line_row){0, 1};
        }
        if (opcode >= encoding.first_special || opcode == COPY)
            PUSH(rows, state);
    }
    return rows;
}

static unsigned find_line_section(const struct layout *layout)
{
    for (unsigned i = 0; i < layout->section_count; i++)
        if (!strcmp(layout->names + layout->sections[i].sh_name, ".debug_line"))
            return i;
    return 0;
}

void reserve_lines(struct layout *layout)
{
    unsigned section = find_line_section(layout);
    if (!section || !find_variable(layout, CPU_PLACES_SYMBOL))
        return;
    size_t rows = read_rows(layout->object + layout->sections[section].sh_offset).count;
    layout->header.lines =
        (uint32_t)reserve(layout, sizeof(struct cpu_lines) + rows * sizeof(struct cpu_line_row), sizeof(uint32_t));
}

void write_lines(const struct layout *layout)
{
    if (!layout->header.lines)
        return;
    const Elf64_Sym *places = find_variable(layout, CPU_PLACES_SYMBOL);
    row_list rows = read_rows(bytes_at(layout, layout->section_addresses[find_line_section(layout)]));
    struct cpu_lines *lines = bytes_at(layout, layout->header.lines);
    *lines = (struct cpu_lines){(uint32_t)symbol_address(layout, places),
                                (uint32_t)(places->st_size / sizeof(struct cpu_place)), rows.count};
    for (unsigned i = 0; i < rows.count; i++)
        lines->rows[i] = rows.items[i];
}
