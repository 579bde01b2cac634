/* Tells the user of a fault. */
#include "device/cpu/check/state.h"

#include "os/file.h"
#include "util/environment.h"

#include <errno.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

/* A program that ignores errors may repeat one launch for ever. */
enum { MOST_REPORTS = 20 };

bool stop_launch(struct checked_launch *checked, cl_int status)
{
    if (atomic_exchange(&checked->checker.has_stopped, true))
        return false;
    checked->status = status;
    return true;
}

static void append_to_log(const char *text)
{
    const char *path = environment_text("CLARION_CHECK_LOG");
    if (!path)
        return;
    struct os_file log;
    bool is_open = os_file_open(&log, path, OS_FILE_APPEND);
    if (!is_open || !os_file_write(log, text, strlen(text)))
        fprintf(stderr, "clarion: cannot write %s: %s\n", path, strerror(errno));
    if (is_open)
        os_file_close(log);
}

static void publish(struct text *report)
{
    static _Atomic uint64_t count;
    uint64_t number = ++count;
    const char *text =
        report->failed ? "clarion: a kernel has a fault; memory is too short to say more\n" : report->data;
    if (number <= MOST_REPORTS)
        fputs(text, stderr);
    else if (number == MOST_REPORTS + 1)
        fprintf(stderr, "clarion: there are more than %d faults, and the rest are not shown\n", MOST_REPORTS);
    append_to_log(text);
    text_free(report);
}

static void print_ids(struct text *report, const char *before, const uint64_t ids[3], uint32_t dimensions)
{
    text_print(report, "%s(", before);
    for (uint32_t dimension = 0; dimension < dimensions && dimension < 3; dimension++)
        text_print(report, "%s%" PRIu64, dimension ? ", " : "", ids[dimension]);
    text_print(report, ")");
}

/* The site is null where the work-item is nowhere in the kernel. */
static void print_deed_in_group(struct text *report, const struct checked_launch *checked, const char *deed,
                                uint64_t group_number, uint32_t item, const struct check_site *site)
{
    const struct launch *range = &checked->launch.range;
    uint64_t group[3], group_size[3], local[3], global[3], rest = item;
    find_group(range, group_number, group, group_size);
    for (int dimension = 0; dimension < 3; dimension++) {
        local[dimension] = rest % group_size[dimension];
        rest /= group_size[dimension];
        global[dimension] =
            range->global_offset[dimension] + group[dimension] * range->local_size[dimension] + local[dimension];
    }
    text_print(report, "  %s by work-item", deed);
    print_ids(report, " ", global, range->work_dim);
    if (checked->metadata->flags & KERNEL_USES_GROUPS) {
        print_ids(report, ", which is ", local, range->work_dim);
        print_ids(report, " of group ", group, range->work_dim);
    }
    text_print(report, "\n");
    if (site)
        text_print(report, "%s",
                   *site->position ? site->position
                                   : "    at an unknown line: the program came as a binary or SPIR-V without lines\n");
}

static void print_deed(struct text *report, const struct checked_thread *thread, const char *deed, uint32_t item,
                       const struct check_site *site)
{
    print_deed_in_group(report, thread->checked, deed, thread->group_number, item, site);
}

static const char *name_of_origin(const struct access *access)
{
    uint32_t origin = access->bounds.origin;
    if ((origin & ORIGIN_INDEX) != ORIGIN_NAMELESS)
        return access->site->names[origin & ORIGIN_INDEX];
    if (origin & ORIGIN_NULL)
        return "a pointer";
    return origin & ORIGIN_SHARED ? "an allocation of shared virtual memory" : "the program's variables";
}

static void print_place(struct text *report, const struct access *access)
{
    struct bounds bounds = access->bounds;
    text_print(report, "  %" PRIu64 " byte%s at ", access->bytes, access->bytes == 1 ? "" : "s");
    if (bounds.origin & ORIGIN_UNKNOWN) {
        text_print(report, "address 0x%" PRIx64 ", where the process has no %s memory\n", bounds.offset,
                   access->bits & ACCESS_WRITES ? "writable" : "readable");
        return;
    }
    text_print(report, "offset %" PRId64 " of %s, which ", (int64_t)bounds.offset, name_of_origin(access));
    if (bounds.origin & ORIGIN_NULL)
        text_print(report, "is null\n");
    else
        text_print(report, "has %" PRIu64 " bytes%s\n", bounds.size,
                   bounds.origin & ORIGIN_READ_ONLY && access->bits & ACCESS_WRITES ? " and is read-only" : "");
}

static const char *deed_of(uint32_t bits)
{
    if (bits & ACCESS_ATOMIC)
        return bits & ACCESS_WRITES ? "written atomically" : "read atomically";
    return bits & ACCESS_WRITES ? "written" : "read";
}

static const char *fault_of(const struct access *access)
{
    struct bounds bounds = access->bounds;
    if (bounds.origin & ORIGIN_NULL)
        return "access through a null pointer";
    if (access->bytes <= bounds.size && bounds.offset <= bounds.size - access->bytes)
        return "write to read-only memory";
    return access->bits & ACCESS_WRITES ? "write out of bounds" : "read out of bounds";
}

static bool begin_report(struct text *report, const struct checked_thread *thread, const char *fault)
{
    if (!stop_launch(thread->checked, CL_OUT_OF_RESOURCES))
        return false;
    text_print(report, "clarion: %s in kernel '%s'\n", fault, thread->checked->name);
    return true;
}

void report_access(const struct checked_thread *thread, const struct access *access)
{
    struct text report = {0};
    if (!begin_report(&report, thread, fault_of(access)))
        return;
    print_place(&report, access);
    print_deed(&report, thread, deed_of(access->bits), access->item, access->site);
    publish(&report);
}

void report_race(const struct checked_thread *thread, const struct access *access, struct footprint earlier)
{
    struct text report = {0};
    if (!begin_report(&report, thread, "race on local memory"))
        return;
    print_place(&report, access);
    print_deed(&report, thread, deed_of(earlier.bits), earlier.item, earlier.site);
    print_deed(&report, thread, deed_of(access->bits), access->item, access->site);
    text_print(&report, "  with no barrier between them\n");
    publish(&report);
}

void report_global_race(const struct checked_thread *thread, const struct access *access, uint64_t earlier_group,
                        const struct access *earlier)
{
    struct text report = {0};
    if (!begin_report(&report, thread, "race on global memory"))
        return;
    print_place(&report, access);
    print_deed_in_group(&report, thread->checked, deed_of(earlier->bits), earlier_group, earlier->item, earlier->site);
    print_deed(&report, thread, deed_of(access->bits), access->item, access->site);
    text_print(&report, "  and nothing decides which comes first\n");
    publish(&report);
}

void report_unwritten(const struct checked_thread *thread)
{
    static const char *const deeds[] = {[USE_IN_CONDITION] = "used in a condition",
                                        [USE_AS_INDEX] = "used as an index",
                                        [USE_AS_RESULT] = "stored in global memory"};
    struct unwritten_use use = thread->unwritten;
    struct text report = {0};
    if (!begin_report(&report, thread, "use of a value that was never written"))
        return;
    uint32_t origin = use.mark - 1;
    text_print(&report, "  it comes from %s\n",
               use.mark == MARK_OF_UNNAMED ? "a private or local variable" : use.site->names[origin]);
    print_deed(&report, thread, deeds[use.use], use.item, use.site);
    if (use.use != USE_AS_RESULT && origin < thread->local_count && thread->locals[origin].marks)
        text_print(&report, "  if another work-item is to write it, a barrier is missing\n");
    publish(&report);
}

void report_barrier(const struct checked_thread *thread, const struct check_site *barrier, uint32_t item,
                    const struct check_site *other_barrier, uint32_t other_item)
{
    struct text report = {0};
    if (!begin_report(&report, thread, "barrier that not all work-items reach"))
        return;
    print_deed(&report, thread, "reached", item, barrier);
    print_deed(&report, thread, other_barrier ? "but another was reached" : "but the kernel's end was reached",
               other_item, other_barrier);
    publish(&report);
}
