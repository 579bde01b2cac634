/* Statements. Every function has a variable `uint h`, a digest of the path taken and the values seen. */
#ifndef CLARION_RANDOM_STATEMENT_H
#define CLARION_RANDOM_STATEMENT_H

#include "scope.h"

void choose_statement_weights(struct generator *generator);

/* At most this many, and then code that adds what they declared to the digest. */
const char *statements(struct scope *scope, unsigned count);

/* A few statements, without braces. */
const char *block(struct scope scope);

/* `leave` is what the function does to return. */
const char *function_body(struct scope *scope, unsigned count, const char *leave);

const char *digest(const char *value, struct type type);
const char *assignment_to(const struct scope *scope, const struct symbol *symbol);

/* Marks a statement for the reducer. An unwrappable one may also be replaced by one of its blocks. */
const char *removable(const char *statement);
const char *unwrappable(const char *statement);

#define MAX_DEPTH 5

/* The kinds of statement. Each returns null if it cannot stand here, and adds to the scope what it declares. */
typedef const char *statement_kind(struct scope *scope);

/* declaration.c */
statement_kind value_declaration, index_declaration, array_declaration, table_declaration, record_declaration;
const struct record *program_record(struct scope *scope);
const char *record_initialiser(const struct scope *scope, const struct record *record);

/* memory.c */
statement_kind vector_store, pointer_declaration, byte_view_declaration, bounds_checked_access, neighbouring_accesses,
    guarded_access, commutative_atomic, atomic_with_result, sum_by_exchange, misaligned_access;

/* branch.c */
statement_kind if_statement, arms_with_one_target, switch_statement, jump_statement, goto_mesh;

/* loop.c */
statement_kind for_loop, lopsided_loop, while_loop, pointer_loop, switch_into_loop;

/* alike.c */
statement_kind sums_by_component, arms_with_one_value, running_extreme, rare_choice_in_loop;

/* formula.c */
statement_kind formula_of_small_integers;

/* sums.c */
statement_kind summing_loop;

/* group.c */
statement_kind barrier_statement, tile_update, tile_reduction, tile_stages, collective;
const char *declare_tile(struct scope *scope, struct symbol tile, const char *declaration);
const char *other_member(const struct scope *scope);
const char *group_member(const struct scope *scope);
const char *group_member_count(const struct scope *scope);

/* sheet.c. It sets the sheet's length, and the caller then declares it. */
const char *use_sheet(struct scope *scope, struct symbol *sheet, const struct symbol *input);

/* wait.c */
statement_kind locked_update;
/* Every work-item must run it, once. */
const char *wait_for_earlier_item(const struct scope *scope);

/* call.c */
statement_kind call_statement;

#endif
