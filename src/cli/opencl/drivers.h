/* Which drivers there are, by the rules of the ICD loaders. Nothing is loaded here. */
#ifndef CLARION_CLI_OPENCL_DRIVERS_H
#define CLARION_CLI_OPENCL_DRIVERS_H

#include "cli/opencl/api.h"
#include "os/opencl.h"

struct driver_list {
    struct driver *drivers;
    size_t count;
};

/* The drivers that the environment names, or else the system's (loader/search.h); then the loader, in
 * case it is a driver itself; then Clarion's own. No library appears twice. */
struct driver_list drivers_find(const char *vendors_folder);
void drivers_free(struct driver_list *list);

/* What to call it in a message: its .icd file, or else its library. */
const char *driver_label(const struct driver *driver);

#endif
