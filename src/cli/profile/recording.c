#include "cli/profile/recording.h"

#include "cli/support/files.h"
#include "cli/support/terminal.h"
#include "os/tree.h"
#include "trace/writer.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* One record, as it is read. */
struct record_view {
    struct origin origin;
    const void *words;
    const char *texts[MAX_RECORD_TEXTS];
};

static int compare_origins(const void *left, const void *right)
{
    const struct origin *a = left, *b = right;
    if (a->process != b->process)
        return ORDER(a->process->stream, b->process->stream);
    return a->id != b->id ? ORDER(a->id, b->id) : ORDER(a->type, b->type);
}

static void *find(const struct recording *recording, const struct record_view *from, enum record_type type, uint64_t id)
{
    struct origin key = {.process = from->origin.process, .type = type, .id = id};
    return id ? tree_find(&recording->by_id, &key, compare_origins) : NULL;
}

static void *new_item(struct recording *recording, struct list *list, size_t size, const struct record_view *entry,
                      uint64_t id)
{
    struct origin *item = allocate(1, size);
    *item = entry->origin;
    item->id = id;
    list_add(list, item);
    if (id && !tree_add(&recording->by_id, item, compare_origins))
        fail(STATUS_FAULT, "out of memory");
    return item;
}

static void note_time(struct recording *recording, uint64_t time)
{
    if (time > recording->end)
        recording->end = time;
}

static void read_run(struct recording *recording, const struct record_view *entry)
{
    recording->start = ((const struct run_record *)entry->words)->time;
    recording->command_line = entry->texts[0];
    note_time(recording, recording->start);
}

static void read_exit(struct recording *recording, const struct record_view *entry)
{
    recording->exit = entry->words;
    note_time(recording, recording->exit->time);
}

static void read_reference(struct recording *recording, const struct record_view *entry)
{
    struct traced_reference *reference = allocate(1, sizeof *reference);
    *reference =
        (struct traced_reference){*(const struct reference_record *)entry->words, entry->texts[0], entry->texts[1]};
    list_add(&recording->references, reference);
}

static void read_process(struct recording *recording, const struct record_view *entry)
{
    struct traced_process *process = recording->processes.items[entry->origin.process->number];
    process->pid = ((const struct process_record *)entry->words)->pid;
    process->name = entry->texts[0];
}

static void read_device(struct recording *recording, const struct record_view *entry)
{
    const struct device_record *record = entry->words;
    if (find(recording, entry, RECORD_DEVICE, record->id))
        return;
    struct traced_device *device = new_item(recording, &recording->devices, sizeof *device, entry, record->id);
    *device = (struct traced_device){device->origin, record, entry->texts[0], entry->texts[1], entry->texts[2]};
}

static void read_object(struct recording *recording, const struct record_view *entry)
{
    const struct object_record *record = entry->words;
    if (record->kind >= OBJECT_KINDS)
        return;
    struct traced_object *parent = find(recording, entry, RECORD_OBJECT, record->parent);
    struct traced_object *object = new_item(recording, &recording->objects, sizeof *object, entry, record->id);
    object->record = record;
    object->number = recording->objects.count - 1;
    object->function = entry->texts[0];
    object->text = entry->texts[1];
    object->parent = parent;
    object->device = find(recording, entry, RECORD_DEVICE, record->device);
    if (record->kind == OBJECT_KERNEL && parent && !parent->first_kernel)
        parent->first_kernel = object;
}

static void read_release(struct recording *recording, const struct record_view *entry)
{
    const struct release_record *record = entry->words;
    struct traced_object *object = find(recording, entry, RECORD_OBJECT, record->id);
    if (object)
        object->released = true;
}

static void read_call(struct recording *recording, const struct record_view *entry)
{
    const struct call_record *record = entry->words;
    if (record->activity >= ACTIVITIES || record->end < record->start)
        return;
    struct traced_call *call = new_item(recording, &recording->calls, sizeof *call, entry, 0);
    struct traced_command *command = find(recording, entry, RECORD_COMMAND, record->subject);
    call->record = record;
    call->function = entry->texts[0];
    call->refused = entry->texts[1];
    call->command = command;
    if (command) {
        command->call = call;
        call->queue = command->queue;
    } else if (record->activity == ACTIVITY_WAIT) {
        call->queue = find(recording, entry, RECORD_OBJECT, record->subject);
    }
    note_time(recording, record->end);
}

static void read_build(struct recording *recording, const struct record_view *entry)
{
    const struct build_record *record = entry->words;
    struct traced_object *program = find(recording, entry, RECORD_OBJECT, record->program);
    struct traced_build *build = new_item(recording, &recording->builds, sizeof *build, entry, 0);
    *build = (struct traced_build){.origin = build->origin,
                                   .record = record,
                                   .function = entry->texts[0],
                                   .options = entry->texts[1],
                                   .directory = entry->texts[2],
                                   .log = entry->texts[3],
                                   .program = program,
                                   .device = find(recording, entry, RECORD_DEVICE, record->device)};
    if (program && !record->status)
        program->build = build;
}

static void read_link(struct recording *recording, const struct record_view *entry)
{
    const struct link_record *record = entry->words;
    struct traced_object *program = find(recording, entry, RECORD_OBJECT, record->program);
    struct traced_object *input = find(recording, entry, RECORD_OBJECT, record->input);
    if (program && input)
        list_add(&program->inputs, input);
}

static void read_limits(struct recording *recording, const struct record_view *entry)
{
    const struct limits_record *record = entry->words;
    struct traced_object *kernel = find(recording, entry, RECORD_OBJECT, record->kernel);
    if (kernel)
        kernel->limits = record;
}

static void read_command(struct recording *recording, const struct record_view *entry)
{
    const struct command_record *record = entry->words;
    if (record->kind >= COMMAND_KINDS || record->dimensions > 3)
        return;
    struct traced_command *command = new_item(recording, &recording->commands, sizeof *command, entry, record->id);
    command->record = record;
    command->function = entry->texts[0];
    command->queue = find(recording, entry, RECORD_OBJECT, record->queue);
    command->object = find(recording, entry, RECORD_OBJECT, record->object);
    command->device = command->queue ? command->queue->device : NULL;
    if (record->kind == COMMAND_KERNEL && command->object) {
        command->limits = command->object->limits;
        command->arguments = command->object->arguments;
        command->build = command->object->parent ? command->object->parent->build : NULL;
    }
}

static void read_timing(struct recording *recording, const struct record_view *entry)
{
    const struct timing_record *record = entry->words;
    struct traced_command *command = find(recording, entry, RECORD_COMMAND, record->command);
    if (command)
        command->timing = record;
}

static void read_compile(struct recording *recording, const struct record_view *entry)
{
    const struct compile_record *record = entry->words;
    struct traced_command *command = find(recording, entry, RECORD_COMMAND, record->command);
    if (command && record->end >= record->start)
        command->compile = record;
}

static void read_samples(struct recording *recording, const struct record_view *entry)
{
    const struct samples_record *record = entry->words;
    struct traced_command *command = find(recording, entry, RECORD_COMMAND, record->command);
    if (!command)
        return;
    struct traced_samples *samples = allocate(1, sizeof *samples);
    *samples = (struct traced_samples){command->samples, record, entry->texts[0], entry->texts[1]};
    list_add(&recording->samples, samples);
    command->samples = samples;
}

static void read_counts(struct recording *recording, const struct record_view *entry)
{
    const struct counts_record *record = entry->words;
    struct record_view owner = *entry;
    FOR_EACH (const struct traced_process, process, recording->processes)
        if (process->stream == record->stream)
            owner.origin.process = process;
    struct traced_command *command = find(recording, &owner, RECORD_COMMAND, record->command);
    if (!command || record->counts.outcome >= COUNTING_OUTCOMES)
        return;
    command->counts = &record->counts;
    struct traced_process *process = recording->processes.items[owner.origin.process->number];
    if (record->counts.end > record->counts.start)
        list_add(&process->rehearsals, (void *)&record->counts);
}

static void read_arguments(struct recording *recording, const struct record_view *entry)
{
    struct traced_arguments *arguments = allocate(1, sizeof *arguments);
    *arguments = (struct traced_arguments){entry->words, entry->texts[0]};
    list_add(&recording->arguments, arguments);
    struct traced_object *kernel = find(recording, entry, RECORD_OBJECT, arguments->record->kernel);
    if (kernel)
        kernel->arguments = arguments;
}

static void read_peaks(struct recording *recording, const struct record_view *entry)
{
    struct traced_peaks *peaks = allocate(1, sizeof *peaks);
    *peaks = (struct traced_peaks){*(const struct peaks_record *)entry->words, entry->texts[0], entry->texts[1]};
    list_add(&recording->peaks, peaks);
}

static const struct {
    size_t size;
    void (*read)(struct recording *, const struct record_view *);
} readers[RECORD_TYPES] = {
#define READER(TYPE, name) [RECORD_##TYPE] = {sizeof(struct name##_record), read_##name}
    READER(RUN, run),       READER(EXIT, exit),           READER(REFERENCE, reference), READER(PROCESS, process),
    READER(DEVICE, device), READER(OBJECT, object),       READER(RELEASE, release),     READER(CALL, call),
    READER(BUILD, build),   READER(LINK, link),           READER(LIMITS, limits),       READER(COMMAND, command),
    READER(TIMING, timing), READER(COMPILE, compile),     READER(SAMPLES, samples),     READER(COUNTS, counts),
    READER(PEAKS, peaks),   READER(ARGUMENTS, arguments),
};

/* Returns whether the record is sound. */
static bool read_record(struct recording *recording, const struct traced_process *process,
                        const struct record_header *header)
{
    size_t words_size = header->words * sizeof(uint64_t);
    if (header->size % RECORD_ALIGNMENT || header->size < sizeof *header + words_size ||
        header->checksum != record_checksum(header, header->size))
        return false;
    if (header->type >= RECORD_TYPES || !readers[header->type].read)
        return true;
    const char *text = (const char *)(header + 1) + words_size, *end = (const char *)header + header->size;
    if (words_size < readers[header->type].size || (text < end && end[-1]))
        return false;
    struct record_view entry = {{process, header->thread, header->type, 0}, header + 1, {0}};
    for (size_t i = 0; i < MAX_RECORD_TEXTS; i++) {
        entry.texts[i] = text < end ? text : "";
        text += text < end ? strlen(text) + 1 : 0;
    }
    readers[header->type].read(recording, &entry);
    return true;
}

static const struct traced_process *process_of(struct recording *recording, uint64_t stream)
{
    FOR_EACH (const struct traced_process, process, recording->processes)
        if (process->stream == stream)
            return process;
    struct traced_process *process = allocate(1, sizeof *process);
    *process = (struct traced_process){.stream = stream, .name = "", .number = recording->processes.count};
    list_add(&recording->processes, process);
    return process;
}

/* Moves the offset to where the next chunk may begin, or else to the damage, and returns false. */
static bool read_chunk(struct recording *recording, size_t *offset, size_t file_size)
{
    static const struct chunk_header unwritten; /* Its process died between claiming it and using it. */
    const struct chunk_header *chunk = (const void *)(recording->bytes + *offset);
    if (memcmp(chunk, &unwritten, sizeof unwritten) == 0) {
        *offset += CHUNK_ALIGNMENT;
        return true;
    }
    if (memcmp(chunk->magic, CHUNK_MAGIC, MAGIC_SIZE) != 0 || !chunk->size || chunk->size % CHUNK_ALIGNMENT)
        return false;
    bool whole = chunk->size <= file_size - *offset;
    size_t end = whole ? *offset + (size_t)chunk->size : file_size;
    const struct traced_process *process = process_of(recording, chunk->stream);
    for (*offset += sizeof *chunk; end - *offset >= sizeof(struct record_header);) {
        const struct record_header *header = (const void *)(recording->bytes + *offset);
        if (!header->size || (!whole && header->size > end - *offset))
            break;
        if (header->size > end - *offset || !read_record(recording, process, header))
            return false;
        *offset += header->size;
    }
    *offset = end;
    return true;
}

static char *describe_damage(const char *path, size_t offset)
{
    return string_format("the recording %s is damaged at byte %zu", path, offset);
}

char *recording_parse(struct recording *recording, size_t size, const char *path)
{
    const struct recording_header *header = (const void *)recording->bytes;
    if (size < sizeof *header || memcmp(header->magic, RECORDING_MAGIC, MAGIC_SIZE) != 0)
        return string_format("%s is not a recording made by `clarion profile`", path);
    if (header->version != RECORDING_VERSION)
        return string_format("%s is a recording of version %u, and this Clarion reads version %d", path,
                             header->version, RECORDING_VERSION);
    recording->command_line = "";
    recording->lost = (int)header->lost;
    recording->cut_short = size % CHUNK_ALIGNMENT != 0;
    for (size_t offset = CHUNK_ALIGNMENT; offset + sizeof(struct chunk_header) <= size;)
        if (!read_chunk(recording, &offset, size))
            return describe_damage(path, offset);
    return recording->start ? NULL : describe_damage(path, min_size(size, CHUNK_ALIGNMENT));
}

struct recording recording_read(const char *path)
{
    size_t size;
    struct recording recording = {.bytes = read_large_file(path, &size)};
    if (!recording.bytes)
        fail(STATUS_USAGE, "cannot read %s: %s", path, strerror(errno));
    const char *fault = recording_parse(&recording, size, path);
    if (fault)
        fail(STATUS_USAGE, "%s", fault);
    return recording;
}

static void keep(void *item)
{
    (void)item;
}

void recording_free(struct recording *recording)
{
    tree_free(recording->by_id, keep);
    FOR_EACH (struct traced_object, object, recording->objects)
        free(object->inputs.items);
    FOR_EACH (struct traced_process, process, recording->processes)
        free(process->rehearsals.items);
    struct list lists[] = {recording->processes, recording->devices,  recording->objects,    recording->builds,
                           recording->calls,     recording->commands, recording->references, recording->samples,
                           recording->peaks,     recording->arguments};
    for (size_t i = 0; i < ARRAY_LENGTH(lists); i++)
        list_free_all(&lists[i]);
    free(recording->bytes);
}

bool command_was_accepted(const struct traced_command *command)
{
    return !command->call || !command->call->record->status;
}

bool command_was_timed(const struct traced_command *command)
{
    const struct timing_record *timing = command->timing;
    return command->call && timing && timing->start && timing->end >= timing->start;
}

uint64_t command_duration(const struct traced_command *command)
{
    return command_was_timed(command) ? command->timing->end - command->timing->start : 0;
}

const char *command_name(const struct traced_command *command)
{
    return command->record->kind == COMMAND_KERNEL && command->object ? command->object->text : command->function;
}

const char *device_name(const struct traced_device *device)
{
    return device ? device->name : "";
}

uint64_t compile_duration(const struct traced_command *command)
{
    return command && command->compile ? command->compile->end - command->compile->start : 0;
}

uint64_t counting_between(const struct traced_process *process, uint64_t start, uint64_t end)
{
    const struct launch_counts *const *rehearsals = (const struct launch_counts *const *)process->rehearsals.items;
    size_t first = 0;
    for (size_t last = process->rehearsals.count; first < last;) {
        size_t middle = (first + last) / 2;
        if (rehearsals[middle]->end <= start)
            first = middle + 1;
        else
            last = middle;
    }
    uint64_t time = 0;
    for (size_t i = first; i < process->rehearsals.count && rehearsals[i]->start < end; i++)
        time += (rehearsals[i]->end < end ? rehearsals[i]->end : end) -
                (rehearsals[i]->start > start ? rehearsals[i]->start : start);
    return time < end - start ? time : end - start;
}

uint64_t call_duration(const struct traced_call *call)
{
    const struct call_record *record = call->record;
    uint64_t whole = record->end - record->start, other = compile_duration(call->command);
    if (record->activity == ACTIVITY_WAIT)
        other += counting_between(call->origin.process, record->start, record->end);
    return whole > other ? whole - other : 0;
}

bool recording_has_calls(const struct recording *recording)
{
    FOR_EACH (const struct traced_process, process, recording->processes)
        if (process->pid) /* The others are this command's own. */
            return true;
    return false;
}

int order_by_thread(const struct origin *a, const struct origin *b)
{
    return a->process != b->process ? ORDER(a->process->stream, b->process->stream) : ORDER(a->thread, b->thread);
}

static int compare_by_thread(const void *left, const void *right)
{
    const struct traced_call *a = *(void *const *)left, *b = *(void *const *)right;
    int order = order_by_thread(&a->origin, &b->origin);
    return order ? order : ORDER(a->record->start, b->record->start);
}

struct list calls_by_thread(const struct recording *recording)
{
    struct list calls = {0};
    FOR_EACH (struct traced_call, call, recording->calls)
        list_add(&calls, call);
    list_sort(&calls, compare_by_thread);
    return calls;
}
