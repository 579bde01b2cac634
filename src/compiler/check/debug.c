#include "compiler/check/debug.h"

#include "compiler/passes/barriers.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

enum { DWARF_DEREFERENCE = 0x06, DWARF_UNSIGNED = 0x08 };

/* LLVM-C reaches these only as operands of their nodes. */
enum {
    EXPRESSION_VARIABLE = 0,
    EXPRESSION_LOCATION = 1,
    VARIABLE_NAME = 1,
    VARIABLE_TYPE = 3,
    VARIABLE_SHOWN_NAME = 4
};

struct debugged_module {
    LLVMMetadataRef kernel;
    value_list local_variables; /* their descriptions, or null, in the order of the item's */
};

/* A variable that is not in the function's frame. The debugger finds it through a pointer that is. */
struct indirect_variable {
    LLVMValueRef address, holder;
};

struct describer {
    const struct item *item;
    LLVMMetadataRef kernel, file;
    LLVMDIBuilderRef debug;
    LLVMBuilderRef builder;
    ARRAY(struct indirect_variable) indirect;
    LLVMValueRef work_item;
};

static const struct {
    const char *name;
    enum item_parameter parameter;
} work_item_fields[] = {{"global_id", ITEM_GLOBAL_ID}, {"local_id", ITEM_LOCAL_ID}, {"group_id", ITEM_GROUP_ID}};

static LLVMValueRef as_value(LLVMMetadataRef node)
{
    return LLVMMetadataAsValue(LLVMGetGlobalContext(), node);
}

/* Null if the global has no DIGlobalVariableExpression. */
static LLVMValueRef description_of(LLVMValueRef global)
{
    size_t count;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(global, &count);
    LLVMValueRef description = NULL;
    for (unsigned i = 0; i < count; i++)
        if (LLVMValueMetadataEntriesGetKind(entries, i) == LLVMGetMDKindID("dbg", strlen("dbg")))
            description = as_value(LLVMValueMetadataEntriesGetMetadata(entries, i));
    LLVMDisposeValueMetadataEntries(entries);
    return description;
}

struct debugged_module *begin_debugging(const struct extracted_kernel *kernel)
{
    if (!LLVMGetSubprogram(kernel->function))
        return NULL;
    struct debugged_module *debugged = NEW(struct debugged_module, 1);
    debugged->kernel = LLVMGetSubprogram(kernel->function);
    FOR_EACH_GLOBAL (global, kernel->module)
        if (space_of(global) == SPACE_LOCAL)
            PUSH(debugged->local_variables, description_of(global));
    FOR_EACH_FUNCTION (function, kernel->module)
        if (LLVMGetSubprogram(function))
            add_attribute(function, WHOLE_FUNCTION, "noinline", 0);
    return debugged;
}

static LLVMMetadataRef make_location(const struct describer *d, bool is_indirect)
{
    return LLVMDIBuilderCreateExpression(d->debug, &(uint64_t){DWARF_DEREFERENCE}, is_indirect);
}

static LLVMValueRef add_holder(struct describer *d, LLVMValueRef address)
{
    LLVMValueRef holder = build_variable(d->builder, LLVMTypeOf(address));
    set_name(holder, TEMPORARY_PREFIX);
    PUSH(d->indirect, {address, holder});
    return holder;
}

/* Clang's locations name SPIR's address spaces, by an operation that debuggers lack. Where there are barriers, each
 * work-item's variables are about to move out of the frame. */
static void relocate_variables(struct describer *d, LLVMValueRef function)
{
    FOR_EACH_INSTRUCTION_IN (call, function) {
        if (!calls(call, "llvm.dbg.declare"))
            continue;
        LLVMValueRef address = LLVMGetOperand(LLVMGetOperand(call, 0), 0);
        bool is_indirect = function == d->item->function &&
                           (LLVMIsAAllocaInst(address) ? d->item->has_barriers : LLVMIsAArgument(address) != NULL);
        if (is_indirect)
            LLVMSetOperand(call, 0, as_value(LLVMValueAsMetadata(add_holder(d, address))));
        LLVMSetOperand(call, 2, as_value(make_location(d, is_indirect)));
    }
}

static void describe_local_variable(struct describer *d, LLVMValueRef description, LLVMValueRef address)
{
    LLVMValueRef variable = LLVMGetOperand(description, EXPRESSION_VARIABLE);
    unsigned length, line = LLVMDIVariableGetLine(LLVMValueAsMetadata(variable));
    const char *name = LLVMGetMDString(LLVMGetOperand(variable, VARIABLE_NAME), &length);
    LLVMMetadataRef copy =
        LLVMDIBuilderCreateAutoVariable(d->debug, d->kernel, name, length, d->file, line,
                                        LLVMValueAsMetadata(LLVMGetOperand(variable, VARIABLE_TYPE)), false, 0, 0);
    /* The original has lost its address, and would hide the copy. */
    LLVMReplaceMDNodeOperandWith(variable, VARIABLE_SHOWN_NAME, NULL);
    LLVMValueRef holder = add_holder(d, address);
    LLVMValueRef arguments[] = {as_value(LLVMValueAsMetadata(holder)), as_value(copy),
                                as_value(make_location(d, true))};
    LLVMInstructionSetDebugLoc(build_intrinsic(d->builder, "llvm.dbg.declare", NULL, 0, arguments, COUNT_OF(arguments)),
                               LLVMDIBuilderCreateDebugLocation(LLVMGetGlobalContext(), line, 0, d->kernel, NULL));
}

/* A kernel that uses no groups runs in tiles, whose ids would only mislead. */
static unsigned count_work_item_fields(const struct item *item)
{
    return item->kernel->metadata.flags & KERNEL_USES_GROUPS ? COUNT_OF(work_item_fields) : 1;
}

static LLVMMetadataRef describe_work_item_type(const struct describer *d)
{
    enum { ID_BITS = 64, FIELD_BITS = 3 * ID_BITS };
    LLVMMetadataRef id = LLVMDIBuilderCreateBasicType(d->debug, "ulong", strlen("ulong"), ID_BITS, DWARF_UNSIGNED, 0);
    LLVMMetadataRef range = LLVMDIBuilderGetOrCreateSubrange(d->debug, 0, 3), fields[COUNT_OF(work_item_fields)];
    LLVMMetadataRef ids = LLVMDIBuilderCreateArrayType(d->debug, FIELD_BITS, 0, id, &range, 1);
    unsigned count = count_work_item_fields(d->item);
    for (unsigned i = 0; i < count; i++)
        fields[i] =
            LLVMDIBuilderCreateMemberType(d->debug, d->file, work_item_fields[i].name, strlen(work_item_fields[i].name),
                                          d->file, 0, FIELD_BITS, 0, (uint64_t)i * FIELD_BITS, 0, ids);
    return LLVMDIBuilderCreateStructType(d->debug, d->file, "", 0, d->file, 0, (uint64_t)count * FIELD_BITS, 0, 0, NULL,
                                         fields, count, 0, NULL, "", 0);
}

/* A variable of the thread, so that every function shows it. It has a unit of its own, as a finished one takes none. */
static void add_work_item_variable(struct describer *d)
{
    static const char name[] = "work_item";
    LLVMTypeRef type = LLVMArrayType2(LLVMInt64Type(), 3 * COUNT_OF(work_item_fields));
    d->work_item = LLVMAddGlobal(d->item->kernel->module, type, name);
    LLVMSetInitializer(d->work_item, LLVMConstNull(type));
    LLVMSetVisibility(d->work_item, LLVMHiddenVisibility);
    LLVMSetThreadLocal(d->work_item, true);
    LLVMMetadataRef file = LLVMDIBuilderCreateFile(d->debug, name, sizeof name - 1, "", 0);
    LLVMMetadataRef unit =
        LLVMDIBuilderCreateCompileUnit(d->debug, LLVMDWARFSourceLanguageOpenCL, file, "", 0, false, "", 0, 0, "", 0,
                                       LLVMDWARFEmissionFull, 0, false, false, "", 0, "", 0);
    LLVMGlobalSetMetadata(d->work_item, LLVMGetMDKindID("dbg", strlen("dbg")),
                          LLVMDIBuilderCreateGlobalVariableExpression(d->debug, unit, name, sizeof name - 1, "", 0,
                                                                      file, 0, describe_work_item_type(d), false,
                                                                      make_location(d, false), NULL, 0));
}

/* Wherever a work-item starts or resumes. This code has no line, so a debugger steps over it. */
static void show_work_item(const struct describer *d, LLVMValueRef before)
{
    LLVMBuilderRef builder = d->builder;
    LLVMPositionBuilderBefore(builder, before);
    LLVMSetCurrentDebugLocation2(builder, NULL);
    FOR_EACH (variable, d->indirect)
        LLVMBuildStore(builder, variable->address, variable->holder);
    for (unsigned i = 0; i < 3 * count_work_item_fields(d->item); i++) {
        LLVMValueRef id = LLVMGetParam(d->item->function, work_item_fields[i / 3].parameter + i % 3);
        LLVMBuildStore(builder, LLVMBuildZExt(builder, id, LLVMInt64Type(), ""),
                       build_byte_offset(builder, d->work_item, const_i64(i * sizeof(uint64_t))));
    }
}

static LLVMValueRef first_after_variables(LLVMValueRef function)
{
    LLVMValueRef instruction = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function));
    while (LLVMIsAAllocaInst(instruction))
        instruction = LLVMGetNextInstruction(instruction);
    return instruction;
}

static void describe_variables(struct describer *d, const struct debugged_module *debugged)
{
    const struct item *item = d->item;
    LLVMPositionBuilderBefore(d->builder, LLVMGetBasicBlockTerminator(LLVMGetEntryBasicBlock(item->function)));
    FOR_EACH_FUNCTION (function, item->kernel->module)
        relocate_variables(d, function);
    FOR_EACH_GLOBAL (global, item->kernel->module)
        if (description_of(global))
            LLVMReplaceMDNodeOperandWith(description_of(global), EXPRESSION_LOCATION, make_location(d, false));
    unsigned parameter = ITEM_FIRST_ARGUMENT + item->kernel->metadata.argument_count;
    for (unsigned i = 0; i < debugged->local_variables.count; i++)
        if (debugged->local_variables.items[i])
            describe_local_variable(d, debugged->local_variables.items[i], LLVMGetParam(item->function, parameter + i));
    add_work_item_variable(d);
}

void prepare_for_debugger(const struct debugged_module *debugged, const struct item *item)
{
    LLVMModuleRef module = item->kernel->module;
    struct describer d = {item, debugged->kernel, LLVMDIScopeGetFile(debugged->kernel), LLVMCreateDIBuilder(module),
                          .builder = LLVMCreateBuilder()};
    /* Its code was inlined by a call that had no position, so it is still in the kernel's scope. */
    LLVMSetSubprogram(item->function, debugged->kernel);
    set_name(item->function, arena_format("cl.%s", item->variant->kernel));
    LLVMSetIsNewDbgInfoFormat(module, false); /* LLVM-C can edit calls, but not the records that stand for them. */
    describe_variables(&d, debugged);
    LLVMSetIsNewDbgInfoFormat(module, true);
    LLVMDIBuilderFinalize(d.debug);

    value_list instructions = instructions_of(item->function);
    show_work_item(&d, first_after_variables(item->function));
    FOR_EACH (instruction, instructions)
        if (is_barrier(*instruction))
            show_work_item(&d, LLVMGetNextInstruction(*instruction));
    FOR_EACH_FUNCTION (function, module) {
        if (LLVMGetSubprogram(function)) {
            add_attribute(function, WHOLE_FUNCTION, "noinline", 0);
            add_attribute(function, WHOLE_FUNCTION, "optnone", 0);
        }
    }
    LLVMDisposeBuilder(d.builder);
    LLVMDisposeDIBuilder(d.debug);
}
