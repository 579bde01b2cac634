/* Where each pointer leads. A global pointer is a GPU's address. Any other is a tag above an offset into an array, so
 * all have one form, and casts between them change nothing. An access whose pointer can be traced to one memory tests
 * no tag, and computes its index with 32 bits. */
#ifndef CLARION_COMPILER_GPU_VULKAN_PLACES_H
#define CLARION_COMPILER_GPU_VULKAN_PLACES_H

#include "compiler/gpu/vulkan/shader.h"

/* The upper words. No GPU has such addresses. */
enum { PRIVATE_TAG = 0x20000000, LOCAL_TAG = 0x40000000 };

enum { LARGEST_UNIT = 16, UNIT_SIZES = 5 };

struct places {
    struct shader *shader;
    LLVMBuilderRef builder;
    struct map variables; /* to their struct variable */
    value_list all_variables;
    bool has_local_memory, has_common_array;
    unsigned local_unit; /* the only one that local memory has, or 0 if it has all */
    struct map indexes[UNIT_SIZES];
};

struct variable {
    unsigned space;
    uint32_t offset; /* in its array */
    uint64_t address;
};

/* The private variables whose address may go anywhere share the first array. Each other has its own. */
struct places place_variables(struct shader *shader);
/* Once no access uses them, and likewise for the parameters. */
void replace_variables(struct places *places);

struct place {
    unsigned space;
    LLVMValueRef pointer;
    uint64_t offset;
    unsigned alignment; /* of the sum */
};

struct spaces {
    unsigned items[3], count; /* Global memory comes last. */
};

struct spaces spaces_reached(struct places *places, LLVMValueRef access);
/* The address may be a number or a pointer. */
LLVMValueRef build_tag_test(LLVMBuilderRef builder, LLVMValueRef address, uint32_t tag);

/* For the aligned unit that holds the place's first byte: a pointer to it, and that byte's first bit in it, as an i32.
 */
LLVMValueRef build_unit_address(struct places *places, struct place place, unsigned unit);
LLVMValueRef build_bit_position(struct places *places, struct place place, unsigned unit);

/* The number of the array's element at or below the pointer. */
LLVMValueRef element_index(struct places *places, LLVMValueRef pointer, unsigned unit);

/* Gives the words that a load reads a place in the push constants, if it is of the parameters and they fit. */
bool push_parameter(struct shader *shader, LLVMValueRef load);
LLVMValueRef pushed_address(struct shader *shader, LLVMValueRef pointer, uint64_t offset);
/* For a field of struct vulkan_launch. There is always room for its own fields. */
LLVMValueRef build_pushed_word(struct shader *shader, LLVMBuilderRef builder, uint64_t offset);
LLVMValueRef build_pushed_long(struct shader *shader, LLVMBuilderRef builder, uint64_t offset);
void replace_parameters(struct shader *shader);

#endif
