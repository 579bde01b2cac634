#include "toolchain/source.h"

#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static bool is_utf8(const unsigned char *text, const unsigned char *end)
{
    int expected = 0;
    for (; text < end; text++) {
        if (((*text & 0xc0) == 0x80) != (expected > 0))
            return false;
        expected = expected ? expected - 1 : (*text >= 0xc0) + (*text >= 0xe0) + (*text >= 0xf0);
    }
    return expected == 0;
}

/* In GBK, Big5 and Shift JIS the second byte of a character can be a backslash. At the end of a // comment it would
 * silently make the next line part of the comment. */
static void mend_comment(unsigned char *line, unsigned char *end)
{
    if (end > line && end[-1] == '\r')
        end--;
    if (end - line < 2 || end[-1] != '\\' || end[-2] < 0x80)
        return;
    const unsigned char *at = memmem(line, (size_t)(end - line), "//", 2);
    if (!at || is_utf8(at, end))
        return;
    while (at < end - 2)
        at += *at >= 0x80 ? 2 : 1;
    if (at == end - 2)
        end[-1] = '?';
}

/* Clang skips a mark at the start of a file, but files are often joined into one source. Outside comments and strings
 * it never means anything, so only a quote before it on its line saves it. */
static void append_without_marks(const char *line, size_t size, struct text *clean)
{
    const size_t mark_size = strlen(BYTE_ORDER_MARK);
    for (const char *mark; (mark = memmem(line, size, BYTE_ORDER_MARK, mark_size));) {
        size_t before = (size_t)(mark - line);
        if (memchr(line, '"', before))
            break;
        text_append(clean, line, before);
        line += before + mark_size;
        size -= before + mark_size;
    }
    text_append(clean, line, size);
}

void source_clean(const char *data, size_t size, struct text *clean)
{
    while (size && data[size - 1] == '\0')
        size--;
    for (size_t offset = 0; offset < size;) {
        const char *line_end = memchr(data + offset, '\n', size - offset);
        size_t length = line_end ? (size_t)(line_end - data) - offset : size - offset, start = clean->size;
        append_without_marks(data + offset, length, clean);
        if (clean->failed)
            return;
        mend_comment((unsigned char *)clean->data + start, (unsigned char *)clean->data + clean->size);
        text_append(clean, "\n", 1);
        offset += length + 1;
    }
}

/* Only in an asm statement can a bracket follow a string. */
void source_generalise_assembly(struct text *source)
{
    const char *end = source->data + source->size;
    for (char *at = source->data; source->size && (at = memchr(at, '"', (size_t)(end - at))); at++) {
        if (at[1] != '=' && at[1] != '+')
            continue;
        char *letter = at + 2 + (at[2] == '&');
        if (*letter && strchr("hlfd", *letter) && letter[1] == '"' && letter[2 + strspn(letter + 2, " \t")] == '(')
            *letter = 'r';
    }
}

static bool mentions(const struct text *text, const char *part)
{
    return memmem(text_string(text), text->size, part, strlen(part)) != NULL;
}

bool source_defeats_cache(const struct text *text)
{
    return mentions(text, "__TIME") || mentions(text, "__DATE__");
}

bool source_may_name(const struct text *text, const char *prefix)
{
    return mentions(text, prefix) || mentions(text, "include") || mentions(text, "##");
}

void source_explain_log(struct text *log)
{
    if (mentions(log, "crashed: signal 11"))
        text_print(log, "note: this can happen when expressions or statements are nested too deeply\n");
    if (mentions(log, "U+2018") || mentions(log, "U+2019") || mentions(log, "U+201C") || mentions(log, "U+201D"))
        text_print(log, "note: the source has a curly quote, as web pages show them; write ' or \" in its place\n");
    if (mentions(log, "U+2013") || mentions(log, "U+2014") || mentions(log, "U+2212"))
        text_print(log, "note: the source has a long dash, as web pages show them; write - in its place\n");
    if (mentions(log, "not valid UTF-8") && mentions(log, "<A0>"))
        text_print(log, "note: the byte A0 is Latin-1's no-break space; write a plain space in its place\n");
}
