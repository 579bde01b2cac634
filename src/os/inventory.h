/* What Windows records of its drivers and devices. No other system has these functions. */
#ifndef CLARION_OS_INVENTORY_H
#define CLARION_OS_INVENTORY_H

#include <stdbool.h>
#include <stdint.h>

#define OS_VENDORS_KEY "SOFTWARE\\Khronos\\OpenCL\\Vendors"

enum os_hive { OS_OF_MACHINE, OS_OF_32_BIT_PROGRAMS, OS_OF_USER };

struct os_value {
    const char *name;
    bool is_number; /* a DWORD */
    uint32_t number;
};

/* Visits the values of a key in the registry. */
void os_list_values(enum os_hive hive, const char *key, void (*visit)(const struct os_value *value, void *data),
                    void *data);

/* A display adapter that is present, or a part of its driver that has a key of its own. */
struct os_adapter {
    const char *name;
    unsigned vendor;     /* on the PCI bus, or 0 */
    const char *library; /* its OpenCL driver, or null */
    bool needs_restart;  /* Its library may not match the driver that is running. */
};

void os_list_adapters(void (*visit)(const struct os_adapter *adapter, void *data), void *data);

/* The caller frees these results, which may be null. */

/* The file of this name that a program loads, unless one lies beside it. */
char *os_find_system_library(const char *name);
/* One that the library needs, directly or not, and that is not found. This loads those that are. */
char *os_find_missing_library(const char *path);

#endif
