#ifndef CLARION_OS_POSIX_OWN_GROUP_H
#define CLARION_OS_POSIX_OWN_GROUP_H

#include <stdbool.h>
#include <sys/types.h>

/* Whether this is the group that many systems make for each user: it has the user's name, and no other member. */
bool is_own_group(gid_t group);

#endif
