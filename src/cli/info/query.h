#ifndef CLARION_CLI_INFO_QUERY_H
#define CLARION_CLI_INFO_QUERY_H

#include "cli/info/property.h"
#include "cli/opencl/devices.h"

/* Asks, in a child process, for each property in one of the two tables that the device or its platform should have.
 * Returns an object by property name. A query that failed has the value {"error": why}. */
json_t *query_properties(const struct device *device, const struct property *table);

#endif
