#include "cli/info/property.h"

#include <stdlib.h>
#include <string.h>

/* cl_device_topology_amd, which Khronos's headers lack. */
struct amd_topology {
    cl_uint type;
    cl_uchar unused[17], bus, device, function;
};

static size_t element_size(enum value_type type, size_t answer_size)
{
    switch (type) {
    case TYPE_TEXT:
    case TYPE_WORDS:
    case TYPE_UUID: return answer_size;
    case TYPE_ULONG: return sizeof(cl_ulong);
    case TYPE_BITS: return answer_size == sizeof(cl_uint) ? sizeof(cl_uint) : sizeof(cl_ulong);
    case TYPE_SIZE: return sizeof(size_t);
    case TYPE_NAME_VERSION: return sizeof(cl_name_version);
    case TYPE_PCI_ADDRESS: return sizeof(cl_device_pci_bus_info_khr);
    case TYPE_AMD_TOPOLOGY: return sizeof(struct amd_topology);
    case TYPE_DOT_ACCELERATION: return sizeof(cl_device_integer_dot_product_acceleration_properties_khr);
    case TYPE_QUEUE_FAMILY: return sizeof(cl_queue_family_properties_intel);
    case TYPE_STRING_POINTER: return sizeof(char *);
    default: return sizeof(cl_uint);
    }
}

static json_t *decode_words(const char *text)
{
    json_t *words = json_array();
    for (size_t length; *(text += strspn(text, " ;")); text += length) {
        length = strcspn(text, " ;");
        json_array_append_new(words, json_format("%.*s", (int)length, text));
    }
    return words;
}

static json_t *decode_bits(const struct value_name *names, cl_ulong bits)
{
    json_t *list = json_array();
    for (; names->name; names++) {
        if (bits & names->value)
            json_array_append_new(list, json_string(names->name));
        bits &= ~names->value;
    }
    if (bits)
        json_array_append_new(list, json_format("0x%llx", (unsigned long long)bits));
    return list;
}

static json_t *decode_number(const struct value_name *names, cl_ulong number)
{
    for (const struct value_name *entry = names; entry && entry->name; entry++)
        if (entry->value == number)
            return json_string(entry->name);
    if (names)
        return json_format("0x%llx", (unsigned long long)number);
    return number > INT64_MAX ? json_real((double)number) : json_integer((json_int_t)number);
}

static json_t *decode_version(const char *name, cl_version version)
{
    return json_format("%.*s%s%u.%u.%u", CL_NAME_VERSION_MAX_NAME_SIZE, name, *name ? " " : "",
                       CL_VERSION_MAJOR(version), CL_VERSION_MINOR(version), CL_VERSION_PATCH(version));
}

static json_t *decode_uuid(const unsigned char *bytes, size_t size)
{
    char *text = allocate(1, 1);
    for (size_t i = 0; i < size; i++)
        string_append(&text, "%s%02x", size == CL_UUID_SIZE_KHR && i >= 4 && i <= 10 && i % 2 == 0 ? "-" : "",
                      bytes[i]);
    return json_take_text(text);
}

static json_t *decode_dot_acceleration(const cl_bool *accelerated)
{
    static const char *const kinds[] = {
        "signed", "unsigned", "mixed", "saturating signed", "saturating unsigned", "saturating mixed"};
    json_t *list = json_array();
    for (size_t i = 0; i < ARRAY_LENGTH(kinds); i++)
        if (accelerated[i])
            json_array_append_new(list, json_string(kinds[i]));
    return list;
}

static json_t *decode_element(const struct property *property, const void *bytes, size_t size)
{
    const cl_uint *words = bytes;
    const cl_name_version *named = bytes;
    const struct amd_topology *topology = bytes;
    const cl_queue_family_properties_intel *family = bytes;
    switch (property->type) {
    case TYPE_TEXT: return json_take_text(string_trim(string_printable(bytes)));
    case TYPE_WORDS: return decode_words(bytes);
    case TYPE_BOOL: return json_boolean(*words);
    case TYPE_HEX: return json_format("0x%x", *words);
    case TYPE_VERSION: return decode_version("", *words);
    case TYPE_NAME_VERSION: return decode_version(named->name, named->version);
    case TYPE_UUID: return decode_uuid(bytes, size);
    case TYPE_PCI_ADDRESS: return json_format("%04x:%02x:%02x.%x", words[0], words[1], words[2], words[3]);
    case TYPE_AMD_TOPOLOGY: return json_format("%02x:%02x.%x", topology->bus, topology->device, topology->function);
    case TYPE_DOT_ACCELERATION: return decode_dot_acceleration(words);
    case TYPE_STRING_POINTER: return json_text(*(const char *const *)bytes);
    case TYPE_QUEUE_FAMILY:
        return json_format("%.*s (%u queue%s, capabilities 0x%llx)", (int)sizeof family->name, family->name,
                           family->count, plural(family->count), (unsigned long long)family->capabilities);
    default: break;
    }
    cl_ulong number = size == sizeof *words ? *words : *(const cl_ulong *)bytes;
    return property->type == TYPE_BITS ? decode_bits(property->names, number) : decode_number(property->names, number);
}

json_t *property_decode(const struct property *property, const void *bytes, size_t size)
{
    size_t step = element_size(property->type, size);
    /* Drivers often answer with the other width of integer. */
    bool is_integer = property->type == TYPE_UINT || property->type == TYPE_ULONG || property->type == TYPE_SIZE;
    if (is_integer && !property->is_list && (size == sizeof(cl_uint) || size == sizeof(cl_ulong)))
        step = size;
    if (!property->is_list)
        return size < step ? NULL : decode_element(property, bytes, step);
    json_t *list = json_array();
    for (size_t offset = 0; offset + step <= size; offset += step)
        json_array_append_new(list, decode_element(property, (const char *)bytes + offset, step));
    return list;
}

static char *show_number(const struct property *property, double number)
{
    char *text = string_format("%.0f", number);
    if (property->unit)
        string_append(&text, " %s", property->unit);
    if (property->unit && strcmp(property->unit, "bytes") == 0 && number >= 1024 && number < 0x1p63) {
        char *rounded = string_bytes((uint64_t)number);
        string_append(&text, " (%s)", rounded);
        free(rounded);
    }
    return text;
}

char *property_show(const struct property *property, const json_t *value)
{
    if (json_is_number(value))
        return show_number(property, json_number_value(value));
    if (json_is_boolean(value))
        return string_format("%s", json_is_true(value) ? "yes" : "no");
    if (json_string_length(value))
        return string_format("%s", json_string_value(value));
    const char *separator = property->type == TYPE_WORDS ? " " : ", ";
    if (property->type == TYPE_NAME_VERSION)
        separator = "\n";
    char *text = NULL;
    size_t i;
    json_t *element;
    json_array_foreach (value, i, element) {
        char *part = property_show(property, element);
        string_append(&text, "%s%s", i ? separator : "", part);
        free(part);
    }
    return text ? text : string_format("none");
}
