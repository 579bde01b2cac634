/* Lists of names and values that end with a zero. */
#ifndef CLARION_API_PROPERTIES_H
#define CLARION_API_PROPERTIES_H

#include <CL/cl.h>
#include <inttypes.h>

/* The first name in the list that is repeated or not among the known, which also end with a zero; or 0 if all is well.
 * Here and below, the list may be NULL. */
cl_properties find_bad_property(const cl_properties *list, const cl_properties *known);

/* The text for its error, which takes the argument's name and that property. */
#define BAD_PROPERTY "%s has the name 0x%" PRIx64 ", which is unsupported or repeated"

cl_properties property_value(const cl_properties *list, cl_properties name, cl_properties fallback);

/* Returns the number of words, with the terminator. */
size_t copy_properties(cl_properties *to, const cl_properties *list);

#endif
