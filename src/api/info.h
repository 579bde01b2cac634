/* The clGet...Info calls. Each is a table, and one function applies the rules about sizes. */
#ifndef CLARION_API_INFO_H
#define CLARION_API_INFO_H

#include "api/call.h"

#include <stddef.h>

/* The last three arguments of every query. */
struct info_request {
    size_t capacity;
    void *value;
    size_t *size_ret;
};

/* An answer being put together. What does not fit is only counted. */
struct info_reply {
    char *value;
    size_t capacity, size;
};

void info_append(struct info_reply *reply, const void *bytes, size_t size);
void info_append_string(struct info_reply *reply, const char *text); /* with its NUL */
#define INFO_APPEND(reply, type, value) info_append(reply, &(type){value}, sizeof(type))

/* The answer is computed, or else constant, or else a member of the subject. A row of zeros ends a table. */
struct info_row {
    cl_uint query;
    void (*compute)(const void *subject, struct info_reply *reply);
    const void *constant;
    size_t offset, size;
};

/* A member of the wrong type fails to compile. */
#define INFO_FIELD(name, subject, type, member)                                                                        \
    {name, .offset = offsetof(subject, member),                                                                        \
     .size = _Generic(((subject *)0)->member, __typeof__(type): sizeof(type))}
#define INFO_CONSTANT(name, type, ...)                                                                                 \
    {name, .constant = (const type[]){__VA_ARGS__}, .size = sizeof((const type[]){__VA_ARGS__})}
#define INFO_ARRAY(name, array) {name, .constant = (array), .size = sizeof(array)}
#define INFO_STRING(name, literal) INFO_ARRAY(name, "" literal)
#define INFO_EMPTY(name) {name, .constant = ""}
#define INFO_COMPUTED(name, function) {name, .compute = (function)}

/* For a subject that is an object. */
void info_reference_count(const void *subject, struct info_reply *reply);

bool info_has(const struct info_row *table, cl_uint query);

/* Returns the call's status: CL_INVALID_VALUE for a query that is not in the table, or for too little room. */
cl_int info_answer(struct call *call, const struct info_row *table, const void *subject, cl_uint query,
                   struct info_request request);

#endif
