/* The life of a launch's printf buffer. */
#include "device/printf.h"
#include "os/memory.h"
#include "util/numbers.h"

#define WORD sizeof(uint64_t)
#define SHARE_OF_ADDRESS_LIMIT 8 /* an eighth */

bool printf_output_open(struct printf_output *output, size_t bytes)
{
    bytes = min_size(bytes, os_address_limit() / SHARE_OF_ADDRESS_LIMIT);
    for (;; bytes /= 2) {
        size_t capacity = max_size(bytes, PRINTF_BUFFER_SIZE) / WORD, size = sizeof *output->buffer + capacity * WORD;
        void *mapping = os_pages_allocate(size, 1, OS_PAGES_SPARSE | OS_PAGES_SMALL); /* Most launches print little. */
        if (mapping) {
            *output = (struct printf_output){mapping, capacity};
            output->buffer->capacity = capacity;
            return true;
        }
        if (bytes <= PRINTF_BUFFER_SIZE)
            return false;
    }
}

void printf_output_close(const struct printf_output *output, const char *kernel_name)
{
    struct printf_buffer *buffer = output->buffer;
    buffer->written = min_size(buffer->written, output->capacity);
    printf_buffer_print(buffer, stdout);
    if (buffer->requested > buffer->written)
        fprintf(stderr,
                "clarion: kernel %s lost printf output: %zu of its %zu bytes did not fit in the buffer of %zu\n",
                kernel_name, (buffer->requested - buffer->written) * WORD, buffer->requested * WORD,
                output->capacity * WORD);
    os_pages_free(buffer, sizeof *buffer + output->capacity * WORD);
}
