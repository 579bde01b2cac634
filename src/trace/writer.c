#include "trace/writer.h"

#include "os/shared_file.h"
#include "util/numbers.h"

#include <errno.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { LARGEST_USUAL_CHUNK = 16 * CHUNK_ALIGNMENT };

uint64_t content_hash(const void *bytes, size_t size, uint64_t seed)
{
    return XXH3_64bits_withSeed(bytes, size, seed);
}

uint32_t record_checksum(const void *record, size_t size)
{
    size_t skipped = offsetof(struct record_header, type);
    return (uint32_t)content_hash((const char *)record + skipped, size - skipped, 0);
}

static void unmap_chunk(struct writer *writer)
{
    if (writer->chunk)
        os_shared_file_unmap(writer->chunk, writer->size);
    writer->chunk = NULL;
}

/* Returns 0 or an errno. */
static int map_new_chunk(struct writer *writer, struct os_file file, size_t size, uint64_t limit)
{
    struct os_file_status status;
    if (!os_file_status(file, &status))
        return errno;
    size_t offset = round_up((size_t)status.size, CHUNK_ALIGNMENT);
    if (offset + size > limit)
        return EFBIG;
    void *chunk = os_shared_file_extend(file, offset, size);
    if (!chunk)
        return errno;
    if (!writer->stream)
        writer->stream = offset;
    struct chunk_header header = {.size = size, .stream = writer->stream};
    memcpy(header.magic, CHUNK_MAGIC, MAGIC_SIZE);
    memcpy(chunk, &header, sizeof header);
    writer->chunk = chunk;
    writer->size = size;
    writer->used = sizeof header;
    return 0;
}

static bool read_header(struct os_file file, struct recording_header *header)
{
    return os_file_read(file, 0, header, sizeof *header) && memcmp(header->magic, RECORDING_MAGIC, MAGIC_SIZE) == 0 &&
           header->version == RECORDING_VERSION;
}

/* The file is open only for this moment, because the program may close or count its descriptors. */
static bool start_chunk(struct writer *writer, size_t record_size)
{
    size_t size = round_up(sizeof(struct chunk_header) + record_size, CHUNK_ALIGNMENT);
    size_t doubled = writer->size < LARGEST_USUAL_CHUNK / 2 ? writer->size * 2 : LARGEST_USUAL_CHUNK;
    unmap_chunk(writer);
    struct os_file file;
    if (!os_shared_file_open(&file, writer->path))
        return false;
    struct recording_header header;
    if (read_header(file, &header)) {
        header.lost = (uint32_t)map_new_chunk(writer, file, size > doubled ? size : doubled, header.limit);
        if (header.lost)
            os_shared_file_overwrite(file, 0, &header, sizeof header);
    }
    os_shared_file_close(file);
    return writer->chunk != NULL;
}

void writer_append(struct writer *writer, uint32_t thread, const struct record *record)
{
    if (writer->stopped)
        return;
    size_t size = sizeof(struct record_header) + record->size;
    for (size_t i = 0; i < MAX_RECORD_TEXTS && record->texts[i]; i++)
        size += strlen(record->texts[i]) + 1;
    size = round_up(size, RECORD_ALIGNMENT);
    if (size > UINT32_MAX)
        return;
    if ((!writer->chunk || size > writer->size - writer->used) && !start_chunk(writer, size)) {
        writer->stopped = true;
        return;
    }

    struct record_header *header = (void *)(writer->chunk + writer->used);
    header->type = (uint16_t)record->type;
    header->words = (uint16_t)(record->size / sizeof(uint64_t));
    header->thread = thread;
    char *end = mempcpy(header + 1, record->words, record->size);
    for (size_t i = 0; i < MAX_RECORD_TEXTS && record->texts[i]; i++)
        end = stpcpy(end, record->texts[i]) + 1;
    header->checksum = record_checksum(header, size);
    __atomic_store_n(&header->size, (uint32_t)size, __ATOMIC_RELEASE);
    writer->used += size;
}

void writer_close(struct writer *writer)
{
    unmap_chunk(writer);
    *writer = (struct writer){.path = writer->path};
}
