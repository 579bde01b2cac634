/* OpLine becomes line tables, for checked mode, the vectoriser's report and a debugger. */
#include "compiler/spirv/reader.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

struct lines {
    LLVMDIBuilderRef builder;
    LLVMMetadataRef function, file; /* the function being translated, and the file where it starts */
};

static LLVMMetadataRef file_of_line(struct reader *r)
{
    struct entity *string = entity_at(r, 0);
    require(r, string->definition && string->definition->opcode == SpvOpString && string->name,
            "a file's name is no string");
    if (!string->file)
        string->file = LLVMDIBuilderCreateFile(r->lines->builder, string->name, strlen(string->name), "", 0);
    return string->file;
}

void start_lines(struct reader *r)
{
    FOR_EACH (instruction, r->source.instructions) {
        if (instruction->opcode != SpvOpLine)
            continue;
        r->at = instruction;
        r->lines = NEW(struct lines, 1);
        r->lines->builder = LLVMCreateDIBuilder(r->module);
        r->lines->file = file_of_line(r);
        LLVMDIBuilderCreateCompileUnit(r->lines->builder, LLVMDWARFSourceLanguageOpenCL, r->lines->file, "", 0, false,
                                       "", 0, 0, "", 0, LLVMDWARFEmissionLineTablesOnly, 0, false, false, "", 0, "", 0);
        static const char flag[] = "Debug Info Version";
        LLVMAddModuleFlag(r->module, LLVMModuleFlagBehaviorWarning, flag, sizeof flag - 1,
                          LLVMValueAsMetadata(const_i32(LLVMDebugMetadataVersion())));
        return;
    }
}

void start_function_lines(struct reader *r)
{
    struct lines *lines = r->lines;
    if (!lines)
        return;
    const char *name = *name_of(r->function) ? name_of(r->function) : result_entity(r)->name;
    name = name ? name : "";
    struct reader first = *r;
    while (first.at->opcode != SpvOpLine && first.at->opcode != SpvOpFunctionEnd)
        first.at++;
    unsigned line = 0;
    if (first.at->opcode == SpvOpLine) {
        lines->file = file_of_line(&first);
        line = word_at(&first, 1);
    }
    LLVMMetadataRef type = LLVMDIBuilderCreateSubroutineType(lines->builder, lines->file, NULL, 0, LLVMDIFlagZero);
    lines->function = LLVMDIBuilderCreateFunction(lines->builder, lines->file, name, strlen(name), "", 0, lines->file,
                                                  line, type, false, true, line, LLVMDIFlagZero, false);
    LLVMSetSubprogram(r->function, lines->function);
}

void set_line(struct reader *r)
{
    if (!r->lines)
        return;
    bool is_known = r->at->opcode == SpvOpLine;
    LLVMMetadataRef scope = r->lines->function;
    if (is_known && file_of_line(r) != r->lines->file)
        scope = LLVMDIBuilderCreateLexicalBlockFile(r->lines->builder, scope, file_of_line(r), 0);
    LLVMSetCurrentDebugLocation2(r->builder,
                                 LLVMDIBuilderCreateDebugLocation(LLVMGetGlobalContext(), is_known ? word_at(r, 1) : 0,
                                                                  is_known ? word_at(r, 2) : 0, scope, NULL));
}

void finish_lines(struct reader *r)
{
    if (!r->lines)
        return;
    LLVMDIBuilderFinalize(r->lines->builder);
    LLVMDisposeDIBuilder(r->lines->builder);
}
