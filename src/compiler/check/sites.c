/* The text that a report takes from the compiler: where an instruction is, and what an object is called. */
#include "compiler/check/checked.h"

#include <ctype.h>
#include <llvm-c/DebugInfo.h>
#include <string.h>

enum { MAX_QUOTED_LENGTH = 160 };

typedef ARRAY(const char *) line_list;

uint32_t add_origin(struct checked_module *checked, const char *description)
{
    PUSH(checked->names, description);
    return checked->names.count - 1;
}

/* Inlining adds to a name, after a dot. */
const char *describe_variable(const char *kind, const char *name)
{
    int length = (int)strcspn(name, ".");
    return length ? arena_format("%s '%.*s'", kind, length, name) : arena_format("a %s", kind);
}

/* The scopes come first, as in `kernel.tile`, and a number last if the name was taken. */
const char *describe_global(const char *kind, const char *name)
{
    const char *own = name;
    for (const char *dot = name; (dot = strchr(dot, '.')); dot++)
        if (!isdigit((unsigned char)dot[1]))
            own = dot + 1;
    return describe_variable(kind, own);
}

static bool renumbers_lines(const char *line)
{
    line += strspn(line, " \t");
    if (*line++ != '#')
        return false;
    line += strspn(line, " \t");
    return starts_with(line, "line") || isdigit((unsigned char)*line);
}

/* Empty unless the source is embedded, and its lines are known to have these numbers. */
static line_list split_source(LLVMMetadataRef file)
{
    unsigned length = 0;
    const char *source = LLVMDIFileGetSource(file, &length);
    char *rest = arena_format("%.*s", (int)length, source);
    if (starts_with(rest, "#line 1 ")) /* which names a source that has no path */
        strsep(&rest, "\n");
    line_list lines = {0};
    for (const char *line; (line = strsep(&rest, "\n"));) {
        if (renumbers_lines(line))
            return (line_list){0};
        PUSH(lines, line + strspn(line, " \t"));
    }
    return lines;
}

static const char *quote_line(struct checked_module *checked, LLVMMetadataRef file, unsigned number)
{
    line_list *lines = map_get(&checked->source_lines, file);
    if (!lines) {
        lines = NEW(line_list, 1);
        *lines = split_source(file);
        map_put(&checked->source_lines, file, lines);
    }
    const char *line = number - 1 < lines->count ? lines->items[number - 1] : "";
    size_t length = strcspn(line, "\r");
    return length && length <= MAX_QUOTED_LENGTH ? arena_format(": %.*s", (int)length, line) : "";
}

static const char *describe_position(struct checked_module *checked, LLVMMetadataRef location)
{
    const char *text = "";
    for (; location; location = LLVMDILocationGetInlinedAt(location)) {
        LLVMMetadataRef file = LLVMDIScopeGetFile(LLVMDILocationGetScope(location));
        unsigned length = 0, line = LLVMDILocationGetLine(location);
        if (!file || !line)
            continue;
        const char *name = LLVMDIFileGetFilename(file, &length);
        text = arena_format("%s    %s %.*s:%u:%u%s\n", text, *text ? "called from" : "at", (int)length, name, line,
                            LLVMDILocationGetColumn(location), quote_line(checked, file, line));
    }
    return text;
}

static LLVMValueRef add_constant(LLVMModuleRef module, LLVMValueRef value)
{
    LLVMValueRef global = LLVMAddGlobal(module, LLVMTypeOf(value), "clarion.check");
    LLVMSetInitializer(global, value);
    LLVMSetGlobalConstant(global, true);
    LLVMSetLinkage(global, LLVMPrivateLinkage);
    return global;
}

static LLVMValueRef add_text(LLVMModuleRef module, const char *text)
{
    return add_constant(module, LLVMConstString(text, (unsigned)strlen(text), false));
}

LLVMValueRef make_site(struct checked_module *checked, LLVMMetadataRef location)
{
    if (!checked->name_table)
        checked->name_table = LLVMAddGlobal(checked->module, LLVMInt8Type(), "");
    LLVMValueRef fields[] = {add_text(checked->module, describe_position(checked, location)), checked->name_table};
    return add_constant(checked->module, LLVMConstStruct(fields, COUNT_OF(fields), false));
}

LLVMValueRef site_of(struct checked_function *f, LLVMValueRef instruction)
{
    if (!LLVMGetDebugLocLine(instruction))
        return f->caller_site;
    LLVMMetadataRef location = LLVMInstructionGetDebugLoc(instruction);
    if (!map_get(&f->checked->sites, location))
        map_put(&f->checked->sites, location, make_site(f->checked, location));
    return map_get(&f->checked->sites, location);
}

void finish_sites(struct checked_module *checked)
{
    value_list names = {0};
    FOR_EACH (name, checked->names)
        PUSH(names, add_text(checked->module, *name));
    LLVMValueRef table = LLVMConstArray2(pointer_type(SPACE_PRIVATE), names.items, names.count);
    LLVMReplaceAllUsesWith(checked->name_table, add_constant(checked->module, table));
    LLVMDeleteGlobal(checked->name_table);
}
