/* Images. A sampled image is the pair of an image and a sampler. */
#include "compiler/spirv/builtins.h"

#include <CL/cl.h>
#include <string.h>

/* The operands of OpTypeImage. */
enum { DIMENSIONS = 1, DEPTH = 2, ARRAYED = 3, MULTISAMPLED = 4, ACCESS = 7 };

static bool has(const struct type *image, unsigned operand)
{
    return image->definition->operands[operand] == 1;
}

SpvAccessQualifier access_of(const struct type *image)
{
    return image->definition->count > ACCESS ? image->definition->operands[ACCESS] : SpvAccessQualifierReadOnly;
}

const char *image_kind(struct reader *r, const struct type *image)
{
    require(r, image->definition->count >= ACCESS && access_of(image) <= SpvAccessQualifierReadWrite,
            "an image's type is incomplete, or its access unknown");
    bool is_array = has(image, ARRAYED), is_depth = has(image, DEPTH);
    uint32_t dimensions = has(image, MULTISAMPLED) ? SpvDimMax : image->definition->operands[DIMENSIONS];
    if (dimensions == SpvDim2D)
        return arena_format("image2d%s%s", is_array ? "_array" : "", is_depth ? "_depth" : "");
    if (dimensions == SpvDim1D && !is_depth)
        return is_array ? "image1d_array" : "image1d";
    if ((dimensions == SpvDim3D || dimensions == SpvDimBuffer) && !is_depth && !is_array)
        return dimensions == SpvDim3D ? "image3d" : "image1d_buffer";
    unsupported(r, "a kind of image");
}

const char *mangled_image(struct reader *r, const struct type *image)
{
    static const char *const accesses[] = {"ro", "wo", "rw"};
    const char *name = arena_format("ocl_%s_%s", image_kind(r, image), accesses[access_of(image)]);
    return arena_format("%zu%s", strlen(name), name);
}

static unsigned dimension_count(const struct type *image)
{
    uint32_t dimensions = image->definition->operands[DIMENSIONS];
    return dimensions == SpvDimBuffer ? 1 : dimensions - SpvDim1D + 1;
}

static const struct type *image_type_at(struct reader *r, unsigned index)
{
    require(r, type_at(r, index)->kind == SpvOpTypeImage, "an operand is no image");
    return type_at(r, index);
}

static struct argument image_at(struct reader *r, unsigned index)
{
    return (struct argument){value_at(r, index), mangled_image(r, image_type_at(r, index))};
}

/* Cuts a vector, or pads it with zeros. */
static LLVMValueRef with_length(struct reader *r, LLVMValueRef value, unsigned length)
{
    LLVMTypeRef given = LLVMTypeOf(value), scalar = element_type(given);
    require(r, component_bits(given), "an operand is no number, and no vector of them");
    if (component_count(given) == length)
        return value;
    LLVMTypeRef type = length > 1 ? LLVMVectorType(scalar, length) : scalar;
    LLVMValueRef result = LLVMConstNull(type);
    for (unsigned i = 0; i < length && i < component_count(given); i++)
        result = with_component(r, type, result, i, component_of(r, value, i));
    return result;
}

static struct argument coordinate_in(struct reader *r, const struct type *image)
{
    unsigned count = dimension_count(image) + has(image, ARRAYED);
    return number_argument(r, with_length(r, value_at(r, 1), count == 3 ? 4 : count), true);
}

/* Where an image operand's value is, given the index of the mask that announces it; or 0. Grad has two values. Those of
 * lower bits would come first, but Bias is for shaders alone, and Lod excludes Grad. */
static unsigned find_operand(struct reader *r, unsigned mask_index, SpvImageOperandsMask bit)
{
    return r->at->count > mask_index && word_at(r, mask_index) & bit ? mask_index + 1 : 0;
}

static LLVMValueRef to_floats(struct reader *r, LLVMValueRef value)
{
    LLVMTypeRef given = LLVMTypeOf(value), type = shaped_like(given, LLVMFloatType());
    return holds_floats(given) ? LLVMBuildFPCast(r->builder, value, type, "")
                               : LLVMBuildSIToFP(r->builder, value, type, "");
}

/* A level of detail, or null for level 0, which the builtins without one reach sooner. */
static LLVMValueRef detail_at(struct reader *r, const struct type *image, unsigned index)
{
    if (!index || image->definition->operands[DIMENSIONS] == SpvDimBuffer || LLVMIsNull(value_at(r, index)))
        return NULL;
    return with_length(r, value_at(r, index), 1);
}

static LLVMValueRef to_level(struct reader *r, LLVMValueRef detail)
{
    return holds_floats(LLVMTypeOf(detail)) ? LLVMBuildFPToSI(r->builder, detail, LLVMInt32Type(), "")
                                            : LLVMBuildIntCast2(r->builder, detail, LLVMInt32Type(), true, "");
}

/* Returns how many arguments it has added. */
static unsigned add_level(struct reader *r, const struct type *image, unsigned mask_index, struct argument *next)
{
    LLVMValueRef detail = detail_at(r, image, find_operand(r, mask_index, SpvImageOperandsLodMask));
    if (detail)
        *next = number_argument(r, to_level(r, detail), true);
    return detail != NULL;
}

static struct argument float_argument(struct reader *r, LLVMValueRef value, unsigned length)
{
    return number_argument(r, to_floats(r, with_length(r, value, length == 3 ? 4 : length)), true);
}

/* The library passes the same bits for signed and unsigned channels. */
static const char *accessor(struct reader *r, const char *verb, LLVMTypeRef colour)
{
    LLVMTypeRef scalar = element_type(colour);
    require(r, scalar == LLVMFloatType() || scalar == LLVMHalfType() || scalar == LLVMInt32Type(),
            "a colour has the wrong type");
    return arena_format("%s_image%c", verb, *number_type_name(scalar, true));
}

static LLVMValueRef read_colour(struct reader *r, const struct type *image, struct argument *arguments, unsigned count)
{
    LLVMTypeRef type = result_type(r)->llvm;
    const char *name = accessor(r, "read", type);
    LLVMTypeRef given = has(image, DEPTH) ? element_type(type) : LLVMVectorType(element_type(type), 4);
    return with_length(r, call_builtin(r, HAS_EFFECTS, given, name, arguments, count), component_count(type));
}

static LLVMValueRef read_plainly(struct reader *r)
{
    const struct type *image = image_type_at(r, 0);
    struct argument arguments[3] = {image_at(r, 0), coordinate_in(r, image)};
    return read_colour(r, image, arguments, 2 + add_level(r, image, 2, arguments + 2));
}

static LLVMValueRef half_of_pair(struct reader *r, unsigned index)
{
    require(r, type_at(r, 0)->kind == SpvOpTypeSampledImage, "an operand is no sampled image");
    return LLVMBuildExtractValue(r->builder, value_at(r, 0), index, "");
}

static LLVMValueRef read_with_sampler(struct reader *r)
{
    LLVMValueRef handle = half_of_pair(r, 0);
    const struct type *image = type_at(r, 0)->element;
    struct argument arguments[5] = {
        {handle, mangled_image(r, image)}, {half_of_pair(r, 1), "11ocl_sampler"}, coordinate_in(r, image)};
    unsigned count = 3, gradients = find_operand(r, 2, SpvImageOperandsGradMask);
    LLVMValueRef detail = detail_at(r, image, find_operand(r, 2, SpvImageOperandsLodMask));
    if (detail)
        arguments[count++] = float_argument(r, detail, 1);
    for (unsigned i = 0; gradients && !detail && i < 2; i++)
        arguments[count++] = float_argument(r, value_at(r, gradients + i), dimension_count(image));
    if (count > 3)
        arguments[2] = number_argument(r, to_floats(r, arguments[2].value), true);
    return read_colour(r, image, arguments, count);
}

static LLVMValueRef write_colour(struct reader *r)
{
    const struct type *image = image_type_at(r, 0);
    LLVMValueRef colour = with_length(r, value_at(r, 2), has(image, DEPTH) ? 1 : 4);
    struct argument arguments[4] = {image_at(r, 0), coordinate_in(r, image)};
    unsigned count = 2 + add_level(r, image, 3, arguments + 2);
    arguments[count++] = number_argument(r, colour, true);
    return call_builtin(r, HAS_EFFECTS, LLVMVoidType(), accessor(r, "write", LLVMTypeOf(colour)), arguments, count);
}

static LLVMValueRef make_pair(struct reader *r)
{
    LLVMValueRef pair = LLVMGetUndef(LLVMStructType((LLVMTypeRef[]){LLVMInt64Type(), LLVMInt64Type()}, 2, false));
    pair = LLVMBuildInsertValue(r->builder, pair, image_at(r, 0).value, 0, "");
    return LLVMBuildInsertValue(r->builder, pair, typed_at(r, 1, LLVMInt64Type()), 1, "");
}

static LLVMValueRef query(struct reader *r, const char *name, LLVMTypeRef given)
{
    LLVMTypeRef type = result_type(r)->llvm;
    require(r, holds_integers(type), "the result is no integer");
    return LLVMBuildIntCast2(r->builder, CALL_BUILTIN(r, NO_EFFECTS, given, name, image_at(r, 0)), element_type(type),
                             false, "");
}

/* SPIR-V numbers orders and types from 0. */
static LLVMValueRef query_format(struct reader *r, const char *name, unsigned first)
{
    LLVMValueRef answer = query(r, name, LLVMInt32Type());
    return LLVMBuildSub(r->builder, answer, LLVMBuildIntCast2(r->builder, const_i32(first), LLVMTypeOf(answer), 0, ""),
                        "");
}

static LLVMValueRef shrink(struct reader *r, LLVMValueRef size, LLVMValueRef detail)
{
    if (!detail)
        return size;
    LLVMTypeRef type = LLVMTypeOf(size);
    LLVMValueRef level = LLVMBuildIntCast2(r->builder, to_level(r, detail), type, false, "");
    LLVMValueRef both[] = {LLVMBuildLShr(r->builder, size, level, ""), LLVMConstInt(type, 1, false)};
    return build_intrinsic(r->builder, "llvm.umax", &type, 1, both, COUNT_OF(both));
}

static LLVMValueRef query_size(struct reader *r)
{
    static const char *const names[] = {"get_image_width", "get_image_height", "get_image_depth"};
    const struct type *image = image_type_at(r, 0);
    LLVMTypeRef type = result_type(r)->llvm;
    unsigned count = dimension_count(image);
    require(r, component_count(type) == count + has(image, ARRAYED), "the result has the wrong length");
    LLVMValueRef size = NULL, detail = detail_at(r, image, r->at->opcode == SpvOpImageQuerySizeLod ? 1 : 0);
    for (unsigned i = 0; i < component_count(type); i++)
        size = with_component(r, type, size, i,
                              i < count && i < COUNT_OF(names) ? shrink(r, query(r, names[i], LLVMInt32Type()), detail)
                                                               : query(r, "get_image_array_size", LLVMInt64Type()));
    return size;
}

static LLVMValueRef query_levels(struct reader *r)
{
    require(r, component_count(result_type(r)->llvm) == 1, "the result is no scalar");
    return query(r, "get_image_num_mip_levels", LLVMInt32Type());
}

LLVMValueRef build_image_operation(struct reader *r)
{
    switch (r->at->opcode) {
    case SpvOpSampledImage: return make_pair(r);
    case SpvOpImage: return half_of_pair(r, 0);
    case SpvOpImageSampleExplicitLod: return read_with_sampler(r);
    case SpvOpImageFetch:
    case SpvOpImageRead: return read_plainly(r);
    case SpvOpImageWrite: return write_colour(r);
    case SpvOpImageQueryFormat: return query_format(r, "get_image_channel_data_type", CL_SNORM_INT8);
    case SpvOpImageQueryOrder: return query_format(r, "get_image_channel_order", CL_R);
    case SpvOpImageQueryLevels: return query_levels(r);
    case SpvOpImageQuerySize:
    case SpvOpImageQuerySizeLod: return query_size(r);
    default: return NULL;
    }
}
