#include "os/machine.h"

#include "util/numbers.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#define CGROUP_ROOT "/sys/fs/cgroup"

/* Empty if there is no such file. */
static const char *read_start(const char *path, char *text, size_t size)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t length = file < 0 ? 0 : read(file, text, size - 1);
    text[length > 0 ? length : 0] = '\0';
    if (file >= 0)
        close(file);
    return text;
}

uint32_t os_arm_signature(void)
{
    char text[32];
    read_start("/sys/devices/system/cpu/cpu0/regs/identification/midr_el1", text, sizeof text);
    return (uint32_t)strtoul(text, NULL, 16);
}

unsigned os_processor_megahertz(void)
{
    char text[512];
    read_start("/sys/devices/system/cpu/cpu0/cpufreq/cpuinfo_max_freq", text, sizeof text);
    unsigned long kilohertz = strtoul(text, NULL, 10);
    if (kilohertz)
        return (unsigned)(kilohertz / 1000);
    const char *line = strstr(read_start("/proc/cpuinfo", text, sizeof text), "cpu MHz");
    return line ? (unsigned)strtoul(line + strcspn(line, "0123456789"), NULL, 10) : 0;
}

/* Not sysconf's figure, which in a virtual machine can be the sum over the whole package. */
size_t os_processor_cache_size(void)
{
    for (int index = 3; index >= 0; index--) {
        char path[64], text[32];
        snprintf(path, sizeof path, "/sys/devices/system/cpu/cpu0/cache/index%d/size", index);
        size_t size = strtoul(read_start(path, text, sizeof text), NULL, 10) * KIB;
        if (size)
            return size;
    }
    return MIB;
}

/* The number at a position in a group's file; 0 for none, as for "max" and -1. */
static size_t read_limit(const char *group, const char *file, unsigned position)
{
    char *path, text[64];
    if (asprintf(&path, "%s/%s", group, file) < 0)
        return 0;
    read_start(path, text, sizeof text);
    free(path);
    long long number = 0;
    for (char *next = text; position + 1 > 0; position--)
        number = strtoll(next, &next, 10);
    return number > 0 ? (size_t)number : 0;
}

/* Where each version of control groups keeps the limits. Version 2 has one hierarchy, with no controller's name. */
static const struct hierarchy {
    const char *controller;
    const char *quota_file, *period_file;
    unsigned period_position;
    const char *memory_file;
} hierarchies[] = {
    {"", "cpu.max", "cpu.max", 1, "memory.max"},
    {"cpu", "cpu.cfs_quota_us", "cpu.cfs_period_us", 0, NULL},
    {"memory", NULL, NULL, 0, "memory.limit_in_bytes"},
};

static void apply_limits(struct allowance *allowance, const struct hierarchy *hierarchy, const char *group)
{
    size_t quota = hierarchy->quota_file ? read_limit(group, hierarchy->quota_file, 0) : 0;
    size_t period = quota ? read_limit(group, hierarchy->period_file, hierarchy->period_position) : 0;
    if (period)
        allowance->core_count = (unsigned)min_size(allowance->core_count, divide_up(quota, period));
    size_t memory = hierarchy->memory_file ? read_limit(group, hierarchy->memory_file, 0) : 0;
    if (memory)
        allowance->memory = min_size(allowance->memory, memory);
}

/* In a container the group's own folder may be mounted as the root, which the walk reaches last. */
static void apply_group(struct allowance *allowance, const struct hierarchy *hierarchy, const char *path)
{
    char *group;
    if (asprintf(&group, CGROUP_ROOT "/%s%s", hierarchy->controller, strcmp(path, "/") != 0 ? path : "") < 0)
        return;
    size_t root_length = strlen(CGROUP_ROOT "/") + strlen(hierarchy->controller);
    for (char *end = strchr(group, '\0'); end; end = strrchr(group + root_length, '/')) {
        *end = '\0';
        apply_limits(allowance, hierarchy, group);
    }
    free(group);
}

/* A line of /proc/self/cgroup is "NUMBER:CONTROLLER,CONTROLLER:PATH". */
static void apply_membership(struct allowance *allowance, char *line)
{
    strsep(&line, ":");
    char *controllers = strsep(&line, ":");
    for (const char *controller; line && (controller = strsep(&controllers, ","));)
        for (size_t i = 0; i < ARRAY_LENGTH(hierarchies); i++)
            if (!strcmp(controller, hierarchies[i].controller))
                apply_group(allowance, &hierarchies[i], line);
}

struct allowance os_allowance(void)
{
    struct allowance allowance = {.memory = (size_t)get_phys_pages() * (size_t)sysconf(_SC_PAGESIZE)};
    os_cores_of_process(&allowance.cores);
    allowance.core_count = cores_count(&allowance.cores);

    /* Lines and paths are on the heap, since the application's thread may have a very small stack. */
    FILE *memberships = fopen("/proc/self/cgroup", "re");
    if (!memberships)
        return allowance;
    char *line = NULL;
    for (size_t size = 0; getline(&line, &size, memberships) > 0;) {
        line[strcspn(line, "\n")] = '\0';
        apply_membership(&allowance, line);
    }
    free(line);
    fclose(memberships);
    return allowance;
}
