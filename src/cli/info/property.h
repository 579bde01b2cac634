/* The properties of platforms and devices: when each may be asked for, and how to read the answer. */
#ifndef CLARION_CLI_INFO_PROPERTY_H
#define CLARION_CLI_INFO_PROPERTY_H

#include "cli/opencl/api.h"
#include "cli/support/report.h"

/* What one element of an answer is. */
enum value_type {
    TYPE_TEXT,
    TYPE_WORDS, /* text that is a list, separated by spaces or semicolons */
    TYPE_BOOL,
    TYPE_UINT,
    TYPE_ULONG,
    TYPE_SIZE,
    TYPE_HEX,     /* a cl_uint */
    TYPE_BITS,    /* a bit field, with names */
    TYPE_VERSION, /* a cl_version */
    TYPE_NAME_VERSION,
    TYPE_UUID,
    TYPE_PCI_ADDRESS,
    TYPE_AMD_TOPOLOGY,
    TYPE_DOT_ACCELERATION,
    TYPE_QUEUE_FAMILY,
    TYPE_STRING_POINTER,
};

/* Lists of these end with {0}. For TYPE_BITS a value is a mask. */
struct value_name {
    cl_ulong value;
    const char *name;
};

struct property {
    const char *name;
    cl_uint query;
    enum value_type type;
    /* It may be asked for from this version on (120 is 1.2), or with this extension; always if it has neither. */
    int since;
    const char *extension;
    cl_device_info needs; /* and only if the device answers this query with other than zero */
    bool gpu_only;
    bool is_list;
    const char *unit;
    const struct value_name *names;
    const char *section; /* it starts this section */
};

/* Each ends with {0}. */
extern const struct property platform_properties[], device_properties[];

/* The answer as JSON, or NULL if it is too short. A NUL follows the bytes. */
json_t *property_decode(const struct property *property, const void *bytes, size_t size);
/* That JSON as text for people, which the caller frees. */
char *property_show(const struct property *property, const json_t *value);

#endif
