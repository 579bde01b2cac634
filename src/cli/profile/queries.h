#ifndef CLARION_CLI_PROFILE_QUERIES_H
#define CLARION_CLI_PROFILE_QUERIES_H

/* Such as "CL_DEVICE_NAME", or else the number in hexadecimal. The caller frees it. */
char *query_name(unsigned long query);

#endif
