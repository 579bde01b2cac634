#ifndef CLARION_COMPILER_MERGE_H
#define CLARION_COMPILER_MERGE_H

/* Joins LLVM's object files into one for make_image, in which each refers to the others' symbols directly. */
const char *merge_objects(const char *const *objects, unsigned count);

#endif
