/* The devices of every driver, and the choice among them. */
#ifndef CLARION_CLI_OPENCL_DEVICES_H
#define CLARION_CLI_OPENCL_DEVICES_H

#include "cli/opencl/drivers.h"
#include "cli/opencl/parcel.h"
#include "cli/support/report.h"

#define OWN_PLATFORM "Clarion"

/* What is said of a device such as an FPGA board. */
#define NO_COMPILER "the driver has no compiler"
#define NEEDS_IMAGE "It runs only an image that its maker's tools have built offline, for clCreateProgramWithBinary"

struct device {
    const struct driver *driver;
    cl_uint platform_position, position; /* within the driver, and within the platform */
    const char *name, *platform;
    char *label; /* "0: PLATFORM, NAME" */
    /* How every report names a device: {"index", "name", "type", "platform", "vendor", "version", "driver_version",
     * "profile", "compute_units", "memory_bytes", "library"}. Copy it before adding to it. */
    json_t *summary;
};

struct device_list {
    struct driver_list drivers;
    struct device *devices;
    size_t count;
    /* Drivers that gave no device, or not all: {"driver": its label, "library", "status", "reason", "details"}.
     * The status is a child's, or "empty" for a driver that works and has no device here. */
    json_t *problems;
};

/* Asks each driver, in a child process. Takes the list of drivers. */
struct device_list devices_find(struct driver_list drivers);
/* What most subcommands start with: finds the devices, warns of broken drivers, and keeps those that --device selects
 * (all by default). Exits if that leaves none. */
struct device_list devices_choose(void);
/* Keeps the devices that the selector matches. Exits if a part of it matches none. */
void devices_select(struct device_list *list, const char *selector);
/* Whether any problem is more than a lack of devices. */
bool devices_broken(const struct device_list *list);
void devices_warn(const struct device_list *list);
void devices_free(struct device_list *list);

/* Takes the address of a pointer to a device. The child gets only what device_open needs. */
carrier carry_device;
/* In a child: loads the device's driver and binds `cl` to it. */
cl_device_id device_open(const struct device *device, cl_platform_id *platform);

#endif
