/* What NVIDIA's assembler would get wrong in the text that LLVM writes. */
#include "compiler/gpu/nvptx/passes.h"

#include "compiler/gpu/nvptx/nested_choices.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* ptxas ends a file's name at an escaped quote. */
static void replace_escaped_quotes(char *line)
{
    for (char *escape = line; (escape = strchr(escape, '\\')); escape += 2)
        if (escape[1] == '"')
            escape[0] = escape[1] = '\'';
}

/* ptxas loses a negation when it joins two maxima or minima into one instruction, as in max(max(a, -b), c). */
static const char *negate_in_two_steps(const char *line)
{
    char result[32], operand[32];
    if (sscanf(line, " neg.s32 %31[^,], %31[^;];", result, operand) != 2)
        return line;
    return arena_format("\t{ .reg .b32 less; add.s32 less, %s, -1; not.b32 %s, less; }\n", operand, result);
}

/* ptxas takes the result of abs.s16 and neg.s16 to be sign-extended already, which for -32768 it is not. */
static const char *widen_short_signs(const char *line)
{
    char operation[4], result[32], operand[32];
    if (sscanf(line, " %3[absneg].s16 %31[^,], %31[^;];", operation, result, operand) != 3)
        return line;
    return arena_format("\t{ .reg .s32 wide; cvt.s32.s16 wide, %s; %s.s32 wide, wide; cvt.u16.u32 %s, wide; }\n",
                        operand, operation, result);
}

/* ptxas inverts a test of whether the maximum or minimum of two shorts is the second of them. */
static const char *widen_short_extremes(const char *line)
{
    char operation[4], sign, result[32], left[32], right[32];
    if (sscanf(line, " %3[maxin].%c16 %31[%rs0-9], %31[^,], %31[^;];", operation, &sign, result, left, right) != 5)
        return line;
    return arena_format("\t{ .reg .b32 a, b; cvt.%c32.%c16 a, %s; cvt.%c32.%c16 b, %s; %s.%c32 a, a, b; "
                        "cvt.u16.u32 %s, a; }\n",
                        sign, sign, left, sign, sign, right, operation, sign, result);
}

/* 0 for any but LLVM's registers of numbers. */
static unsigned bits_of_register(const char *name)
{
    if (starts_with(name, "%rs"))
        return 16;
    if (starts_with(name, "%rd"))
        return 64;
    return starts_with(name, "%r") && isdigit((unsigned char)name[2]) ? 32 : 0;
}

/* If a floating-point instruction wrote a register, ptxas takes a store of its low bits for a conversion to an integer.
 * A copy of the register has no such type, and costs nothing. */
static const char *store_bits_as_bits(const char *line)
{
    const char *operation = line + strspn(line, " \t"), *end = operation + strcspn(operation, " \t"),
               *values = strchr(line, ']');
    if (!starts_with(operation, "st.") || !values)
        return line;
    while (isdigit((unsigned char)end[-1]))
        end--;
    unsigned long stored_bits = strtoul(end, NULL, 10);
    const char *copies = "", *store = arena_format("%.*s", (int)(values - operation), operation);
    for (unsigned count = 0; *values && *values != ';'; count++) {
        int length = 1 + (int)strcspn(values + 1, "%,}; ");
        unsigned bits = bits_of_register(values);
        if (bits > stored_bits) {
            copies = arena_format("%s.reg .b%u bits%u; mov.b%u bits%u, %.*s; ", copies, bits, count, bits, count,
                                  length, values);
            store = arena_format("%sbits%u", store, count);
        } else {
            store = arena_format("%s%.*s", store, length, values);
        }
        values += length;
    }
    return *copies && *values ? arena_format("\t{ %s%s; }%s", copies, store, values + 1) : line;
}

const char *work_around_assembler(const char *ptx)
{
    ARRAY(char) mended = {0};
    struct recent_choices recent = {0};
    while (*ptx) {
        size_t length = strcspn(ptx, "\n");
        length += ptx[length] != '\0';
        char *line = arena_format("%.*s", (int)length, ptx);
        if (starts_with(line, "\t.file"))
            replace_escaped_quotes(line);
        const char *next = merge_nested_choice(&recent, line);
        next = store_bits_as_bits(widen_short_extremes(widen_short_signs(negate_in_two_steps(next))));
        for (; *next; next++)
            PUSH(mended, *next);
        ptx += length;
    }
    PUSH(mended, '\0');
    return mended.items;
}
