#include "device/printf.h"

#include "os/process.h"

#include <fenv.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

enum { MAX_FLAGS = 8, MAX_WIDTH_DIGITS = 5 };

struct field {
    enum printf_field_kind kind;
    size_t element_bytes, count;
    const uint64_t *contents;
};

struct reader {
    const uint64_t *next, *end;
};

struct conversion {
    const char *start;
    int style_length;     /* of the %, flags, width and precision, which mean the same to libc */
    size_t vector_size;   /* 1 for a scalar */
    size_t integer_bytes; /* 0 without a length modifier */
    char character;
};

/* A kernel with a stray pointer may have written anything here, so a field that is malformed ends the output. */
static bool read_field(struct reader *reader, struct field *field)
{
    if (reader->next == reader->end)
        return false;
    uint64_t head = *reader->next++;
    *field = (struct field){(enum printf_field_kind)PRINTF_HEAD_KIND(head), PRINTF_HEAD_ELEMENT_BYTES(head),
                            PRINTF_HEAD_COUNT(head), reader->next};
    bool is_text = field->kind == PRINTF_FORMAT || field->kind == PRINTF_STRING;
    size_t words = is_text ? PRINTF_TEXT_WORDS(field->count) : field->count;
    bool valid = words <= (size_t)(reader->end - reader->next) &&
                 (is_text ? memchr(field->contents, 0, field->count + 1) != NULL
                          : field->element_bytes >= 1 && field->element_bytes <= sizeof(uint64_t));
    reader->next = valid ? reader->next + words : reader->end;
    return valid;
}

static bool read_argument(struct reader *reader, struct field *field)
{
    return reader->next != reader->end && PRINTF_HEAD_KIND(*reader->next) != PRINTF_FORMAT && read_field(reader, field);
}

static const char *skip(const char *text, const char *characters, size_t most)
{
    size_t length = strspn(text, characters);
    return text + (length < most ? length : most);
}

static const char *parse_length_modifier(const char *text, size_t *integer_bytes)
{
    static const struct {
        const char *text;
        size_t bytes;
    } modifiers[] = {{"hh", 1}, {"hl", 4}, {"h", 2}, {"ll", 8}, {"l", 8}, {"z", 8}, {"t", 8}, {"", 0}};
    size_t i = 0;
    while (strncmp(text, modifiers[i].text, strlen(modifiers[i].text)) != 0)
        i++;
    *integer_bytes = modifiers[i].bytes;
    return text + strlen(modifiers[i].text);
}

/* `start` is the % and `last` the conversion character. Returns whether all that lies between them is in order. */
static bool parse_conversion(const char *start, const char *last, struct conversion *conversion)
{
    const char *next = skip(skip(start + 1, "-+ #0", MAX_FLAGS), DIGITS, MAX_WIDTH_DIGITS);
    if (*next == '.')
        next = skip(next + 1, DIGITS, MAX_WIDTH_DIGITS);
    *conversion = (struct conversion){start, (int)(next - start), .vector_size = 1, .character = *last};
    if (*next == 'v') {
        conversion->vector_size = strtoul(next + 1, NULL, 10);
        next = skip(next + 1, DIGITS, 2);
    }
    return parse_length_modifier(next, &conversion->integer_bytes) == last;
}

static bool suits(const struct conversion *conversion, const struct field *argument)
{
    if (argument->kind == PRINTF_STRING)
        return conversion->character == 's';
    const char *characters = argument->kind == PRINTF_INTEGER ? "diouxXcp" : "aAeEfFgG";
    return strchr(characters, conversion->character) && conversion->vector_size == argument->count;
}

/* How many of a word's top bits an integer conversion ignores. */
static unsigned integer_shift(const struct conversion *conversion, const struct field *argument)
{
    size_t bytes = conversion->integer_bytes;
    if (!bytes && argument->count == 1)
        bytes = sizeof(int32_t);
    if (!bytes || bytes > argument->element_bytes)
        bytes = argument->element_bytes;
    return (unsigned)(64 - 8 * bytes) % 64;
}

/* As glibc does. Other C libraries have other forms. */
static void print_pointer(FILE *stream, const struct conversion *conversion, uint64_t address)
{
    char format[sizeof "%#.llx" + MAX_FLAGS + MAX_WIDTH_DIGITS + MAX_WIDTH_DIGITS];
    snprintf(format, sizeof format, address ? "%%#%.*sllx" : "%%%.*ss", conversion->style_length - 1,
             conversion->start + 1);
    if (address)
        fprintf(stream, format, address);
    else
        fprintf(stream, format, "(nil)");
}

static void print_element(FILE *stream, const struct conversion *conversion, const struct field *argument, size_t index)
{
    char character = conversion->character;
    char format[sizeof "%.lld" + MAX_FLAGS + MAX_WIDTH_DIGITS + MAX_WIDTH_DIGITS];
    snprintf(format, sizeof format, "%.*s%s%c", conversion->style_length, conversion->start,
             strchr("diouxX", character) ? "ll" : "", character);
    union {
        uint64_t bits;
        double real;
    } element = {argument->contents[index]};
    unsigned shift = integer_shift(conversion, argument);
    switch (character) {
    case 's': fprintf(stream, format, (const char *)argument->contents); break;
    case 'c': fprintf(stream, format, (unsigned char)element.bits); break;
    case 'p': print_pointer(stream, conversion, element.bits); break;
    case 'd':
    case 'i': fprintf(stream, format, (int64_t)(element.bits << shift) >> shift); break;
    case 'o':
    case 'u':
    case 'x':
    case 'X': fprintf(stream, format, element.bits << shift >> shift); break;
    default: fprintf(stream, format, element.real); break;
    }
}

static bool print_conversion(FILE *stream, const char *start, const char *last, struct reader *reader)
{
    if (*last == '%')
        return fputc('%', stream) != EOF;
    struct field argument;
    struct conversion conversion;
    if (!*last || !read_argument(reader, &argument) || !parse_conversion(start, last, &conversion) ||
        !suits(&conversion, &argument))
        return false;
    for (size_t i = 0; i < (argument.kind == PRINTF_STRING ? 1 : argument.count); i++) {
        if (i)
            fputc(',', stream);
        print_element(stream, &conversion, &argument, i);
    }
    return true;
}

static void print_call(FILE *stream, const char *format, struct reader *reader)
{
    for (const char *start = strchr(format, '%'); start; start = strchr(format, '%')) {
        fwrite(format, 1, (size_t)(start - format), stream);
        const char *last = start + 1 + strspn(start + 1, PRINTF_MODIFIERS);
        format = *last ? last + 1 : last;
        if (!print_conversion(stream, start, last, reader))
            fwrite(start, 1, (size_t)(format - start), stream);
    }
    fputs(format, stream);
}

void printf_buffer_print(const struct printf_buffer *buffer, FILE *stream)
{
    if (!buffer->written)
        return;
    /* libc's digits depend on the rounding mode, and its decimal point on the locale, which the host may have set. */
    int rounding = fegetround();
    fesetround(FE_TONEAREST);
    void *state = os_begin_plain_output(stream);

    struct reader reader = {.next = (const uint64_t *)(buffer + 1)};
    reader.end = reader.next + buffer->written;
    for (struct field field; read_field(&reader, &field);)
        if (field.kind == PRINTF_FORMAT)
            print_call(stream, (const char *)field.contents, &reader);
    fflush(stream);

    os_end_plain_output(stream, state);
    fesetround(rounding);
}
