#include "support/compiler.h"

const char *endless_source(struct fixture *cl)
{
    const char *source = "#define M0 1\n";
    for (int level = 1; level <= 60; level++)
        source = format_text(cl, "%s#define M%d (M%d + M%d)\n", source, level, level - 1, level - 1);
    return format_text(cl, "%s#if M60\n#endif\n", source);
}
