/* The queries of a device that its record of capabilities answers, which is their subject. */
#ifndef CLARION_API_CAPABILITY_INFO_H
#define CLARION_API_CAPABILITY_INFO_H

#include "api/info.h"

extern const struct info_row capability_info[];

#endif
