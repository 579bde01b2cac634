#include "compiler/front/usage.h"

#include "compiler/front/symbols.h"

#include <string.h>

enum {
    GROUPS = KERNEL_USES_GROUPS,
    SHARING = GROUPS | KERNEL_SHARES_IN_GROUPS,
    SUB_GROUPS = SHARING | KERNEL_USES_SUB_GROUPS
};

struct flag_row {
    const char *name;
    uint32_t flags;
};

static const struct flag_row primitives[] = {
    {"_Z12get_work_dimv", 0},
    {"_Z15get_global_sizej", 0},
    {"_Z13get_global_idj", 0},
    {"_Z17get_global_offsetj", 0},
    {"_Z14get_local_sizej", GROUPS},
    {"_Z23get_enqueued_local_sizej", GROUPS},
    {"_Z12get_local_idj", GROUPS},
    {"_Z14get_num_groupsj", GROUPS},
    {"_Z12get_group_idj", GROUPS},
    {"__clarion_barrier", SHARING},
    {"__clarion_group_scratch", SHARING},
    {"__clarion_sub_group_size", SUB_GROUPS},
    {"__clarion_sub_group_id", SUB_GROUPS},
    {"__clarion_sub_group_lane", SUB_GROUPS},
    {"__clarion_shuffle_32", SUB_GROUPS},
    {"__clarion_shuffle_64", SUB_GROUPS},
    {"__clarion_ballot", SUB_GROUPS},
    {"__clarion_sub_group_barrier", SUB_GROUPS},
    {"__clarion_arguments", 0},
    {"__clarion_variables", 0},
    {"__clarion_printf_buffer", KERNEL_USES_PRINTF},
    {"__clarion_switchboard", KERNEL_ENQUEUES},
    {"__clarion_address_space", 0},
    {"clarion_read_clock", 0},
    {"clarion_enqueue", KERNEL_ENQUEUES},
    {"clarion_default_queue", KERNEL_ENQUEUES},
    {"clarion_query_block", KERNEL_ENQUEUES},
    {"clarion_act_on_event", KERNEL_ENQUEUES},
    {"__clarion_has_fma", 0},
    {"__clarion_has_rare_formats", 0},
    {"__clarion_find_texture", 0},
    {"__clarion_read_texture", 0},
    {"__clarion_has_exponent_instructions", 0},
    {"__clarion_scale_32", 0},
    {"__clarion_scale_64", 0},
    {"__clarion_exponent_32", 0},
    {"__clarion_exponent_64", 0},
    {"__clarion_significand_32", 0},
    {"__clarion_significand_64", 0},
    {"__clarion_inverse_root_bits", 0},
    {"__clarion_inverse_root_32", 0},
    {"__clarion_inverse_root_64", 0},
};

/* The library's builtins, by a part of their name; the first row that matches counts. Judging by name spares linking
 * the library while a program builds. extract_kernel checks the result against the primitives that they reach. */
static const struct flag_row builtin_families[] = {
    {"sub_group", SUB_GROUPS},
    {"__gpu_work_group", SUB_GROUPS},
    {"group", SHARING},
    {"barrier", SHARING},
    {"get_local_", GROUPS},
    {"__clarion_printf_", KERNEL_USES_PRINTF},
    {"__clarion_block_", KERNEL_ENQUEUES},
    {"enqueue_marker", KERNEL_ENQUEUES},
    {"get_default_queue", KERNEL_ENQUEUES},
    {"_event", KERNEL_ENQUEUES},
};

static const struct flag_row *find_primitive(const char *symbol)
{
    for (unsigned i = 0; i < COUNT_OF(primitives); i++)
        if (!strcmp(symbol, primitives[i].name))
            return &primitives[i];
    return NULL;
}

bool is_primitive(const char *symbol)
{
    return find_primitive(symbol);
}

uint32_t flags_of_builtin(const char *symbol)
{
    const struct flag_row *primitive = find_primitive(symbol);
    if (primitive)
        return primitive->flags;
    const char *name = source_name(symbol);
    for (unsigned i = 0; i < COUNT_OF(builtin_families); i++)
        if (strstr(name, builtin_families[i].name))
            return builtin_families[i].flags;
    return 0;
}

struct usage {
    uint32_t flags;
    uint64_t private_bytes;
    value_list local_variables;
    struct map counted;
};

static void add_local_variable(struct usage *usage, LLVMValueRef variable)
{
    usage->flags |= SHARING;
    if (set_add(&usage->counted, variable))
        PUSH(usage->local_variables, variable);
}

static uint64_t allocated_bytes(LLVMModuleRef module, LLVMValueRef alloca)
{
    return size_of(module, LLVMGetAllocatedType(alloca)) * LLVMConstIntGetZExtValue(LLVMGetOperand(alloca, 0));
}

/* Each function is measured once, however many kernels reach it. */
static const struct usage *usage_of(struct map *known, LLVMValueRef function)
{
    struct usage *usage = map_get(known, function);
    if (usage)
        return usage;
    usage = NEW(struct usage, 1);
    map_put(known, function, usage);
    if (LLVMIsDeclaration(function))
        usage->flags = flags_of_builtin(name_of(function));

    uint64_t deepest_call = 0;
    FOR_EACH_INSTRUCTION_IN (instruction, function) {
        if (LLVMIsAAllocaInst(instruction))
            usage->private_bytes += allocated_bytes(LLVMGetGlobalParent(function), instruction);
        for (unsigned i = 0; i < operand_count(instruction); i++) {
            LLVMValueRef operand = LLVMGetOperand(instruction, i);
            if (LLVMIsAGlobalVariable(operand) && space_of(operand) == SPACE_LOCAL)
                add_local_variable(usage, operand);
        }
        if (!callee_of(instruction))
            continue;
        const struct usage *callee = usage_of(known, callee_of(instruction));
        usage->flags |= callee->flags;
        if (callee->private_bytes > deepest_call)
            deepest_call = callee->private_bytes;
        FOR_EACH (variable, callee->local_variables)
            add_local_variable(usage, *variable);
    }
    usage->private_bytes += deepest_call;
    return usage;
}

void measure_usage(struct known_usage *known, LLVMValueRef kernel, struct kernel_metadata *metadata)
{
    const struct usage *usage = usage_of(&known->functions, kernel);
    metadata->flags |= usage->flags;
    metadata->private_bytes = usage->private_bytes;
    metadata->unwritten_arguments = unwritten_arguments(&known->writes, kernel);
    metadata->local_bytes = 0;
    FOR_EACH (variable, usage->local_variables)
        metadata->local_bytes += size_of(LLVMGetGlobalParent(kernel), LLVMGlobalGetValueType(*variable));
}
