/* What code at one point of a kernel may use and do.
 *
 * Each value, and control itself, has a set of the dimensions along which it may vary within a work-group. A variable
 * is assigned, and a jump taken, only where control varies no more than the variable or the jump's target does. So the
 * whole group reaches a point whose set is empty, and a barrier may stand there. */
#ifndef CLARION_RANDOM_SCOPE_H
#define CLARION_RANDOM_SCOPE_H

#include "kernel.h"

enum { UNIFORM = 0, VARYING = 7 };

enum space { SPACE_PRIVATE, SPACE_GLOBAL, SPACE_CONSTANT, SPACE_LOCAL, SPACE_GENERIC };

enum symbol_kind {
    SYMBOL_VALUE = 1 << 0,
    SYMBOL_INDEX = 1 << 1,    /* an integer in a known range */
    SYMBOL_RECORD = 1 << 2,   /* a struct, whose fields are symbols too */
    SYMBOL_ARRAY = 1 << 3,    /* elements that nobody writes, or that belong to this work-item */
    SYMBOL_GUARDED = 1 << 4,  /* an array that belongs to this work-item only if a condition holds */
    SYMBOL_TILE = 1 << 5,     /* an element for each member of the group, written only between two barriers */
    SYMBOL_COUNTERS = 1 << 6, /* shared elements, for one commutative atomic operation */
    SYMBOL_LOCKS = 1 << 7,    /* shared words that start as 0 */
};

struct symbol {
    enum symbol_kind kind;
    const char *name; /* any lvalue, such as (*p).field */
    struct type type;
    unsigned varies;
    bool writable;
    enum space space;
    wide low, high;          /* of an index */
    unsigned length, stride; /* element i is name[base + i * stride] */
    const char *base;        /* may be null */
    const char *guard, *operation;
    const struct record *record;
    const struct symbol *next;
};

#define MAX_FIELDS 5

/* Its first field is a uint. */
struct record {
    const char *name;
    struct symbol fields[MAX_FIELDS];
    unsigned field_count;
};

struct jump {
    const char *statement;
    const char *limit; /* what to add to its condition, so that a backward jump is not taken for ever */
    unsigned varies;
    const struct jump *next;
};

#define MAX_PALETTE 5
#define MAX_STATEMENT_KINDS 48

/* Each kernel draws on only a few types and kinds of statement, so that rare combinations become dense in some. */
struct generator {
    struct kernel *kernel;
    bool uses_groups, is_version_3;
    bool has_lone_items; /* Each group is one work-item. */
    bool is_for_cpu;     /* where work-items may wait for each other, and accesses be misaligned */
    struct type palette[MAX_PALETTE];
    unsigned palette_size;
    unsigned statement_weights[MAX_STATEMENT_KINDS];
    int statements_left;
    unsigned name_count;
    const char *program_scope; /* the text that precedes the kernel */
    const struct record *record;
    const struct helper *helpers;
};

/* A block works on a copy, so that what it adds ends with it. */
struct scope {
    struct generator *generator;
    const struct symbol *symbols;
    const struct symbol *busy_tile; /* being written, so not to be read */
    const struct jump *breaking, *continuing, *returning, *labels;
    unsigned control;
    unsigned depth;
    unsigned repeats; /* how often a work-item may get here */
};

struct wanted {
    unsigned kinds;
    unsigned within;         /* it varies no more than this */
    const struct type *type; /* null for any */
    bool writable;           /* it can be assigned here */
    bool (*accepts)(const struct symbol *symbol, const void *context);
    const void *context;
};

bool is_within(unsigned varies, unsigned limit);
unsigned random_variation(unsigned limit);

/* A copy for a nested construct, whose control may vary more. */
struct scope nested_scope(const struct scope *scope);

const char *fresh_name(const struct scope *scope, const char *prefix);
const char *fresh_global_name(const struct scope *scope, const char *prefix);
struct type palette_type(const struct scope *scope);

const struct symbol *add_symbol(struct scope *scope, struct symbol symbol);
void add_record(struct scope *scope, const char *name, const struct record *record, enum space space);
const struct jump *new_jump(struct jump jump);

/* Null if there is none. */
const struct symbol *pick_symbol(const struct scope *scope, struct wanted wanted);

#endif
