/* The input is a recording without the zeros that pad its header and chunks. Its checksums are put right, since a
 * fuzzer cannot guess them. One that can be read goes through all of `clarion profile --from` but the compiler. */
#include "cli/profile/advice.h"
#include "cli/profile/compare.h"
#include "cli/profile/summary.h"
#include "cli/profile/timeline.h"
#include "fuzz.h"
#include "toolchain/text.h"
#include "trace/writer.h"

static void mend_checksums(char *chunk, size_t size)
{
    for (size_t at = sizeof(struct chunk_header); at + sizeof(struct record_header) <= size;) {
        struct record_header *header = (struct record_header *)(chunk + at);
        if (header->size < sizeof *header || header->size % RECORD_ALIGNMENT || header->size > size - at)
            return;
        header->checksum = record_checksum(header, header->size);
        at += header->size;
    }
}

/* The last chunk stays short, unless the input's last byte is zero. */
static struct text expand(const uint8_t *data, const uint8_t *end)
{
    struct text file = {0};
    while (data < end) {
        const uint8_t *next = memmem(data + 1, (size_t)(end - data - 1), CHUNK_MAGIC, MAGIC_SIZE);
        size_t start = file.size, size = (size_t)((next ? next : end) - data);
        text_append(&file, data, size);
        size_t padding = next || !end[-1] ? -size % CHUNK_ALIGNMENT : 0;
        memset(text_extend(&file, padding), 0, padding);
        mend_checksums(file.data + start, file.size - start);
        data += size;
    }
    return file;
}

static void report_on(const struct recording *recording)
{
    struct list uses = kernel_uses_find(recording);
    json_t *report = summarise(recording, &uses);
    PROMISE(report);
    json_object_set_new(report, "advice", advice_gather(recording, &uses, json_object_get(report, "totals_ns")));
    json_object_set_new(report, "against", compare_reports(report, report));
    print_summary(report);
    struct timeline timeline = timeline_make(recording);
    write_html(stdout, &timeline, report);
    write_perfetto(stdout, &timeline, report);
    timeline_free(&timeline);
    json_decref(report);
    kernel_uses_free(&uses);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct text file = expand(data, data + size);
    struct recording recording = {.bytes = exact_copy(text_string(&file), file.size)};
    char *fault = recording_parse(&recording, file.size, "input");
    if (!fault)
        report_on(&recording);
    free(fault);
    recording_free(&recording);
    text_free(&file);
    return 0;
}
