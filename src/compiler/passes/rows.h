/* Makes a packet function run the packets of several neighbouring rows together. What does not depend on the row is
 * done once, so rows share loads; the rest is repeated, so their chains of arithmetic hide each other's latency. */
#ifndef CLARION_COMPILER_ROWS_H
#define CLARION_COMPILER_ROWS_H

#include "compiler/support/edit.h"

struct rows {
    unsigned count, dimension;
    unsigned step; /* from one row to the next */
    unsigned packets_per_row;
    bool may_bail;       /* if the rows would branch differently before any side effect */
    bool may_take_turns; /* where they branch differently otherwise */
};

enum rows_outcome { ROWS_LEFT_APART, ROWS_JOINED, ROWS_JOINED_AND_MAY_BAIL };

/* Leaves the rows apart if they could take different paths in a way that is not allowed for. */
enum rows_outcome join_rows(LLVMValueRef function, struct rows rows);

#endif
