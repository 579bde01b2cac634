/* Types. Structures are literal, so two with the same members are one type, within a module and between modules. */
#include "compiler/spirv/reader.h"

#include <inttypes.h>

/* So that no size in bits can overflow. */
static const uint64_t most_scalars = 1ULL << 48;

bool holds_integers(LLVMTypeRef type)
{
    return LLVMGetTypeKind(element_type(type)) == LLVMIntegerTypeKind;
}

bool holds_floats(LLVMTypeRef type)
{
    return is_real_type(element_type(type));
}

unsigned component_count(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetVectorSize(type) : 1;
}

unsigned component_bits(LLVMTypeRef type)
{
    switch (LLVMGetTypeKind(element_type(type))) {
    case LLVMIntegerTypeKind: return LLVMGetIntTypeWidth(element_type(type));
    case LLVMHalfTypeKind: return 16;
    case LLVMFloatTypeKind: return 32;
    case LLVMDoubleTypeKind: return 64;
    default: return 0;
    }
}

LLVMTypeRef float_of_size(unsigned bits)
{
    if (bits == 16)
        return LLVMHalfType();
    return bits == 32 ? LLVMFloatType() : LLVMDoubleType();
}

LLVMTypeRef shaped_like(LLVMTypeRef shape, LLVMTypeRef component)
{
    return component_count(shape) > 1 ? LLVMVectorType(component, component_count(shape)) : component;
}

const struct type *part_of(struct reader *r, const struct type *composite, uint64_t index)
{
    require(r, index < composite->length, "an index names no part of a composite");
    return composite->kind == SpvOpTypeStruct ? composite->members.items[index] : composite->element;
}

const char *number_type_name(LLVMTypeRef type, bool is_signed)
{
    unsigned bits = component_bits(type);
    static const char *const integers[] = {"char", "short", "int", "long"}, *const floats[] = {"half", "float",
                                                                                               "double"};
    const char *name = holds_floats(type) ? floats[bits / 32] : integers[(bits > 8) + (bits > 16) + (bits > 32)];
    if (!holds_floats(type) && !is_signed)
        name = arena_format("u%s", name);
    return component_count(type) > 1 ? arena_format("%s%u", name, component_count(type)) : name;
}

static const char *spelling(struct reader *r, const struct type *type, unsigned depth)
{
    if (!type || depth > DEEPEST_NESTING)
        return "void";
    switch (type->kind) {
    case SpvOpTypeBool: return "bool";
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
    case SpvOpTypeVector: return number_type_name(type->llvm, true);
    case SpvOpTypePointer: return arena_format("%s*", spelling(r, type->element, depth + 1));
    case SpvOpTypeArray: return arena_format("%s[%" PRIu64 "]", spelling(r, type->element, depth + 1), type->length);
    case SpvOpTypeImage: return arena_format("%s_t", image_kind(r, type));
    case SpvOpTypeSampler: return "sampler_t";
    case SpvOpTypeEvent: return "event_t";
    case SpvOpTypeQueue: return "queue_t";
    case SpvOpTypeStruct:
    case SpvOpTypeOpaque:
        if (!type->name)
            return "struct";
        return arena_format("struct %s", type->name + (starts_with(type->name, "struct.") ? sizeof "struct" : 0));
    default: return "void";
    }
}

const char *type_spelling(struct reader *r, const struct type *type)
{
    return spelling(r, type, 0);
}

static unsigned address_space(const struct reader *r, uint32_t storage)
{
    switch (storage) {
    case SpvStorageClassFunction:
    case SpvStorageClassPrivate:
    case SpvStorageClassInput: return SPACE_PRIVATE;
    case SpvStorageClassCrossWorkgroup:
    case SpvStorageClassDeviceOnlyINTEL:
    case SpvStorageClassHostOnlyINTEL: return SPACE_GLOBAL;
    case SpvStorageClassUniformConstant: return SPACE_CONSTANT;
    case SpvStorageClassWorkgroup: return SPACE_LOCAL;
    case SpvStorageClassGeneric: return SPACE_GENERIC;
    default: unsupported(r, spirv_name("StorageClass", storage));
    }
}

static LLVMTypeRef integer_type(const struct reader *r)
{
    uint32_t bits = word_at(r, 0);
    if (bits < 2 || bits > 64)
        unsupported(r, arena_format("integers of %u bits", bits));
    return LLVMIntType(bits);
}

static LLVMTypeRef float_type(const struct reader *r)
{
    uint32_t bits = word_at(r, 0);
    if (r->at->count > 1 || (bits != 16 && bits != 32 && bits != 64))
        unsupported(r, "a floating-point type other than half, float and double");
    return float_of_size(bits);
}

/* Counts `copies` of the part into the whole. */
static const struct type *add_part(struct reader *r, struct type *whole, unsigned index, uint64_t copies)
{
    const struct type *part = named_type_at(r, index);
    require(r, part->scalars, "a part has no size");
    if (copies > (most_scalars - whole->scalars) / part->scalars)
        unsupported(r, "a type that is larger than any memory");
    whole->scalars += copies * part->scalars;
    if (part->depth >= whole->depth)
        whole->depth = part->depth + 1;
    if (whole->depth > DEEPEST_NESTING)
        unsupported(r, "types that are nested more than 255 deep");
    return part;
}

static LLVMTypeRef vector_type(struct reader *r, struct type *type)
{
    type->length = word_at(r, 1);
    if (type->length < 2 || type->length > LONGEST_VECTOR)
        unsupported(r, arena_format("vectors of %" PRIu64 " components", type->length));
    type->element = add_part(r, type, 0, type->length);
    SpvOp kind = type->element->kind;
    require(r, kind == SpvOpTypeBool || kind == SpvOpTypeInt || kind == SpvOpTypeFloat, "a component is no number");
    return LLVMVectorType(type->element->llvm, (unsigned)type->length);
}

static LLVMTypeRef array_type(struct reader *r, struct type *type)
{
    type->length = type->kind == SpvOpTypeArray ? constant_at(r, 1) : 0;
    type->kind = SpvOpTypeArray;
    type->element = add_part(r, type, 0, type->length);
    return LLVMArrayType2(type->element->llvm, type->length);
}

static LLVMTypeRef structure_type(struct reader *r, struct type *type)
{
    type->length = r->at->count;
    LLVMTypeRef *members = NEW(LLVMTypeRef, type->length);
    for (unsigned i = 0; i < type->length; i++) {
        PUSH(type->members, add_part(r, type, i, 1));
        members[i] = type->members.items[i]->llvm;
    }
    return LLVMStructType(members, r->at->count, result_entity(r)->decorations.flags & IS_PACKED);
}

static LLVMTypeRef function_type(struct reader *r, struct type *type)
{
    type->element = named_type_at(r, 0);
    require(r, type->element->scalars || type->element->kind == SpvOpTypeVoid, "a function's result has no size");
    LLVMTypeRef *parameters = NEW(LLVMTypeRef, r->at->count);
    for (unsigned i = 1; i < r->at->count; i++) {
        PUSH(type->members, named_type_at(r, i));
        require(r, named_type_at(r, i)->scalars, "a parameter has no size");
        parameters[i - 1] = named_type_at(r, i)->llvm;
    }
    return LLVMFunctionType(type->element->llvm, parameters, type->members.count, false);
}

static LLVMTypeRef sampled_image_type(struct reader *r, struct type *type)
{
    type->element = named_type_at(r, 0);
    require(r, type->element->kind == SpvOpTypeImage, "what is sampled is no image");
    return LLVMStructType((LLVMTypeRef[]){LLVMInt64Type(), LLVMInt64Type()}, 2, false);
}

static LLVMTypeRef translate_type(struct reader *r, struct type *type)
{
    switch (r->at->opcode) {
    case SpvOpTypeVoid:
    case SpvOpTypeOpaque: return LLVMVoidType();
    case SpvOpTypeBool: return LLVMInt1Type();
    case SpvOpTypeInt: return integer_type(r);
    case SpvOpTypeFloat: return float_type(r);
    case SpvOpTypeVector: return vector_type(r, type);
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray: return array_type(r, type);
    case SpvOpTypeStruct: return structure_type(r, type);
    case SpvOpTypeFunction: return function_type(r, type);
    case SpvOpTypePointer: type->element = named_type_at(r, 1); return pointer_type(address_space(r, word_at(r, 0)));
    case SpvOpTypeImage: image_kind(r, type); return LLVMInt64Type();
    case SpvOpTypePipe:
        require(r, word_at(r, 0) <= SpvAccessQualifierWriteOnly, "a pipe's access is unknown");
        return LLVMInt64Type();
    case SpvOpTypeReserveId:
    case SpvOpTypeQueue:
    case SpvOpTypeDeviceEvent:
    case SpvOpTypeSampler:
    case SpvOpTypeEvent: return LLVMInt64Type();
    case SpvOpTypeSampledImage: return sampled_image_type(r, type);
    default: return NULL;
    }
}

static void declare_forward_pointer(struct reader *r)
{
    struct entity *entity = entity_at(r, 0);
    require(r, entity->definition && entity->definition->opcode == SpvOpTypePointer, "the type is no pointer");
    struct type *type = NEW(struct type, 1);
    *type =
        (struct type){.kind = SpvOpTypePointer, .llvm = pointer_type(address_space(r, word_at(r, 1))), .scalars = 1};
    if (!entity->type)
        entity->type = type;
}

bool declare_type(struct reader *r)
{
    if (r->at->opcode == SpvOpTypeForwardPointer) {
        declare_forward_pointer(r);
        return true;
    }
    struct type type = {.definition = r->at, .kind = r->at->opcode};
    if (!(type.llvm = translate_type(r, &type)))
        return false;
    if (!type.scalars && type.kind != SpvOpTypeFunction && type.llvm != LLVMVoidType())
        type.scalars = 1;
    struct entity *entity = result_entity(r);
    type.name = type.kind == SpvOpTypeOpaque ? text_at(r, 0, NULL) : entity->name;
    require(r, !entity->type || entity->type->llvm == type.llvm, "a pointer differs from its forward declaration");
    struct type *kept = entity->type ? (struct type *)entity->type : NEW(struct type, 1);
    *kept = type;
    entity->type = kept;
    return true;
}
