/* Makes a packet function run the packets of several neighbouring rows together. What does not depend on the row is
 * done once, so rows share loads; the rest is repeated, so their chains of arithmetic hide each other's latency. */
#ifndef CLARION_COMPILER_ROWS_H
#define CLARION_COMPILER_ROWS_H

#include "compiler/support/edit.h"

struct rows {
    unsigned count, dimension;
    unsigned packets_per_row;
    bool may_bail; /* if the rows would branch differently before any side effect */
};

enum rows_outcome { ROWS_LEFT_APART, ROWS_JOINED, ROWS_JOINED_AND_MAY_BAIL };

/* Changes nothing if the rows could take different paths. */
enum rows_outcome join_rows(LLVMValueRef function, struct rows rows);

#endif
