/* Carries out a plan: makes the functions that run a packet, in a row's interior, at its edges or between barriers. */
#ifndef CLARION_COMPILER_PACKET_CODE_H
#define CLARION_COMPILER_PACKET_CODE_H

#include "compiler/cpu/groups.h"
#include "compiler/cpu/object.h"
#include "compiler/vectorize/widen.h"

struct widen_options options_at_width(const struct variant *variant, const struct machine *machine, unsigned width);

/* It corrects the plan where rows or packets could not be joined. */
struct group_code make_packet_code(struct item *item, const struct machine *machine, struct plan *plan);

#endif
