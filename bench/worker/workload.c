#include "workload.h"

#include <err.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct family {
    const char *name;
    const struct workload *workloads;
} families[] = {
    {"simulation", simulation_workloads}, {"image", image_workloads},     {"signal", signal_workloads},
    {"graph", graph_workloads},           {"ray_tracing", ray_workloads}, {0},
};

const struct workload *find_workload(const char *name)
{
    for (const struct family *family = families; family->name; family++)
        for (const struct workload *workload = family->workloads; workload->name; workload++)
            if (strcmp(workload->name, name) == 0)
                return workload;
    errx(EXIT_FAILURE, "there is no kernel named %s", name);
}

void list_workloads(void (*function)(const char *family, const char *name))
{
    for (const struct family *family = families; family->name; family++)
        for (const struct workload *workload = family->workloads; workload->name; workload++)
            function(family->name, workload->name);
}

static bool read_element(FILE *file, enum element element, double *value)
{
    union {
        cl_float real;
        cl_int whole;
        cl_uchar byte;
    } stored = {0};
    bool was_read = fread_unlocked(&stored, element == BYTES ? 1 : 4, 1, file);
    *value = (double[]){[FLOATS] = stored.real, [INTS] = stored.whole, [BYTES] = stored.byte}[element];
    return was_read;
}

bool outputs_agree(const struct workload *workload, const char *first_path, const char *second_path)
{
    FILE *first = fopen(first_path, "rb"), *second = fopen(second_path, "rb");
    if (!first || !second)
        err(EXIT_FAILURE, "cannot open an output");
    double count = 0, differing = 0, a, b;
    bool has_content = false;
    while (read_element(first, workload->element, &a) && read_element(second, workload->element, &b)) {
        double scale = workload->element == FLOATS && fabs(a) > 1 ? fabs(a) : 1;
        count++;
        differing += !(fabs(a - b) / scale <= workload->tolerance);
        has_content |= a != 0;
    }
    fclose(first);
    fclose(second);
    return has_content && differing <= workload->outliers * count;
}
