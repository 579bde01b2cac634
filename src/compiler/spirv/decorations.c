/* Names and decorations. Those that are not known here are hints, which change no result. */
#include "compiler/spirv/reader.h"

enum {
    LARGEST_ALIGNMENT = 1 << 29,
    ALLOW_CONTRACTION = 0x10000, /* These two have another name in each release of the header. */
    ALLOW_REASSOCIATION = 0x20000,
};

static void decorate(struct reader *r, struct decorations *target)
{
    unsigned next;
    switch (word_at(r, 1)) {
    case SpvDecorationConstant: target->flags |= IS_CONSTANT; break;
    case SpvDecorationCPacked: target->flags |= IS_PACKED; break;
    case SpvDecorationVolatile: target->flags |= IS_VOLATILE; break;
    case SpvDecorationSaturatedConversion: target->flags |= IS_SATURATED; break;
    case SpvDecorationNoSignedWrap: target->flags |= NEVER_WRAPS_SIGNED; break;
    case SpvDecorationNoUnsignedWrap: target->flags |= NEVER_WRAPS_UNSIGNED; break;
    case SpvDecorationAlignment: target->alignment = word_at(r, 2); break;
    case SpvDecorationAlignmentId: target->alignment_id = word_at(r, 2); break;
    case SpvDecorationFPFastMathMode: target->fast_math = word_at(r, 2); break;
    case SpvDecorationRestrict: target->parameter_attributes |= 1 << SpvFunctionParameterAttributeNoAlias; break;
    case SpvDecorationFuncParamAttr:
        target->parameter_attributes |= word_at(r, 2) < 32 ? 1U << word_at(r, 2) : 0;
        break;
    case SpvDecorationBuiltIn:
        target->flags |= IS_BUILTIN;
        target->builtin = word_at(r, 2);
        break;
    case SpvDecorationFPRoundingMode:
        target->flags |= HAS_ROUNDING;
        target->rounding = word_at(r, 2);
        break;
    case SpvDecorationLinkageAttributes:
        target->linkage_name = text_at(r, 2, &next);
        target->linkage = word_at(r, next);
        break;
    default: break;
    }
}

static uint32_t either(uint32_t first, uint32_t second)
{
    return first ? first : second;
}

static void add_group(struct decorations *target, const struct decorations *group)
{
    *target = (struct decorations){
        .flags = target->flags | group->flags,
        .parameter_attributes = target->parameter_attributes | group->parameter_attributes,
        .alignment = either(target->alignment, group->alignment),
        .alignment_id = either(target->alignment_id, group->alignment_id),
        .builtin = either(target->builtin, group->builtin),
        .rounding = either(target->rounding, group->rounding),
        .fast_math = either(target->fast_math, group->fast_math),
        .linkage = either(target->linkage, group->linkage),
        .linkage_name = target->linkage_name ? target->linkage_name : group->linkage_name,
    };
}

bool note_annotation(struct reader *r)
{
    switch (r->at->opcode) {
    case SpvOpName: entity_at(r, 0)->name = text_at(r, 1, NULL); return true;
    case SpvOpString:
    case SpvOpExtInstImport: result_entity(r)->name = text_at(r, 0, NULL); return true;
    case SpvOpDecorate:
    case SpvOpDecorateId: decorate(r, &entity_at(r, 0)->decorations); return true;
    case SpvOpGroupDecorate:
        for (unsigned i = 1; i < r->at->count; i++)
            add_group(&entity_at(r, i)->decorations, &entity_at(r, 0)->decorations);
        return true;
    case SpvOpMemberName:
    case SpvOpDecorationGroup:
    case SpvOpDecorateString:
    case SpvOpMemberDecorate:
    case SpvOpMemberDecorateString:
    case SpvOpGroupMemberDecorate:
    case SpvOpAliasDomainDeclINTEL:
    case SpvOpAliasScopeDeclINTEL:
    case SpvOpAliasScopeListDeclINTEL: return true;
    default: return false;
    }
}

unsigned checked_alignment(const struct reader *r, uint64_t alignment)
{
    require(r, alignment <= LARGEST_ALIGNMENT && !(alignment & (alignment - 1)),
            "an alignment is too large, or no power of two");
    return (unsigned)alignment;
}

unsigned alignment_of(struct reader *r, const struct entity *entity)
{
    const struct decorations *decorations = &entity->decorations;
    return checked_alignment(r, decorations->alignment_id ? constant_of(r, decorations->alignment_id)
                                                          : decorations->alignment);
}

const char *rounding_suffix(const struct reader *r, uint32_t mode)
{
    static const char *const suffixes[] = {[SpvFPRoundingModeRTE] = "_rte",
                                           [SpvFPRoundingModeRTZ] = "_rtz",
                                           [SpvFPRoundingModeRTP] = "_rtp",
                                           [SpvFPRoundingModeRTN] = "_rtn"};
    require(r, mode < COUNT_OF(suffixes), "the rounding mode is unknown");
    return suffixes[mode];
}

static LLVMFastMathFlags fast_math_flags(uint32_t mode)
{
    if (mode & SpvFPFastMathModeFastMask)
        return LLVMFastMathAll;
    return (mode & SpvFPFastMathModeNotNaNMask ? LLVMFastMathNoNaNs : 0U) |
           (mode & SpvFPFastMathModeNotInfMask ? LLVMFastMathNoInfs : 0U) |
           (mode & SpvFPFastMathModeNSZMask ? LLVMFastMathNoSignedZeros : 0U) |
           (mode & SpvFPFastMathModeAllowRecipMask ? LLVMFastMathAllowReciprocal : 0U) |
           (mode & ALLOW_CONTRACTION ? LLVMFastMathAllowContract : 0U) |
           (mode & ALLOW_REASSOCIATION ? LLVMFastMathAllowReassoc : 0U);
}

void apply_arithmetic_decorations(struct reader *r, LLVMValueRef value)
{
    if (!LLVMIsAInstruction(value))
        return;
    const struct decorations *decorations = &result_entity(r)->decorations;
    if (decorations->fast_math && LLVMCanValueUseFastMathFlags(value))
        LLVMSetFastMathFlags(value, fast_math_flags(decorations->fast_math));
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    if (opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul || opcode == LLVMShl) {
        LLVMSetNSW(value, (decorations->flags & NEVER_WRAPS_SIGNED) != 0);
        LLVMSetNUW(value, (decorations->flags & NEVER_WRAPS_UNSIGNED) != 0);
    }
}
