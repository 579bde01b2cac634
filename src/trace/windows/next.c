/* Nothing can be preloaded here, so calls come only through a loader, which starts its layers one at a time. */
#include "trace/hooks.h"

static cl_icd_dispatch next_table;
static bool have_next;

bool next_offer(const cl_icd_dispatch *table)
{
    if (have_next)
        return false;
    next_table = *table;
    return have_next = true;
}

const cl_icd_dispatch *next(void)
{
    return &next_table;
}
