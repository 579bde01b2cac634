/* What the driver must know of a SPIR-V module before it is translated. */
#ifndef CLARION_TOOLCHAIN_SPIRV_H
#define CLARION_TOOLCHAIN_SPIRV_H

#include <stddef.h>
#include <stdint.h>

/* Checks the framing, and puts the words in this machine's byte order. Returns null, or what is wrong. */
const char *spirv_prepare(void *module, size_t size);

/* These take a prepared module. The size is 0 if no specialisation constant has this id. */
size_t spirv_constant_size(const void *module, size_t size, uint32_t id);
void spirv_set_constant(void *module, size_t size, uint32_t id, const void *value);

#endif
