/* Windows has cores in groups of up to 64. Here each group is one word of a set of cores. */
#ifndef CLARION_OS_WINDOWS_GROUPS_H
#define CLARION_OS_WINDOWS_GROUPS_H

#include "os/cores.h"

#include <windows.h>

/* The part of the set, which must not be empty, that is in the same group as its core of this rank. Ranks wrap round.
 */
GROUP_AFFINITY group_of_rank(const struct cores *cores, unsigned rank);

#endif
