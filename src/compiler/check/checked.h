/* What the files of this folder share while they add checks. */
#ifndef CLARION_COMPILER_CHECKED_H
#define CLARION_COMPILER_CHECKED_H

#include "abi/check.h"
#include "compiler/analysis/builtin_code.h"
#include "compiler/check/check.h"
#include "compiler/support/map.h"

#include <stddef.h>

/* A call that returns its first argument, the address of a program-scope variable. The others are its size and origin.
 */
#define VARIABLE_MARKER "clarion.variable"

/* A struct bounds, as values. */
enum { BOUNDS_OFFSET, BOUNDS_SIZE, BOUNDS_ORIGIN, BOUNDS_PARTS };
struct bounds_values {
    LLVMValueRef parts[BOUNDS_PARTS];
};

struct checked_module {
    LLVMModuleRef module;
    const struct item *item;
    const char *source;        /* the kernel's file, if that is embedded */
    ARRAY(const char *) names; /* of origins: the arguments, the local variables, and then the rest */
    LLVMValueRef name_table;   /* stands in until they are all known */
    struct map sites;          /* by debug location */
    struct map source_lines;   /* by file */
    struct map unescaped;      /* the variables that are reached only by pointers that keep their bounds */
    uint64_t unchanging_arguments;
    LLVMValueRef row_lengths[64]; /* of the arguments in which each work-item may have an element of its own */
    bool has_fences;
};

struct checked_function {
    struct checked_module *checked;
    LLVMValueRef function;
    LLVMBuilderRef builder;
    LLVMValueRef start;                       /* the first of its own instructions that is no alloca */
    LLVMValueRef checker, item;               /* see struct checker */
    LLVMValueRef caller_site;                 /* for code that has no lines of its own, as the builtins have not */
    struct map bounds;                        /* by pointer */
    LLVMBasicBlockRef return_at_once;         /* made when first needed */
    struct map stale_reads;                   /* the set of those with ACCESS_MAY_BE_STALE */
    struct map marks;                         /* by value */
    struct map marks_of_writes;               /* by instruction: the address of its marks, if it may have any */
    LLVMValueRef zero_marks, discarded_marks; /* made when first needed */
    value_list obsolete;                      /* instructions to remove at the end */
};

/* sites.c */

uint32_t add_origin(struct checked_module *checked, const char *description);
/* Such as "private variable 'sum'", from a value that clang named. */
const char *describe_private(const struct checked_module *checked, LLVMValueRef variable);
const char *describe_global(const char *kind, const char *name);
LLVMValueRef site_of(struct checked_function *f, LLVMValueRef instruction);
LLVMValueRef make_site(struct checked_module *checked, LLVMMetadataRef location);
void finish_sites(struct checked_module *checked);

/* bounds.c */

void set_bounds(struct checked_function *f, LLVMValueRef pointer, struct bounds_values bounds);
struct bounds_values whole_object(uint64_t size, uint32_t origin);
struct bounds_values load_bounds(LLVMBuilderRef builder, LLVMValueRef address);
/* Moves the builder. The values are ready wherever the pointer is. */
struct bounds_values bounds_of(struct checked_function *f, LLVMValueRef pointer);
/* Before an instruction that hands the pointer over without its bounds. The slot may be null. */
void remember_bounds(struct checked_function *f, LLVMValueRef instruction, LLVMValueRef slot, LLVMValueRef pointer);

/* guards.c */

bool is_pointer(LLVMValueRef value);
LLVMValueRef build_address(LLVMBuilderRef builder, LLVMValueRef pointer);
LLVMValueRef build_hook(struct checked_function *f, size_t member, LLVMTypeRef result, LLVMValueRef *arguments,
                        unsigned count);
#define BUILD_HOOK(f, member, result, ...)                                                                             \
    build_hook(f, offsetof(struct checker, member), result, (LLVMValueRef[]){__VA_ARGS__},                             \
               COUNT_OF(((LLVMValueRef[]){__VA_ARGS__})))
LLVMBasicBlockRef return_at_once(struct checked_function *f);
void return_if_stopped(struct checked_function *f, LLVMValueRef before);
/* Adds whatever the instruction needs, unless it calls one of the program's functions. */
void guard_instruction(struct checked_function *f, LLVMValueRef instruction);

/* own_elements.c */

/* Before the module is changed. */
void find_own_elements(struct checked_module *checked);
/* Whether this launch gives each work-item its own element, in the item's function. */
LLVMValueRef build_fits_in_rows(struct checked_function *f, LLVMValueRef row_length);

/* stale_reads.c */

/* Before the function is changed. */
void find_stale_reads(struct checked_function *f);

/* marked_memory.c */

/* In the order of their use. The first comes before parameters are added. */
void find_unescaped_variables(struct checked_module *checked);
void add_marks_to_variables(struct checked_function *f);
/* Where the marks of an access are, given the driver's verdict if it may have one. The builder is at the access. NULL
 * if it never has any; otherwise the address is null whenever it has none. */
LLVMValueRef build_marks_address(struct checked_function *f, LLVMValueRef pointer, struct bounds_values bounds,
                                 LLVMValueRef verdict);
/* These take such addresses, and the builder is at the access too. */
LLVMValueRef load_marks(struct checked_function *f, LLVMValueRef address, LLVMTypeRef type);
void store_marks(struct checked_function *f, LLVMValueRef address, LLVMTypeRef type, LLVMValueRef marks);
void copy_marks(struct checked_function *f, LLVMValueRef to, LLVMValueRef from, LLVMValueRef bytes);

/* marked_values.c. Marks are NULL for a value that is certainly written, or is neither a number nor a vector. */

/* 0 for such a type. */
unsigned element_count(LLVMTypeRef type);
LLVMTypeRef marks_type(LLVMTypeRef type);
LLVMValueRef build_lesser_marks(LLVMBuilderRef builder, LLVMValueRef a, LLVMValueRef b);
/* Once every access is guarded: stores the marks of what the instruction stores, and checks what it uses. */
void follow_marks(struct checked_function *f, LLVMValueRef instruction);

#endif
