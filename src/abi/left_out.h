/* How `clarion doctor` asks the driver about the GPUs that it does not offer. */
#ifndef CLARION_ABI_LEFT_OUT_H
#define CLARION_ABI_LEFT_OUT_H

/* For clGetExtensionFunctionAddressForPlatform. */
#define LEFT_OUT_FUNCTION "clarionGetLeftOutGpu"

/* Returns the reason and gives the GPU's name, or returns NULL beyond the last. */
typedef const char *left_out_function(unsigned index, const char **name);

#endif
