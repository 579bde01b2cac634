/* The life of a launch's printf buffer. */
#include "device/printf.h"
#include "util/numbers.h"

#include <sys/mman.h>
#include <sys/resource.h>

#define WORD sizeof(unsigned long)
#define SHARE_OF_ADDRESS_LIMIT 8 /* an eighth */

bool printf_output_open(struct printf_output *output, size_t bytes)
{
    struct rlimit addresses;
    if (getrlimit(RLIMIT_AS, &addresses) == 0)
        bytes = min_size(bytes, addresses.rlim_cur / SHARE_OF_ADDRESS_LIMIT);
    for (;; bytes /= 2) {
        size_t capacity = max_size(bytes, PRINTF_BUFFER_SIZE) / WORD, size = sizeof *output->buffer + capacity * WORD;
        void *mapping = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (mapping != MAP_FAILED) {
            madvise(mapping, size, MADV_NOHUGEPAGE); /* most launches print a few lines */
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
    munmap(buffer, sizeof *buffer + output->capacity * WORD);
}
