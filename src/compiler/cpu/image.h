/* Lays LLVM's object file out as the image of abi/cpu_image.h. */
#ifndef CLARION_COMPILER_IMAGE_H
#define CLARION_COMPILER_IMAGE_H

#include <stddef.h>

/* The image's struct cpu_kernel, in the object file. */
#define CPU_KERNEL_SYMBOL "clarion_kernel"
/* And its array of struct cpu_place, if it is to be sampled. */
#define CPU_PLACES_SYMBOL "clarion_places"

struct image_file {
    void *bytes;
    size_t size;
};

/* The object is ELF, for x86-64 or AArch64. */
struct image_file make_image(const void *object);

#endif
