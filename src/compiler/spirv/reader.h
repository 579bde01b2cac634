/* What the parts of the SPIR-V reader share. LLVM does not check what it is asked to build, so each part checks its
 * operands first, mostly by fetching them with a function that says what they must be. */
#ifndef CLARION_COMPILER_SPIRV_READER_H
#define CLARION_COMPILER_SPIRV_READER_H

#include "compiler/spirv/module.h"
#include "compiler/support/edit.h"

/* Of types, and of constants that are made of others. LLVM walks both by recursion. */
enum { DEEPEST_NESTING = 255 };
enum { LONGEST_VECTOR = 16 };

struct type {
    const struct spirv_instruction *definition;
    SpvOp kind;
    LLVMTypeRef llvm;
    const struct type *element;         /* of a vector or array; a pointer's target; a function's result; an image */
    ARRAY(const struct type *) members; /* of a structure; a function's parameters */
    uint64_t length;                    /* how many elements or members */
    uint64_t scalars;                   /* how many values it holds, at any depth; 0 if it has no size */
    unsigned depth;
    const char *name; /* or null */
};

enum decoration_flag {
    IS_CONSTANT = 1 << 0,
    IS_PACKED = 1 << 1,
    IS_VOLATILE = 1 << 2,
    IS_SATURATED = 1 << 3,
    IS_BUILTIN = 1 << 4,
    HAS_ROUNDING = 1 << 5,
    NEVER_WRAPS_SIGNED = 1 << 6,
    NEVER_WRAPS_UNSIGNED = 1 << 7,
};

struct decorations {
    uint32_t flags;
    uint32_t parameter_attributes; /* a bit for each SpvFunctionParameterAttribute */
    uint32_t alignment, alignment_id, builtin, rounding, fast_math, linkage;
    const char *linkage_name; /* null without linkage */
};

/* All that is known of one id. */
struct entity {
    const struct spirv_instruction *definition;
    const char *name; /* or null */
    struct decorations decorations;
    const struct type *type; /* a value's type, or the type that the id names */
    LLVMValueRef value;
    LLVMValueRef owner; /* the function in which a value or label is valid, or null for all */
    unsigned depth;     /* of a constant */
    bool is_unaligned;  /* a pointer into a packed structure */
    union {
        struct block *block;
        struct function *function;
        LLVMMetadataRef file;
    };
};

struct function {
    ARRAY(const struct spirv_instruction *) entry_points, modes;
    bool is_called;
};

struct reader {
    struct spirv_module source;
    struct entity **entities;
    const struct spirv_instruction *at; /* being translated */
    unsigned deepest_operand;           /* of that instruction */
    LLVMModuleRef module;
    LLVMBuilderRef builder;
    LLVMValueRef function; /* being translated, or null */
    bool has_blocks;
    struct lines *lines; /* null if the module has none */
};

/* reader.c. Operands are counted from 0, after the result's type and id. */
_Noreturn void damaged(const struct reader *r, const char *format, ...) __attribute__((format(printf, 2, 3)));
_Noreturn void unsupported(const struct reader *r, const char *what);
struct entity *entity_of(struct reader *r, uint32_t id);
struct entity *result_entity(struct reader *r);
const struct type *result_type(struct reader *r);
uint32_t word_at(const struct reader *r, unsigned index);
/* `next` may be null. It gets the index of the operand after the text. */
const char *text_at(const struct reader *r, unsigned index, unsigned *next);
struct entity *entity_at(struct reader *r, unsigned index);
const struct type *named_type_at(struct reader *r, unsigned index);
const struct type *type_at(struct reader *r, unsigned index); /* of a value */
LLVMValueRef value_at(struct reader *r, unsigned index);
LLVMValueRef typed_at(struct reader *r, unsigned index, LLVMTypeRef type);
LLVMValueRef integers_at(struct reader *r, unsigned index); /* a scalar or a vector */
LLVMValueRef floats_at(struct reader *r, unsigned index);   /* likewise */
LLVMValueRef integer_at(struct reader *r, unsigned index);
LLVMValueRef resized_at(struct reader *r, unsigned index, LLVMTypeRef type); /* an unsigned integer of any width */
LLVMValueRef pointer_at(struct reader *r, unsigned index);
LLVMTypeRef target_at(struct reader *r, unsigned index); /* what a pointer points to, which has a size */
uint64_t constant_at(struct reader *r, unsigned index);
uint64_t constant_of(struct reader *r, uint32_t id);
void define_result(struct reader *r, LLVMValueRef value);

static inline void require(const struct reader *r, bool condition, const char *complaint)
{
    if (!condition)
        damaged(r, "%s", complaint);
}

/* types.c */
bool declare_type(struct reader *r);
bool holds_integers(LLVMTypeRef type);
bool holds_floats(LLVMTypeRef type);
unsigned component_count(LLVMTypeRef type);
unsigned component_bits(LLVMTypeRef type);
LLVMTypeRef float_of_size(unsigned bits);
/* As many of `component` as `shape` has components. */
LLVMTypeRef shaped_like(LLVMTypeRef shape, LLVMTypeRef component);
const struct type *part_of(struct reader *r, const struct type *composite, uint64_t index);
/* As OpenCL C spells a number or a vector of them. */
const char *number_type_name(LLVMTypeRef type, bool is_signed);
const char *type_spelling(struct reader *r, const struct type *type);

/* decorations.c */
bool note_annotation(struct reader *r);
/* 0 if it has none. */
unsigned alignment_of(struct reader *r, const struct entity *entity);
unsigned checked_alignment(const struct reader *r, uint64_t alignment);
void apply_arithmetic_decorations(struct reader *r, LLVMValueRef value);
const char *rounding_suffix(const struct reader *r, uint32_t mode);

/* constants.c. Null if the instruction is no constant. */
LLVMValueRef build_constant(struct reader *r);

/* variables.c */
LLVMValueRef declare_global(struct reader *r);
void replace_builtin_variables(struct reader *r);

/* linkage.c */
void apply_linkage(struct reader *r, const struct entity *entity);
void claim_name(struct reader *r, LLVMValueRef symbol, const char *name);
void name_internal_symbols(struct reader *r);

/* functions.c */
void declare_spirv_function(struct reader *r);
LLVMValueRef build_call_as_declared(LLVMBuilderRef builder, LLVMValueRef function, LLVMValueRef *arguments);

/* kernels.c */
bool note_entry_point(struct reader *r);
struct function *function_facts(struct reader *r, uint32_t id);
/* For the function whose OpFunction is being translated. Its parameters have been declared. */
void declare_kernels(struct reader *r, struct entity **parameters);

/* control.c. Takes the function's OpFunction. */
void translate_body(struct reader *r);

/* lines.c */
void start_lines(struct reader *r);
void start_function_lines(struct reader *r);
/* For OpLine, and for any instruction that ends one's reach. */
void set_line(struct reader *r);
void finish_lines(struct reader *r);

/* Each of these translates the instruction if it is of its subject, and otherwise returns null. For an instruction
 * without a result they return any value. build_operation tries them all. */
LLVMValueRef build_operation(struct reader *r);
LLVMValueRef build_arithmetic(struct reader *r);
LLVMValueRef build_comparison(struct reader *r);
LLVMValueRef build_spirv_conversion(struct reader *r);
LLVMValueRef build_composite_operation(struct reader *r);
LLVMValueRef build_memory_operation(struct reader *r);
LLVMValueRef build_function_call(struct reader *r);
LLVMValueRef build_extended_instruction(struct reader *r);
LLVMValueRef build_image_operation(struct reader *r);
LLVMValueRef build_atomic_operation(struct reader *r);
LLVMValueRef build_group_operation(struct reader *r);
LLVMValueRef build_sub_group_operation(struct reader *r);
LLVMValueRef build_pipe_operation(struct reader *r);
LLVMValueRef build_enqueue_operation(struct reader *r);
#define NO_RESULT const_i32(0)

/* extended.c: whether an OpExtInst is only debug information, or another remark. */
bool is_remark(struct reader *r);

/* images.c: such as "image2d_array", and the image as a builtin's parameter. */
const char *image_kind(struct reader *r, const struct type *image);
const char *mangled_image(struct reader *r, const struct type *image);
SpvAccessQualifier access_of(const struct type *image);

#endif
