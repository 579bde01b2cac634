/* Of two zeros, `fmin` and `fmax` give their first argument on a CPU. LLVM leaves that open: it folds constants one
 * way, and swaps the operands of x86's instructions as it likes. */
#ifndef CLARION_COMPILER_EXTREMA_H
#define CLARION_COMPILER_EXTREMA_H

#include "compiler/support/edit.h"

/* Keeps the inliner from folding them. */
void hide_extrema(LLVMValueRef function);

/* After inlining and before the optimiser: writes out each one that could meet two zeros. */
void define_extrema(LLVMValueRef function);

/* After the optimiser: a running maximum that starts as a number stays one, and then takes one instruction. */
void skip_tests_for_nan(LLVMValueRef function);

/* For NEON and PTX, LLVM makes a minimum of `x < 0 ? x : 0`, which gives -0 for -0. It leaves a test that allows
 * equality alone, so this turns the choice round. No instcombine may follow. */
void keep_signs_of_chosen_zeros(LLVMValueRef function);

#endif
