#ifndef CLARION_COMPILER_GPU_NVPTX_NESTED_CHOICES_H
#define CLARION_COMPILER_GPU_NVPTX_NESTED_CHOICES_H

#include <stdbool.h>

enum { MOST_RECENT_CHOICES = 32 };

struct choice {
    char result[32], arms[2][32], condition[32];
};

/* Those of the current block whose registers still hold what they did. */
struct recent_choices {
    struct choice items[MOST_RECENT_CHOICES];
    unsigned count, merged;
    bool is_inline; /* assembly, which LLVM copies as its author wrote it */
};

/* Takes each line of PTX in turn, and returns it or its replacement. */
const char *merge_nested_choice(struct recent_choices *recent, const char *line);

#endif
