#include "compiler/profile/lines.h"

#include "compiler/cpu/image.h"
#include "compiler/support/source_text.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

enum { LONGEST_CODE = 200 };

struct place {
    const char *file, *code;
    unsigned line;
};

struct places {
    ARRAY(struct place) all; /* The first stands for no line. */
    struct map numbers;      /* by file, a map from a line to its place's number */
    struct map source_lines;
    LLVMDIBuilderRef debug;
    LLVMMetadataRef file;
};

static unsigned number_of_place(struct places *places, LLVMMetadataRef location)
{
    LLVMMetadataRef file = LLVMDIScopeGetFile(LLVMDILocationGetScope(location));
    unsigned line = LLVMDILocationGetLine(location), length = 0;
    if (!file || !line)
        return 0;
    if (!map_get(&places->numbers, file))
        map_put(&places->numbers, file, NEW(struct map, 1));
    struct map *numbers = map_get(&places->numbers, file);
    const void *key = (const void *)(uintptr_t)line;
    if (!map_get(numbers, key)) {
        const char *name = LLVMDIFileGetFilename(file, &length);
        map_put(numbers, key, (void *)(uintptr_t)places->all.count);
        PUSH(places->all, {arena_format("%.*s", (int)length, name),
                           arena_format("%.*s", LONGEST_CODE, source_line(&places->source_lines, file, line)), line});
    }
    return (unsigned)(uintptr_t)map_get(numbers, key);
}

static LLVMMetadataRef make_scope(const struct places *places)
{
    LLVMMetadataRef type = LLVMDIBuilderCreateSubroutineType(places->debug, places->file, NULL, 0, 0);
    LLVMMetadataRef scope = LLVMDIBuilderCreateFunction(places->debug, places->file, "", 0, "", 0, places->file, 0,
                                                        type, true, true, 0, 0, true);
    LLVMDIBuilderFinalizeSubprogram(places->debug, scope);
    return scope;
}

static void set_place(LLVMValueRef instruction, unsigned number, LLVMMetadataRef scope)
{
    LLVMInstructionSetDebugLoc(instruction,
                               LLVMDIBuilderCreateDebugLocation(LLVMGetGlobalContext(), number, 0, scope, NULL));
}

struct places *number_places(LLVMModuleRef module)
{
    struct places *places = NEW(struct places, 1);
    struct map numbered = {0};
    PUSH(places->all, {"", "", 0});
    FOR_EACH_FUNCTION (function, module)
        FOR_EACH_INSTRUCTION_IN (instruction, function)
            if (LLVMInstructionGetDebugLoc(instruction))
                map_put(&numbered, instruction,
                        (void *)(uintptr_t)number_of_place(places, LLVMInstructionGetDebugLoc(instruction)));
    LLVMStripModuleDebugInfo(module);
    if (places->all.count == 1)
        return NULL;

    static const char name[] = "places";
    places->debug = LLVMCreateDIBuilder(module);
    places->file = LLVMDIBuilderCreateFile(places->debug, name, sizeof name - 1, "", 0);
    LLVMDIBuilderCreateCompileUnit(places->debug, LLVMDWARFSourceLanguageOpenCL, places->file, "", 0, true, "", 0, 0,
                                   "", 0, LLVMDWARFEmissionLineTablesOnly, 0, false, false, "", 0, "", 0);
    LLVMMetadataRef scope = make_scope(places);
    FOR_EACH_FUNCTION (function, module)
        FOR_EACH_INSTRUCTION_IN (instruction, function)
            if (map_get(&numbered, instruction))
                set_place(instruction, (unsigned)(uintptr_t)map_get(&numbered, instruction), scope);
    return places;
}

/* An instruction that a pass made without a line belongs with the next in its block that has one, whose operand it
 * most likely is, or else with the last. */
static void settle_block(LLVMBasicBlockRef block, LLVMMetadataRef scope)
{
    unsigned number = 0;
    for (LLVMValueRef at = LLVMGetLastInstruction(block); at && !number; at = LLVMGetPreviousInstruction(at))
        number = LLVMGetDebugLocLine(at);
    for (LLVMValueRef at = LLVMGetLastInstruction(block); at; at = LLVMGetPreviousInstruction(at)) {
        number = LLVMGetDebugLocLine(at) ? LLVMGetDebugLocLine(at) : number;
        set_place(at, number, scope);
    }
}

void publish_places(const struct places *places, LLVMModuleRef module)
{
    if (!places)
        return;
    FOR_EACH_FUNCTION (function, module) {
        if (LLVMIsDeclaration(function))
            continue;
        LLVMSetSubprogram(function, make_scope(places));
        FOR_EACH_BLOCK (block, function)
            settle_block(block, LLVMGetSubprogram(function));
    }
    LLVMDIBuilderFinalize(places->debug);
    LLVMDisposeDIBuilder(places->debug);

    LLVMTypeRef types[] = {pointer_type(SPACE_PRIVATE), pointer_type(SPACE_PRIVATE), LLVMInt64Type()};
    value_list entries = {0};
    FOR_EACH (place, places->all) { /* In the order of struct cpu_place. */
        LLVMValueRef fields[] = {add_text(module, place->file), add_text(module, place->code), const_i64(place->line)};
        PUSH(entries, LLVMConstStruct(fields, COUNT_OF(fields), false));
    }
    LLVMValueRef table = add_constant(
        module, LLVMConstArray2(LLVMStructType(types, COUNT_OF(types), false), entries.items, entries.count));
    LLVMSetLinkage(table, LLVMExternalLinkage);
    set_name(table, CPU_PLACES_SYMBOL);
}
