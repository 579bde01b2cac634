/* What a call to printf is lowered to: see compiler/link/printf.c. `call` is null when the buffer is full. */
#include "abi/printf.h"

#include "abi/primitives.h"

static ulong length_of(const generic char *text)
{
    ulong length = 0;
    while (text && text[length])
        length++;
    return length;
}

/* The words in a field of text, with its head. */
ulong __clarion_printf_measure(const generic char *text)
{
    return 1 + PRINTF_TEXT_WORDS(length_of(text));
}

global ulong *__clarion_printf_reserve(ulong words)
{
    global struct printf_buffer *buffer = (global struct printf_buffer *)__clarion_printf_buffer();
    ulong start = __sync_fetch_and_add(&buffer->requested, words);
    if (start + words > buffer->capacity)
        return 0;
    __sync_fetch_and_add(&buffer->written, words);
    return (global ulong *)(buffer + 1) + start;
}

void __clarion_printf_put_word(global ulong *call, ulong position, ulong word)
{
    if (call)
        call[position] = word;
}

/* Fills the words up to `end` and no more, even if another work-item has changed the text since it was measured.
 * One copy of its loop serves all of a kernel's calls. */
__attribute__((noinline)) void __clarion_printf_put_text(global ulong *call, ulong position, ulong kind,
                                                         const generic char *text, ulong end)
{
    if (!call)
        return;
    global char *copy = (global char *)(call + position + 1);
    ulong room = (end - position - 1) * sizeof(ulong) - 1;
    ulong length = 0;
    for (; text && length < room && text[length]; length++)
        copy[length] = text[length];
    copy[length] = 0;
    call[position] = PRINTF_HEAD(kind, 1, room);
}
