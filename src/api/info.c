#include "api/info.h"

#include <string.h>

void info_append(struct info_reply *reply, const void *bytes, size_t size)
{
    if (reply->value && size && reply->size + size <= reply->capacity)
        memcpy(reply->value + reply->size, bytes, size);
    reply->size += size;
}

void info_append_string(struct info_reply *reply, const char *text)
{
    info_append(reply, text, strlen(text) + 1);
}

void info_reference_count(const void *subject, struct info_reply *reply)
{
    INFO_APPEND(reply, cl_uint, object_references(subject));
}

static const struct info_row *find_row(const struct info_row *table, cl_uint query)
{
    for (const struct info_row *row = table; row->query; row++)
        if (row->query == query)
            return row;
    return NULL;
}

bool info_has(const struct info_row *table, cl_uint query)
{
    return find_row(table, query) != NULL;
}

cl_int info_answer(struct call *call, const struct info_row *table, const void *subject, cl_uint query,
                   struct info_request request)
{
    const struct info_row *row = find_row(table, query);
    if (!api_require(call, row, CL_INVALID_VALUE, "param_name 0x%x is not a query of this call", query))
        return call->status;
    struct info_reply reply = {.value = request.value, .capacity = request.capacity};
    if (row->compute)
        row->compute(subject, &reply);
    else
        info_append(&reply, row->constant ? row->constant : (const char *)subject + row->offset, row->size);
    if (request.value && reply.size > request.capacity)
        api_error(call, CL_INVALID_VALUE, "param_value_size is %zu, but the answer to 0x%x takes %zu bytes",
                  request.capacity, query, reply.size);
    else if (request.size_ret)
        *request.size_ret = reply.size;
    return call->status;
}
