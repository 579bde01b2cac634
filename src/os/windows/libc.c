/* The functions that the headers in libc/ add, and one that replaces the C library's. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

char *basename(const char *path)
{
    const char *name = strchr(path, '\0');
    while (name > path && name[-1] != '/' && name[-1] != '\\')
        name--;
    return (char *)name;
}

void *memmem(const void *bytes, size_t size, const void *part, size_t part_size)
{
    if (!part_size)
        return (void *)bytes;
    const char *end = (const char *)bytes + size;
    for (const char *at = bytes; (size_t)(end - at) >= part_size; at++) {
        at = memchr(at, *(const char *)part, (size_t)(end - at) - part_size + 1);
        if (!at || memcmp(at, part, part_size) == 0)
            return (void *)at;
    }
    return NULL;
}

void *memrchr(const void *bytes, int byte, size_t size)
{
    while (size--)
        if (((const char *)bytes)[size] == (char)byte)
            return (char *)bytes + size;
    return NULL;
}

char *stpcpy(char *to, const char *from)
{
    size_t length = strlen(from);
    return (char *)memcpy(to, from, length + 1) + length;
}

char *strcasestr(const char *text, const char *part)
{
    size_t length = strlen(part);
    for (; strncasecmp(text, part, length) != 0; text++)
        if (!*text)
            return NULL;
    return (char *)text;
}

char *strchrnul(const char *text, int character)
{
    return (char *)text + strcspn(text, (char[]){(char)character, '\0'});
}

char *strndup(const char *text, size_t most)
{
    size_t length = strnlen(text, most);
    char *copy = calloc(length + 1, 1);
    return copy ? memcpy(copy, text, length) : NULL;
}

char *strsep(char **rest, const char *separators)
{
    char *start = *rest;
    if (start) {
        char *end = start + strcspn(start, separators);
        *rest = *end ? end + 1 : NULL;
        *end = '\0';
    }
    return start;
}

void *reallocarray(void *block, size_t count, size_t size)
{
    size_t bytes;
    if (!__builtin_mul_overflow(count, size, &bytes))
        return realloc(block, bytes);
    errno = ENOMEM;
    return NULL;
}

typedef int comparison(const void *left, const void *right);

static void merge_sort(char *items, size_t count, size_t size, comparison *compare, char *spare)
{
    if (count < 2)
        return;
    char *right = items + count / 2 * size, *end = items + count * size;
    merge_sort(items, count / 2, size, compare, spare);
    merge_sort(right, count - count / 2, size, compare, spare);
    const char *left_end = mempcpy(spare, items, (size_t)(right - items));
    for (char *left = spare; left < left_end; items += size) {
        char **least = right < end && compare(left, right) > 0 ? &right : &left;
        memcpy(items, *least, size);
        *least += size;
    }
}

static void insertion_sort(char *items, size_t count, size_t size, comparison *compare)
{
    for (size_t sorted = 1; sorted < count; sorted++)
        for (char *item = items + sorted * size; item > items && compare(item - size, item) > 0; item -= size)
            for (char *byte = item; byte < item + size; byte++) {
                char kept = *byte;
                *byte = *(byte - size);
                *(byte - size) = kept;
            }
}

/* Equal items keep their order, as with glibc, so that the compiler and the reports choose alike on both systems. */
void qsort(void *items, size_t count, size_t size, comparison *compare)
{
    char *spare = count > 1 ? malloc(count / 2 * size) : NULL;
    if (spare)
        merge_sort(items, count, size, compare, spare);
    else
        insertion_sort(items, count, size, compare);
    free(spare);
}
