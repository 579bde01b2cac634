/* Collects the programs that tests run, so that tests/ptx can compile them all for a GPU afterwards. */
#ifndef CLARION_TESTS_KEPT_PROGRAMS_H
#define CLARION_TESTS_KEPT_PROGRAMS_H

#include <CL/cl.h>

/* Saves the binary in the folder that CLARION_TEST_PROGRAMS names, if that is set. Equal programs share a file. */
void keep_program_of(cl_kernel kernel);

#endif
