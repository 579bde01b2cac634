#include "compiler/support/source_text.h"

#include <ctype.h>
#include <llvm-c/DebugInfo.h>
#include <string.h>

typedef ARRAY(const char *) line_list;

static bool renumbers_lines(const char *line)
{
    line += strspn(line, " \t");
    if (*line++ != '#')
        return false;
    line += strspn(line, " \t");
    return starts_with(line, "line") || isdigit((unsigned char)*line);
}

static line_list split_source(LLVMMetadataRef file)
{
    unsigned length = 0;
    const char *source = LLVMDIFileGetSource(file, &length);
    char *rest = arena_format("%.*s", (int)length, source);
    if (starts_with(rest, "#line 1 ")) /* which names a source that has no path */
        strsep(&rest, "\n");
    line_list lines = {0};
    for (char *line; (line = strsep(&rest, "\n"));) {
        if (renumbers_lines(line))
            return (line_list){0};
        line[strcspn(line, "\r")] = '\0';
        PUSH(lines, line);
    }
    return lines;
}

const char *source_line(struct map *files, LLVMMetadataRef file, unsigned number)
{
    line_list *lines = map_get(files, file);
    if (!lines) {
        lines = NEW(line_list, 1);
        *lines = split_source(file);
        map_put(files, file, lines);
    }
    return number - 1 < lines->count ? lines->items[number - 1] : "";
}

LLVMValueRef add_constant(LLVMModuleRef module, LLVMValueRef value)
{
    LLVMValueRef global = LLVMAddGlobal(module, LLVMTypeOf(value), "clarion.constant");
    LLVMSetInitializer(global, value);
    LLVMSetGlobalConstant(global, true);
    LLVMSetLinkage(global, LLVMPrivateLinkage);
    return global;
}

LLVMValueRef add_text(LLVMModuleRef module, const char *text)
{
    return add_constant(module, LLVMConstString(text, (unsigned)strlen(text), false));
}
