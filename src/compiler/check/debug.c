#include "compiler/check/debug.h"

#include "compiler/link/link.h"
#include "compiler/passes/barriers.h"
#include "compiler/passes/lanes_in_turn.h"
#include "compiler/support/internals.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

enum { DWARF_DEREFERENCE = 0x06, DWARF_UNSIGNED = 0x08 };

/* The operand of a DIGlobalVariableExpression, which LLVM-C cannot set by name. */
enum { EXPRESSION_LOCATION = 1 };

/* A local or program-scope variable, which lies at an offset from a parameter of the item function. */
struct outer_variable {
    LLVMValueRef stand_in;
    unsigned parameter;
    LLVMValueRef offset;
};

struct debugged_module {
    LLVMMetadataRef kernel;
    ARRAY(struct outer_variable) outer_variables;
    bool uses_sub_groups;
};

/* A variable that is not in the function's frame. The debugger finds it through a pointer that is. */
struct indirect_variable {
    LLVMValueRef address, holder;
};

struct describer {
    const struct item *item;
    LLVMMetadataRef file;
    LLVMDIBuilderRef debug;
    LLVMBuilderRef builder;
    ARRAY(struct indirect_variable) indirect;
    LLVMValueRef work_item;
};

static const struct {
    const char *name;
    enum item_parameter parameter;
} work_item_fields[] = {{"global_id", ITEM_GLOBAL_ID}, {"local_id", ITEM_LOCAL_ID}, {"group_id", ITEM_GROUP_ID}};

/* Only a debugger reads it, so it must not look unused. One copy serves, as work-items run on one thread. */
static void show_variable(LLVMValueRef global)
{
    LLVMSetLinkage(global, LLVMExternalLinkage);
    LLVMSetVisibility(global, LLVMHiddenVisibility);
}

static bool is_stand_in(const struct debugged_module *debugged, LLVMValueRef global)
{
    FOR_EACH (variable, debugged->outer_variables)
        if (variable->stand_in == global)
            return true;
    return false;
}

static void add_outer_variable(struct debugged_module *debugged, struct outer_variable variable)
{
    if (!variable.stand_in || is_stand_in(debugged, variable.stand_in))
        return;
    show_variable(variable.stand_in);
    PUSH(debugged->outer_variables, variable);
}

struct debugged_module *begin_debugging(struct extracted_kernel *kernel)
{
    if (!LLVMGetSubprogram(kernel->function))
        return NULL;
    struct debugged_module *debugged = NEW(struct debugged_module, 1);
    debugged->kernel = LLVMGetSubprogram(kernel->function);
    debugged->uses_sub_groups = kernel->metadata.flags & KERNEL_USES_SUB_GROUPS;
    kernel->metadata.flags &= ~(uint32_t)KERNEL_USES_SUB_GROUPS; /* which would have it widened */
    unsigned parameter = ITEM_FIRST_ARGUMENT + kernel->metadata.argument_count;
    FOR_EACH_GLOBAL (global, kernel->module)
        if (space_of(global) == SPACE_LOCAL)
            add_outer_variable(debugged, (struct outer_variable){add_stand_in(global), parameter++, const_i64(0)});
    FOR_EACH_FUNCTION (function, kernel->module) {
        if (LLVMGetSubprogram(function))
            add_attribute(function, WHOLE_FUNCTION, "noinline", 0);
        FOR_EACH_INSTRUCTION_IN (instruction, function) {
            LLVMValueRef stand_in = program_variable_at(instruction).stand_in;
            if (stand_in)
                add_outer_variable(debugged,
                                   (struct outer_variable){stand_in, ITEM_VARIABLES, LLVMGetOperand(instruction, 1)});
        }
    }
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
    FOR_EACH_INSTRUCTION_IN (instruction, function) {
        for (LLVMDbgRecordRef record = LLVMGetFirstDbgRecord(instruction); record;
             record = LLVMGetNextDbgRecord(record)) {
            LLVMValueRef address = declared_address(record);
            if (!address)
                continue;
            bool is_indirect = function == d->item->function &&
                               (LLVMIsAAllocaInst(address) ? d->item->has_barriers : LLVMIsAArgument(address) != NULL);
            set_declared_address(record, is_indirect ? add_holder(d, address) : address, make_location(d, is_indirect));
        }
    }
}

/* A kernel that uses no groups runs in tiles, whose ids would only mislead. */
static unsigned count_work_item_fields(const struct item *item)
{
    return uses_groups(item) ? COUNT_OF(work_item_fields) : 1;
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

/* A global variable, so that every function shows it. It has a unit of its own, as a finished one takes none. */
static void add_work_item_variable(struct describer *d)
{
    static const char name[] = "work_item";
    LLVMTypeRef type = LLVMArrayType2(LLVMInt64Type(), 3 * COUNT_OF(work_item_fields));
    d->work_item = LLVMAddGlobal(d->item->kernel->module, type, name);
    LLVMSetInitializer(d->work_item, LLVMConstNull(type));
    show_variable(d->work_item);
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

static void describe_variables(struct describer *d, const struct debugged_module *debugged)
{
    LLVMModuleRef module = d->item->kernel->module;
    LLVMPositionBuilderAtEnd(d->builder, LLVMGetEntryBasicBlock(d->item->function));
    FOR_EACH_FUNCTION (function, module)
        relocate_variables(d, function);
    FOR_EACH_GLOBAL (global, module)
        if (global_metadata(global, "dbg"))
            LLVMReplaceMDNodeOperandWith(global_metadata(global, "dbg"), EXPRESSION_LOCATION,
                                         make_location(d, is_stand_in(debugged, global)));
    add_work_item_variable(d);
}

void prepare_for_debugger(const struct debugged_module *debugged, struct item *item, unsigned sub_group_size)
{
    if (debugged->uses_sub_groups)
        run_lanes_in_turn(item, sub_group_size);
    LLVMModuleRef module = item->kernel->module;
    struct describer d = {item, LLVMDIScopeGetFile(debugged->kernel), LLVMCreateDIBuilder(module),
                          .builder = LLVMCreateBuilder()};
    /* Its code was inlined by a call that had no position, so it is still in the kernel's scope. */
    LLVMSetSubprogram(item->function, debugged->kernel);
    set_name(item->function, arena_format("cl.%s", item->kernel->name));
    describe_variables(&d, debugged);
    LLVMDIBuilderFinalize(d.debug);

    value_list instructions = instructions_of(item->function);
    show_work_item(&d, gather_variables(item->function));
    FOR_EACH (variable, debugged->outer_variables)
        LLVMBuildStore(
            d.builder,
            build_byte_offset(d.builder, LLVMGetParam(item->function, variable->parameter), variable->offset),
            variable->stand_in);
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
