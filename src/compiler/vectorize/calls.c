/* Widens calls: to LLVM's intrinsics, to the sub-group primitives, and to functions that were not inlined. */
#include "compiler/vectorize/widener.h"

#include "compiler/passes/maths_primitives.h"
#include "compiler/passes/work_item.h"
#include "compiler/vectorize/common_counters.h"
#include "compiler/vectorize/retries.h"
#include "compiler/vectorize/stragglers.h"

#include <string.h>

/* A function of more instructions costs too much to compile again for a call that knows more about its numbers. */
enum { MAX_SIZE_FOR_SEPARATE_CLONES = 2000 };

enum overloading { BY_RESULT, BY_ARGUMENT, BY_BOTH };

/* The intrinsics that act on each element of a vector. */
static const struct elementwise {
    const char *names;
    enum overloading overloading;
    bool last_argument_is_a_flag;
} elementwise[] = {
    {" fabs sqrt fma fmuladd floor ceil trunc rint nearbyint round roundeven minnum maxnum minimum maximum copysign "
     "minimumnum maximumnum canonicalize smin smax umin umax fshl fshr ctpop bswap bitreverse sadd.sat uadd.sat "
     "ssub.sat usub.sat ",
     BY_RESULT, false},
    {" abs ctlz cttz ", BY_RESULT, true},
    {" fptosi.sat fptoui.sat scmp ucmp ", BY_BOTH, false},
    {" is.fpclass ", BY_ARGUMENT, true},
    {" sadd.with.overflow uadd.with.overflow ssub.with.overflow usub.with.overflow smul.with.overflow umul.with.overflow ",
     BY_ARGUMENT, false},
};

static const char *intrinsic_name(LLVMValueRef callee)
{
    size_t length;
    const char *name = LLVMIntrinsicGetName(LLVMGetIntrinsicID(callee), &length);
    return arena_format("%.*s", (int)length, name);
}

static const struct elementwise *find_elementwise(LLVMValueRef callee)
{
    const char *word = arena_format(" %s ", intrinsic_name(callee) + strlen("llvm."));
    for (size_t i = 0; i < COUNT_OF(elementwise); i++)
        if (strstr(elementwise[i].names, word))
            return &elementwise[i];
    return NULL;
}

bool has_vector_form(LLVMValueRef call)
{
    return calls(call, "llvm.") && find_elementwise(callee_of(call)) &&
           (!part_count(LLVMTypeOf(LLVMGetOperand(call, 0))) ||
            LLVMGetTypeKind(LLVMTypeOf(call)) == LLVMVectorTypeKind);
}

LLVMValueRef call_on_vectors(struct widener *w, LLVMValueRef call, LLVMValueRef *arguments, LLVMTypeRef type)
{
    enum overloading overloading = find_elementwise(callee_of(call))->overloading;
    LLVMTypeRef types[] = {type, LLVMTypeOf(arguments[0])};
    return build_intrinsic(w->builder, intrinsic_name(callee_of(call)), types + (overloading == BY_ARGUMENT),
                           overloading == BY_BOTH ? 2 : 1, arguments, LLVMGetNumArgOperands(call));
}

static LLVMValueRef widen_intrinsic(struct widener *w, LLVMValueRef call)
{
    const struct elementwise *kind = find_elementwise(callee_of(call));
    unsigned components = part_count(LLVMTypeOf(LLVMGetOperand(call, 0)));
    unsigned count = LLVMGetNumArgOperands(call);
    LLVMValueRef result = LLVMGetPoison(wide_type(w, LLVMTypeOf(call))), *arguments = NEW(LLVMValueRef, count);
    for (unsigned component = 0; component == 0 || component < components; component++) {
        for (unsigned i = 0; i < count; i++) {
            arguments[i] = LLVMGetOperand(call, i);
            if (kind->last_argument_is_a_flag && i == count - 1)
                continue;
            arguments[i] = vector_of(w, arguments[i]);
            if (components)
                arguments[i] = scalar_part(w, arguments[i], component);
        }
        LLVMValueRef part =
            call_on_vectors(w, call, arguments, components ? part_type(LLVMTypeOf(result), 0) : LLVMTypeOf(result));
        copy_fast_math(call, part);
        result = components ? with_scalar_part(w, result, part, component) : part;
    }
    return result;
}

/* A sub-group is a packet. */
static LLVMValueRef widen_shuffle(struct widener *w, LLVMValueRef call)
{
    LLVMBuilderRef builder = w->builder;
    LLVMValueRef values = LLVMBuildFreeze(builder, vector_of(w, LLVMGetOperand(call, 0)), "");
    LLVMValueRef source = LLVMGetOperand(call, 1), last = const_i32(w->options.width - 1);
    if (is_uniform(shape(w, call)))
        return LLVMBuildExtractElement(builder, values, LLVMBuildAnd(builder, scalar_of(w, source), last, ""), "");
    LLVMValueRef sources =
        LLVMBuildAnd(builder, LLVMBuildFreeze(builder, vector_of(w, source), ""), splat(w, last), "");
    LLVMValueRef result = LLVMGetPoison(LLVMTypeOf(values));
    for (unsigned lane = 0; lane < w->options.width; lane++)
        result = with_scalar_part(w, result,
                                  LLVMBuildExtractElement(builder, values, scalar_part(w, sources, lane), ""), lane);
    return result;
}

static LLVMValueRef widen_primitive(struct widener *w, LLVMValueRef call)
{
    if (calls(call, STRAGGLER_PRIMITIVE))
        return widen_straggler_primitive(w, call);
    if (calls(call, LEADING_COUNTER))
        return widen_leading_counter(w, call);
    if (calls(call, "__clarion_shuffle_"))
        return widen_shuffle(w, call);
    if (calls(call, "__clarion_ballot")) {
        LLVMValueRef votes = LLVMBuildIsNotNull(w->builder, vector_of(w, LLVMGetOperand(call, 0)), "");
        return LLVMBuildZExt(w->builder, mask_bits(w, active_and(w, votes)), LLVMInt32Type(), "");
    }
    /* Lanes run in step, so a sub-group's barrier has done its work by keeping the scalar optimiser in order. */
    return is_barrier(call) ? copy_instruction(w, call, NULL) : NULL;
}

static LLVMValueRef widen_maths_instruction(struct widener *w, LLVMValueRef call)
{
    value_list operands = {0};
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
        PUSH(operands, vector_of(w, LLVMGetOperand(call, i)));
    return build_call(w->builder, wide_maths_instruction(call, w->options.width), operands.items, operands.count);
}

static struct widener start_function(LLVMValueRef scalar, LLVMValueRef function, const struct shape *parameters,
                                     struct widen_options options)
{
    struct widener w = {.options = options, .module = LLVMGetGlobalParent(scalar), .function = function};
    w.divergence = analyse_divergence(scalar, (struct divergence_options){parameters, options.width, options.may_bail});
    w.builder = LLVMCreateBuilder();
    LLVMSetLinkage(function, LLVMInternalLinkage);
    LLVMPositionBuilderAtEnd(w.builder, new_block(&w, ""));
    for (unsigned i = 0; i < LLVMCountParams(scalar); i++) {
        LLVMValueRef parameter = LLVMGetParam(function, i);
        define(&w, LLVMGetParam(scalar, i),
               parameters[i].kind == SHAPE_LINEAR ? (struct forms){.scalar = parameter}
                                                  : (struct forms){.vector = parameter});
    }
    return w;
}

/* A masked one takes the mask last. */
static LLVMValueRef widen_under_name(const char *name, LLVMValueRef scalar, const struct shape *shapes,
                                     struct widen_options options)
{
    const struct widener of_types = {.options = options};
    unsigned count = LLVMCountParams(scalar);
    LLVMTypeRef *types = NEW(LLVMTypeRef, count + 1);
    for (unsigned i = 0; i < count; i++) {
        LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(scalar, i));
        types[i] = shapes[i].kind == SHAPE_LINEAR ? type : wide_type(&of_types, type);
    }
    types[count] = wide_type(&of_types, LLVMInt1Type());
    LLVMTypeRef result = wide_type(&of_types, LLVMGetReturnType(LLVMGlobalGetValueType(scalar)));
    LLVMValueRef clone = LLVMAddFunction(LLVMGetGlobalParent(scalar), name,
                                         LLVMFunctionType(result, types, count + options.is_masked, false));
    options.may_bail = options.has_short_buffers = options.takes_whole_objects = false;
    struct widener w = start_function(scalar, clone, shapes, options);
    w.mask = options.is_masked ? LLVMGetLastParam(clone) : NULL;
    widen_body(&w, false);
    return clone;
}

LLVMValueRef widen_function(LLVMValueRef scalar, const struct shape *parameters, struct widen_options options)
{
    LLVMValueRef function = widen_under_name("clarion.widened", scalar, parameters, options);
    prepare_for_inlining(function);
    return function;
}

/* A clone is made for each combination of argument shapes, which its name spells out. */
static LLVMValueRef widened_clone(const struct widener *caller, LLVMValueRef callee, const struct shape *shapes)
{
    const char *name = arena_format("%s.x%u%s", name_of(callee), caller->options.width, caller->mask ? "m" : "");
    for (unsigned i = 0; i < LLVMCountParams(callee); i++)
        name = shapes[i].kind == SHAPE_LINEAR ? arena_format("%s.%lld", name, (long long)shapes[i].stride)
                                              : arena_format("%s.v", name);
    LLVMValueRef clone = LLVMGetNamedFunction(caller->module, name);
    struct widen_options options = caller->options;
    options.is_masked = caller->mask != NULL;
    return clone ? clone : widen_under_name(name, callee, shapes, options);
}

static bool varies_in_some_call(const struct widener *w, LLVMValueRef call, unsigned index)
{
    FOR_EACH_USE (use, callee_of(call)) {
        LLVMValueRef other = LLVMGetUser(use);
        if (function_of(other) == function_of(call) && !is_uniform(shape(w, LLVMGetOperand(other, index))))
            return true;
    }
    return false;
}

static bool stays_scalar(const struct widener *w, LLVMValueRef call, unsigned index, bool shares_clone)
{
    LLVMValueRef argument = LLVMGetOperand(call, index);
    struct shape its = shape(w, argument);
    if (LLVMGetTypeKind(LLVMTypeOf(argument)) == LLVMPointerTypeKind)
        return has_stride(its, its.stride) && its.certainty == CERTAIN;
    return is_uniform(its) && !(shares_clone && varies_in_some_call(w, call, index));
}

LLVMValueRef widen_call(struct widener *w, LLVMValueRef call)
{
    LLVMValueRef callee = callee_of(call);
    if (calls(call, "__clarion_") && LLVMIsDeclaration(callee))
        return widen_primitive(w, call);
    if (has_vector_form(call))
        return widen_intrinsic(w, call);
    if (is_maths_instruction(call))
        return widen_maths_instruction(w, call);
    if (is_rare_call(call))
        return repeat_in_little_code(w, call);
    if (!callee || LLVMIsDeclaration(callee) || is_outlined_retry(callee))
        return repeat_for_lanes(w, call);

    struct shape *shapes = NEW(struct shape, LLVMCountParams(callee));
    value_list arguments = {0};
    bool shares_clone = count_instructions(callee) > MAX_SIZE_FOR_SEPARATE_CLONES;
    for (unsigned i = 0; i < LLVMCountParams(callee); i++) {
        LLVMValueRef argument = LLVMGetOperand(call, i);
        bool is_scalar = stays_scalar(w, call, i, shares_clone);
        shapes[i] = is_scalar ? strided_shape(shape(w, argument).stride) : VARYING_SHAPE;
        PUSH(arguments, is_scalar ? scalar_of(w, argument) : vector_of(w, argument));
    }
    if (w->mask)
        PUSH(arguments, w->mask);
    return build_call(w->builder, widened_clone(w, callee, shapes), arguments.items, arguments.count);
}

struct widened widen_item_function(LLVMValueRef item, const struct shape *parameters, struct widen_options options)
{
    LLVMValueRef function = LLVMAddFunction(LLVMGetGlobalParent(item), "clarion.packet", LLVMGlobalGetValueType(item));
    struct widener w = start_function(item, function, parameters, options);
    if (options.is_masked) {
        LLVMValueRef count = LLVMGetParam(function, ITEM_LANE_COUNT);
        w.mask = LLVMBuildICmp(w.builder, LLVMIntSLT, lane_numbers(&w, LLVMInt32Type()), splat(&w, count), "");
        w.last_lane = LLVMBuildSub(w.builder, LLVMBuildZExt(w.builder, count, LLVMInt64Type(), ""), const_i64(1), "");
    }
    widen_body(&w, true);
    return (struct widened){function, w.bail != NULL};
}
