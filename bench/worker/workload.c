#include "workload.h"

#include <string.h>

static const struct workload *const lists[] = {
    simulation_workloads, image_workloads, signal_workloads, graph_workloads, ray_workloads, NULL,
};

const struct workload *find_workload(const char *name)
{
    for (int i = 0; lists[i]; i++)
        for (const struct workload *workload = lists[i]; workload->name; workload++)
            if (strcmp(workload->name, name) == 0)
                return workload;
    return NULL;
}
