/* Loops in which a work-item may wait for another. */
#ifndef CLARION_COMPILER_WAITS_H
#define CLARION_COMPILER_WAITS_H

#include "compiler/passes/work_item.h"

/* A loop may wait if its exit depends on memory that another work-item can write, unless it is sure to end by itself.
 * Such a loop is made to read that memory anew in each turn, and to give way to other threads now and then.
 * Runs once variables are in registers, and before any load is hoisted. */
enum waiting prepare_waits(const struct item *item);

#endif
