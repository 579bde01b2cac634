/* Takes the place of analysis.c when the command is built alone. */
#include "cli/build/analysis.h"

char *compiler_targets(void)
{
    return NULL;
}

char *compiler_missing_parts(void)
{
    return string_format("this clarion was built without Clarion's compiler\n");
}

json_t *examine_cache(void)
{
    return NULL;
}

json_t *build_offline(const struct source *source, const struct offline_build *request)
{
    (void)source, (void)request;
    return json_pack("{s:s, s:[], s:s}", "status", "failed", "kernels", "log",
                     "this clarion was built without Clarion's compiler\n");
}

json_t *analyse_source(const struct source *source, const char *target)
{
    return build_offline(source, &(struct offline_build){.target = target});
}
