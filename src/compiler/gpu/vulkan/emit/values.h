/* A value of any type is a list of scalars that every device has. An integer lies in the low bits of a word or a long,
 * above which are zeros; past 64 bits it is several words. A real that the device lacks is an integer of its bits. */
#ifndef CLARION_COMPILER_GPU_VULKAN_VALUES_H
#define CLARION_COMPILER_GPU_VULKAN_VALUES_H

#include "compiler/gpu/vulkan/emit/writer.h"

enum { WORD_BITS = 32, LONG_BITS = 64 };

enum scalar_kind { KIND_BOOL, KIND_WORD, KIND_LONG, KIND_REAL };

struct scalar {
    uint32_t id;
    enum scalar_kind kind;
    unsigned bits;
};

typedef ARRAY(struct scalar) part_list;

/* A scalar without an id stands for its type. */
#define BOOL_SCALAR ((struct scalar){0, KIND_BOOL, 1})
struct scalar integer_of_bits(unsigned bits);
part_list parts_of_type(const struct emitter *emitter, LLVMTypeRef type);

uint32_t type_id(struct emitter *emitter, struct scalar like);
uint32_t word_type(struct emitter *emitter);
struct scalar constant_like(struct emitter *emitter, struct scalar like, uint64_t bits);
uint32_t word_id(struct emitter *emitter, uint32_t value);

part_list value_of(struct emitter *emitter, LLVMValueRef value);
struct scalar only_part_of(struct emitter *emitter, LLVMValueRef value);
part_list one_part(struct scalar scalar);
part_list some_parts(part_list parts, unsigned first, unsigned count);
void append_parts(part_list *to, part_list parts);

/* Each adds an instruction to the function. The second's result is like `a`. */
struct scalar emit(struct emitter *emitter, unsigned opcode, struct scalar like, struct words operands);
struct scalar emit_binary(struct emitter *emitter, unsigned opcode, struct scalar a, struct scalar b);
struct scalar emit_select(struct emitter *emitter, struct scalar condition, struct scalar a, struct scalar b);

/* Clears what lies above an integer's bits, or fills that with its sign. The second's result has all its kind's. */
struct scalar clear_excess(struct emitter *emitter, struct scalar integer);
struct scalar extend_sign(struct emitter *emitter, struct scalar integer);

struct scalar as_integer(struct emitter *emitter, struct scalar scalar);
struct scalar from_integer(struct emitter *emitter, struct scalar integer, struct scalar like);

/* Takes the parts as one row of bits with zeros on both sides, and cuts parts like `shape` from it, from `first` on. */
part_list regroup(struct emitter *emitter, part_list parts, int first, part_list shape);

#endif
