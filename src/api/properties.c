#include "api/properties.h"

static const cl_properties *find_name(const cl_properties *list, size_t stride, cl_properties name)
{
    for (; list && *list; list += stride)
        if (*list == name)
            return list;
    return NULL;
}

cl_properties find_bad_property(const cl_properties *list, const cl_properties *known)
{
    for (const cl_properties *entry = list; entry && *entry; entry += 2)
        if (!find_name(known, 1, *entry) || find_name(list, 2, *entry) != entry)
            return *entry;
    return 0;
}

cl_properties property_value(const cl_properties *list, cl_properties name, cl_properties fallback)
{
    const cl_properties *entry = find_name(list, 2, name);
    return entry ? entry[1] : fallback;
}

size_t copy_properties(cl_properties *to, const cl_properties *list)
{
    if (!list)
        return 0;
    size_t length = 0;
    for (; list[length]; length += 2) {
        to[length] = list[length];
        to[length + 1] = list[length + 1];
    }
    to[length] = 0;
    return length + 1;
}
