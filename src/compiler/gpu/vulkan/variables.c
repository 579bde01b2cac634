/* Gives local and private variables their places in arrays. */
#include "compiler/gpu/vulkan/places.h"

#include "compiler/analysis/access.h"
#include "compiler/support/fail.h"
#include "util/numbers.h"

enum { WORD_BYTES = 4 };

static void add_variable(struct places *places, LLVMValueRef value, unsigned space, uint64_t offset, uint64_t address)
{
    struct variable *variable = NEW(struct variable, 1);
    uint64_t tag = space == SPACE_SHARED ? LOCAL_TAG : PRIVATE_TAG;
    *variable = (struct variable){space, (uint32_t)offset, tag << 32 | address};
    map_put(&places->variables, value, variable);
    PUSH(places->all_variables, value);
}

static void place_local_variables(struct places *places)
{
    struct shader *shader = places->shader;
    uint64_t size = 0;
    for (unsigned is_dynamic = 0; is_dynamic < 2; is_dynamic++) {
        FOR_EACH_GLOBAL (global, shader->module) {
            if (space_of(global) != SPACE_LOCAL || LLVMIsDeclaration(global) != (int)is_dynamic)
                continue;
            size = align_up(size, max_size(LLVMGetAlignment(global), 1));
            add_variable(places, global, SPACE_SHARED, size, size);
            size += size_of(shader->module, LLVMGlobalGetValueType(global));
            shader->has_dynamic_local_memory |= is_dynamic;
            places->has_local_memory = true;
        }
    }
    shader->header.static_local_bytes = (uint32_t)align_up(size, VULKAN_LOCAL_UNIT);
}

static bool passes_pointer_on(LLVMValueRef user)
{
    return LLVMIsAGetElementPtrInst(user) || LLVMIsAAddrSpaceCastInst(user) || LLVMIsAPHINode(user) ||
           LLVMIsASelectInst(user) || LLVMIsAFreezeInst(user);
}

/* Whether the variable's address goes only to accesses that reach nothing else. */
static bool stands_alone(LLVMValueRef variable)
{
    struct map seen = {0};
    value_list pointers = {0};
    PUSH(pointers, variable);
    set_add(&seen, variable);
    for (unsigned i = 0; i < pointers.count; i++) {
        FOR_EACH_USE (use, pointers.items[i]) {
            LLVMValueRef user = LLVMGetUser(use);
            bool is_address = address_of(user) && LLVMGetOperandUse(user, address_operand(user)) == use;
            if (!is_address && !LLVMIsAICmpInst(user) && !passes_pointer_on(user))
                return false;
            if (passes_pointer_on(user) && set_add(&seen, user))
                PUSH(pointers, user);
        }
    }
    FOR_EACH (pointer, pointers) {
        for (unsigned i = 0; i < operand_count(*pointer); i++) {
            LLVMValueRef source = LLVMGetOperand(*pointer, i);
            if (LLVMGetTypeKind(LLVMTypeOf(source)) == LLVMPointerTypeKind && !LLVMIsUndef(source) &&
                !map_get(&seen, source))
                return false;
        }
    }
    return true;
}

static uint64_t bytes_of(const struct places *places, LLVMValueRef variable)
{
    if (!LLVMIsAConstantInt(LLVMGetOperand(variable, 0)))
        fail("Vulkan has no private arrays whose length is known only at run time");
    uint64_t bytes = size_of(places->shader->module, LLVMGetAllocatedType(variable)) *
                     LLVMConstIntGetZExtValue(LLVMGetOperand(variable, 0));
    return align_up(max_size(bytes, 1), WORD_BYTES);
}

static void place_private_variables(struct places *places)
{
    struct shader *shader = places->shader;
    value_list variables[2] = {0};
    FOR_EACH_INSTRUCTION_IN (instruction, shader->function) {
        if (LLVMIsAAllocaInst(instruction)) {
            bool is_alone = stands_alone(instruction);
            PUSH(variables[is_alone], instruction);
        }
    }
    uint64_t end = 0;
    FOR_EACH (variable, variables[false]) {
        end = align_up(end, LLVMGetAlignment(*variable));
        add_variable(places, *variable, SPACE_FIRST_ARRAY, end, end);
        end += bytes_of(places, *variable);
    }
    places->has_common_array = end;
    PUSH(shader->array_words, (uint32_t)max_size(end / WORD_BYTES, 1));
    FOR_EACH (variable, variables[true]) {
        end = align_up(end, LLVMGetAlignment(*variable));
        add_variable(places, *variable, SPACE_FIRST_ARRAY + shader->array_words.count, 0, end);
        PUSH(shader->array_words, (uint32_t)(bytes_of(places, *variable) / WORD_BYTES));
        end += bytes_of(places, *variable);
    }
    if (end > INT32_MAX)
        fail("a work-item cannot have 2 GiB of private memory");
    shader->header.private_bytes = (uint32_t)end;
}

/* Without an explicit layout there is one array. It is of longs if one of them is to change atomically. */
static unsigned choose_local_unit(struct places *places)
{
    if (has_trait(places->shader, VULKAN_EXPLICIT_LAYOUT))
        return 0;
    FOR_EACH_INSTRUCTION_IN (access, places->shader->function)
        if (is_atomic(access) && accessed_bytes(access) == sizeof(uint64_t) &&
            spaces_reached(places, access).items[0] == SPACE_SHARED)
            return sizeof(uint64_t);
    return WORD_BYTES;
}

struct places place_variables(struct shader *shader)
{
    struct places places = {.shader = shader, .builder = LLVMCreateBuilder()};
    place_local_variables(&places);
    place_private_variables(&places);
    places.local_unit = choose_local_unit(&places);
    return places;
}

void replace_variables(struct places *places)
{
    FOR_EACH (value, places->all_variables) {
        const struct variable *variable = map_get(&places->variables, *value);
        LLVMReplaceAllUsesWith(*value, LLVMConstIntToPtr(const_i64(variable->address), LLVMTypeOf(*value)));
        if (LLVMIsAInstruction(*value))
            LLVMInstructionEraseFromParent(*value);
    }
    LLVMDisposeBuilder(places->builder);
}
