/* Work-items that resample a row read near each other, in a pattern that only the run shows. The lanes of a register
 * then pick from one window of memory, which starts at the element of its first or last lane. */
#ifndef CLARION_COMPILER_WINDOW_H
#define CLARION_COMPILER_WINDOW_H

#include "abi/cpu_level.h"
#include "compiler/analysis/divergence.h"

/* Whether a scattered load's index is a position that was scaled. */
bool resamples_row(const struct divergence *divergence, LLVMValueRef access);

struct window {
    LLVMValueRef holds; /* every lane's element is inside, and the windows can be read */
    LLVMValueRef starts[MAX_PACKET_WIDTH], offsets;
    uint64_t bytes;
};

struct widener;
/* Returns false, with no test made, if the target or the address does not allow it. */
bool open_window(struct widener *w, LLVMValueRef load, struct window *window);

#endif
