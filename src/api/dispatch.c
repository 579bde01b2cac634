/* The table through which the ICD loader calls the driver. */
#include "api/dispatch.h"

#define ENTRY(name) .icd.name = name

const struct dispatch_table dispatch_table = {
    /* Programs and kernels */
    .SUGGESTED_LOCAL_SIZE_ENTRY = NULL,
};
