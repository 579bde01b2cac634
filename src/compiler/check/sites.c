/* The text that a report takes from the compiler: where an instruction is, and what an object is called. */
#include "compiler/check/checked.h"
#include "compiler/support/source_text.h"

#include <ctype.h>
#include <llvm-c/DebugInfo.h>
#include <string.h>

enum { MAX_QUOTED_LENGTH = 160 };

uint32_t add_origin(struct checked_module *checked, const char *description)
{
    PUSH(checked->names, description);
    return checked->names.count - 1;
}

/* Inlining adds to a name, after a dot. */
static const char *describe_variable(const char *kind, const char *name)
{
    int length = (int)strcspn(name, ".");
    return length ? arena_format("%s '%.*s'", kind, length, name) : arena_format("a %s", kind);
}

/* Clang adds a number to a name that the function has used already. */
const char *describe_private(const struct checked_module *checked, LLVMValueRef variable)
{
    const char *name = name_of(variable);
    for (int length = (int)strcspn(name, "."); length; length--) {
        const char *start = arena_format("%.*s", length, name);
        if (strstr(checked->source, start))
            return describe_variable("private variable", start);
        if (!isdigit((unsigned char)name[length - 1]))
            break;
    }
    return describe_variable("private variable", name);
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

static const char *quote_line(struct checked_module *checked, LLVMMetadataRef file, unsigned number)
{
    const char *line = source_line(&checked->source_lines, file, number);
    line += strspn(line, " \t");
    return *line && strlen(line) <= MAX_QUOTED_LENGTH ? arena_format(": %s", line) : "";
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
