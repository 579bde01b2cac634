#include "toolchain/text.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *text_extend(struct text *text, size_t size)
{
    if (size > SIZE_MAX / 4)
        text->failed = true;
    if (text->failed)
        return NULL;
    if (text->size + size >= text->capacity) {
        size_t capacity = 2 * text->size + size + 256;
        char *data = realloc(text->data, capacity);
        if (!data) {
            text->failed = true;
            return NULL;
        }
        text->data = data;
        text->capacity = capacity;
    }
    text->size += size;
    text->data[text->size] = '\0';
    return text->data + text->size - size;
}

void text_append(struct text *text, const void *data, size_t size)
{
    char *room = text_extend(text, size);
    if (room && size)
        memcpy(room, data, size);
}

__attribute__((format(printf, 2, 0))) static void print_list(struct text *text, const char *format, va_list arguments)
{
    va_list copy;
    va_copy(copy, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, copy);
    va_end(copy);
    char *room = text_extend(text, size);
    if (room)
        vsnprintf(room, size + 1, format, arguments);
}

void text_print(struct text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_list(text, format, arguments);
    va_end(arguments);
}

void text_truncate(struct text *text, size_t size)
{
    if (size < text->size) {
        text->size = size;
        text->data[size] = '\0';
    }
}

void text_free(struct text *text)
{
    free(text->data);
    *text = (struct text){0};
}

const char *text_string(const struct text *text)
{
    return text->data ? text->data : "";
}

void text_add_word(struct text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_list(text, format, arguments);
    va_end(arguments);
    text_append(text, "", 1);
}

bool text_has_word(const struct text *text, const char *word)
{
    FOR_EACH_WORD (other, text)
        if (strcmp(other, word) == 0)
            return true;
    return false;
}

bool text_read_range(struct text *text, struct os_file file, uint64_t offset, size_t size)
{
    char *room = text_extend(text, size);
    if (!room || os_file_read(file, offset, room, size))
        return room != NULL;
    text_truncate(text, text->size - size);
    return false;
}

bool text_read_file(struct text *text, const char *path)
{
    struct os_file file;
    if (!os_file_open(&file, path, OS_FILE_READ))
        return false;
    struct os_file_status status;
    bool is_read = os_file_status(file, &status) && status.kind == OS_ORDINARY_FILE &&
                   text_read_range(text, file, 0, (size_t)status.size);
    os_file_close(file);
    return is_read;
}
