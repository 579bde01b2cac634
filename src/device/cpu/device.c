/* The CPU device: its description and its table of operations. */
#include "device/cpu/cpu.h"
#include "device/cpu/launch.h"
#include "device/cpu/level.h"
#include "device/cpu/processor.h"
#include "device/cpu/transfer.h"
#include "device/reported_memory.h"
#include "os/machine.h"
#include "toolchain/inspection.h"
#include "util/environment.h"
#include "util/numbers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Above the range of PCI's, so that no program takes the device for the processor maker's own. */
#define VENDOR_ID 0x10c1a

#define LOCAL_MEMORY_SIZE (256 * KIB)

#define PRINTF_SHARE_OF_MEMORY 4 /* a quarter */

static const struct {
    const char *name;
    cl_uint lanes;
} levels[] = {
#define LEVEL_ROW(id, name, processor, lanes) {name, lanes},
    CPU_LEVELS(LEVEL_ROW)};

static size_t printf_room;

size_t cpu_printf_room(void)
{
    return printf_room;
}

static cl_int gather(struct work *work)
{
    return work->must_gather ? work_gather(work, true) : CL_COMPLETE;
}

static cl_int run_details(struct pool *pool, struct work *work, enum work_kind kind)
{
    switch (kind) {
    case WORK_COPY: run_copy(pool, work); break;
    case WORK_FILL: run_fill(pool, work); break;
    case WORK_CALL: ((struct call_work *)work->details)->function(work->details); break;
    case WORK_LAUNCH: return cpu_run_started_launch(pool, work);
    default: break;
    }
    return CL_COMPLETE;
}

/* Each step runs as the whole's own details, so that a thread which waits for the whole helps with it. */
static cl_int run_sequence(struct pool *pool, struct work *work)
{
    struct sequence_work *sequence = work->details;
    cl_int status = CL_COMPLETE;
    for (size_t i = 0; i < sequence->count && status == CL_COMPLETE; i++) {
        struct work *step = sequence->steps[i];
        if (!step)
            continue;
        work->details = step->details;
        status = run_details(pool, work, step->kind);
    }
    work->details = sequence;
    return status;
}

static cl_int run_work(struct pool *pool, struct work *work)
{
    cl_int status = gather(work);
    if (status != CL_COMPLETE)
        return status;
    if (work->kind == WORK_LAUNCH)
        return cpu_run_launch(pool, work);
    work_started(work);
    return work->kind == WORK_SEQUENCE ? run_sequence(pool, work) : run_details(pool, work, work->kind);
}

static bool submit(struct device *device, struct work *work, bool caller_waits)
{
    return pool_submit(((struct cpu_device *)device)->pool, work, caller_waits);
}

static bool help(struct device *device, const struct awaited *awaited)
{
    return pool_help(((struct cpu_device *)device)->pool, awaited);
}

static cl_uint clock_frequency(const struct device *device)
{
    (void)device;
    return os_processor_megahertz();
}

/* Gives the model a pool, and a place on the heap. */
static struct device *create(const struct cpu_device *model, bool allows_help)
{
    struct cpu_device *cpu = malloc(sizeof *cpu);
    if (!cpu)
        return NULL;
    *cpu = *model;
    cpu->pool = pool_create(cpu->device.description.compute_units, &cpu->cores, allows_help, run_work);
    if (cpu->pool)
        return &cpu->device;
    free(cpu);
    return NULL;
}

/* Compute unit i is the set's core i. There may be more units than cores, if CLARION_THREADS says so. */
static size_t core_of_unit(const struct cores *cores, size_t unit)
{
    unit %= cores_count(cores);
    for (size_t core = 0;; core++)
        if (cores_have(cores, core) && unit-- == 0)
            return core;
}

static struct device *partition(const struct device *device, cl_uint first_unit, cl_uint unit_count)
{
    const struct cpu_device *whole = (const struct cpu_device *)device;
    struct cpu_device part = *whole;
    part.device.description.compute_units = unit_count;
    memset(&part.cores, 0, sizeof part.cores);
    for (cl_uint unit = first_unit; unit < first_unit + unit_count; unit++)
        cores_add(&part.cores, core_of_unit(&whole->cores, unit));
    return create(&part, false);
}

static void destroy(struct device *device)
{
    pool_destroy(((struct cpu_device *)device)->pool);
    free(device);
}

static const struct device_operations operations = {
    .submit = submit,
    .help = help,
    .open_program = cpu_open_program,
    .close_program = cpu_close_program,
    .prepare_launch = cpu_prepare_launch,
    .clock_frequency = clock_frequency,
    .partition = partition,
    .destroy = destroy,
};

static bool choose_level(enum cpu_level *chosen)
{
    enum cpu_level highest = *chosen = processor_level();
    const char *name = environment_text("CLARION_CPU");
    if (!name)
        return true;
    for (*chosen = 0; *chosen < CPU_LEVEL_COUNT && strcmp(name, levels[*chosen].name) != 0;)
        ++*chosen;
#define LEVEL_NAME(id, name, processor, lanes) " " name
    if (*chosen == CPU_LEVEL_COUNT)
        fprintf(stderr, "clarion: no CPU device: CLARION_CPU=%s is not one of:" HOST_LEVELS(LEVEL_NAME) "\n", name);
    else if (!processor_has_level(*chosen))
        fprintf(stderr, "clarion: no CPU device: CLARION_CPU=%s, but this processor's highest level is %s\n", name,
                levels[highest].name);
    else
        return true;
    return false;
}

static struct device_description describe(enum cpu_level level, const struct allowance *allowance)
{
    size_t memory = reported_memory(allowance->memory / 8 * 7); /* the rest is for the application and the compiler */
    struct device_description description = {
        .type = CL_DEVICE_TYPE_CPU,
        .vendor = "Clarion",
        .vendor_id = VENDOR_ID,
        .uuid = "Clarion CPU ",
        .target = target_at(level),
        .compute_units = (cl_uint)environment_number(
            "CLARION_THREADS", 1, MAX_CORES, chosen_inspections() & INSPECTION_DEBUG ? 1 : allowance->core_count),
        .max_group_size = MAX_WORK_GROUP_SIZE,
        .max_group_depth = MAX_WORK_GROUP_SIZE,
        .vector_bytes = levels[level].lanes * 4,
        .capabilities = &cpu_capabilities,
        .sub_group_size = levels[level].lanes,
        .cache_line_size = CACHE_LINE,
        .cache_size = os_processor_cache_size(),
        .global_memory_size = memory,
        .max_allocation_size = memory / 2,
        .local_memory_size = LOCAL_MEMORY_SIZE,
    };
    processor_name(description.name, sizeof description.name);
    uint32_t signature = processor_signature();
    memcpy(description.uuid + sizeof description.uuid - sizeof signature, &signature, sizeof signature);
    return description;
}

struct device *cpu_device_open(void)
{
    enum cpu_level level;
    if (!choose_level(&level))
        return NULL;
    struct allowance allowance = os_allowance();
    struct cpu_device cpu = {{&operations, describe(level, &allowance)}, .level = level, .cores = allowance.cores};
    printf_room = cpu.device.description.global_memory_size / PRINTF_SHARE_OF_MEMORY;
    return create(&cpu, true);
}
