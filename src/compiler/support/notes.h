/* What the compiler did to a kernel, beyond the plan, for the explanation that users and tests read. */
#ifndef CLARION_COMPILER_NOTES_H
#define CLARION_COMPILER_NOTES_H

/* A few words. The same ones count once. */
void add_note(const char *note);
void forget_notes(void);

/* An indented line for each. */
const char *list_notes(void);

#endif
