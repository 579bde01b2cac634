/* The input up to its first NUL is a format, which meets arguments of each kind. The rest is words that a kernel with
 * a stray pointer has left in the buffer, after one more call's format. */
#include "device/printf.h"
#include "fuzz.h"
#include "toolchain/text.h"
#include "util/numbers.h"

enum { ARGUMENTS_PER_CALL = 2, WORD = sizeof(uint64_t) };

static void add_word(struct text *words, uint64_t word)
{
    text_append(words, &word, WORD);
}

static void add_text(struct text *words, enum printf_field_kind kind, const char *text)
{
    add_word(words, PRINTF_HEAD(kind, 0, strlen(text)));
    size_t size = PRINTF_TEXT_WORDS(strlen(text)) * WORD;
    strncpy(text_extend(words, size), text, size);
}

static void add_calls(struct text *words, const char *format)
{
    static const uint64_t heads[] = {PRINTF_HEAD(PRINTF_INTEGER, 4, 1), PRINTF_HEAD(PRINTF_INTEGER, 1, 4),
                                     PRINTF_HEAD(PRINTF_FLOAT, 8, 1), PRINTF_HEAD(PRINTF_FLOAT, 8, 2)};
    for (size_t call = 0; call < ARRAY_LENGTH(heads); call++) {
        add_text(words, PRINTF_FORMAT, format);
        for (int argument = 0; argument < ARGUMENTS_PER_CALL; argument++) {
            add_word(words, heads[call]);
            for (uint64_t element = 0; element < PRINTF_HEAD_COUNT(heads[call]); element++)
                add_word(words, 0xc00921fb54442d18 << element);
        }
        add_text(words, PRINTF_STRING, "%n text");
    }
    add_text(words, PRINTF_FORMAT, format);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *format = strndup((const char *)data, size);
    size_t format_size = min_size(strlen(format) + 1, size);
    struct text words = {0};
    text_extend(&words, sizeof(struct printf_buffer));
    add_calls(&words, format);
    text_append(&words, data + format_size, (size - format_size) / WORD * WORD);
    struct printf_buffer *buffer = exact_copy(words.data, words.size);
    *buffer = (struct printf_buffer){.written = (words.size - sizeof *buffer) / WORD};

    char start[64] = "";
    FILE *stream = fmemopen(start, sizeof start, "w");
    PROMISE(stream);
    printf_buffer_print(buffer, stream);
    fclose(stream);
    PROMISE(strncmp(start, format, min_size(strcspn(format, "%"), sizeof start - 1)) == 0);
    free(buffer);
    text_free(&words);
    free(format);
    return 0;
}
