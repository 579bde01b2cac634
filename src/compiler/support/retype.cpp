#include "compiler/support/retype.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Intrinsics.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

using namespace llvm;

namespace
{

class Retyper final : ValueMapTypeRemapper, ValueMaterializer
{
  public:
    Retyper(Module &module, LLVMTypeRef (*replace)(LLVMTypeRef)) : module(module), replace(replace)
    {
    }

    void run()
    {
        for (GlobalVariable *variable : to_vector(make_pointer_range(module.globals())))
            replace_variable(*variable);
        for (Function *function : to_vector(make_pointer_range(module)))
            replace_function(*function);
        for (GlobalVariable &variable : module.globals())
            if (variable.hasInitializer())
                variable.replaceInitializer(map(variable.getInitializer()));
        for (Function &function : module) {
            RemapFunction(function, values, flags, this, this);
            remove_empty_casts(function);
        }
        for (GlobalObject *old : replaced)
            erase(*old);
        for (Function &function : make_early_inc_range(module))
            rename_intrinsic(function);
    }

  private:
    static constexpr auto flags = static_cast<RemapFlags>(+RF_NoModuleLevelChanges | +RF_IgnoreMissingLocals);
    Module &module;
    LLVMTypeRef (*replace)(LLVMTypeRef);
    DenseMap<Type *, Type *> types;
    ValueToValueMapTy values;
    SmallVector<GlobalObject *> replaced;

    Type *rebuild(Type *type)
    {
        if (type->isTargetExtTy() || type->subtypes().empty())
            return unwrap(replace(wrap(type)));
        const auto parts = to_vector(map_range(type->subtypes(), [&](Type *part) { return remapType(part); }));
        if (ArrayRef(parts) == type->subtypes())
            return type;
        if (auto *array = dyn_cast<ArrayType>(type))
            return ArrayType::get(parts[0], array->getNumElements());
        if (auto *vector = dyn_cast<VectorType>(type))
            return VectorType::get(parts[0], vector);
        if (auto *function = dyn_cast<FunctionType>(type))
            return FunctionType::get(parts[0], ArrayRef(parts).drop_front(), function->isVarArg());
        return StructType::get(type->getContext(), parts, cast<StructType>(type)->isPacked());
    }

    Type *remapType(Type *type) override
    {
        if (Type *known = types.lookup(type))
            return known;
        Type *rebuilt = rebuild(type);
        return types[type] = rebuilt;
    }

    Constant *map(Constant *constant)
    {
        return MapValue(constant, values, flags, this, this);
    }

    Value *materialize(Value *value) override
    {
        auto *constant = dyn_cast<ConstantExpr>(value);
        const bool is_empty_cast = constant && constant->getOpcode() == Instruction::AddrSpaceCast &&
                                   remapType(constant->getType()) == remapType(constant->getOperand(0)->getType());
        return is_empty_cast ? map(constant->getOperand(0)) : nullptr;
    }

    void succeed(GlobalObject &old, GlobalObject &successor)
    {
        successor.takeName(&old);
        successor.copyMetadata(&old, 0);
        old.clearMetadata();
        values[&old] = &successor;
        replaced.push_back(&old);
    }

    void replace_variable(GlobalVariable &old)
    {
        const Type *pointer = remapType(old.getType());
        Type *contents = remapType(old.getValueType());
        if (pointer == old.getType() && contents == old.getValueType())
            return;
        auto *variable = new GlobalVariable(module, contents, old.isConstant(), old.getLinkage(), nullptr, "", &old,
                                            old.getThreadLocalMode(), pointer->getPointerAddressSpace());
        variable->copyAttributesFrom(&old);
        if (old.hasInitializer())
            variable->replaceInitializer(old.getInitializer());
        old.setInitializer(nullptr);
        succeed(old, *variable);
    }

    void retype_attributes(Function &function)
    {
        for (const Argument &argument : function.args())
            for (const Attribute attribute : function.getAttributes().getParamAttrs(argument.getArgNo()))
                if (attribute.isTypeAttribute())
                    function.addParamAttr(argument.getArgNo(),
                                          Attribute::get(module.getContext(), attribute.getKindAsEnum(),
                                                         remapType(attribute.getValueAsType())));
    }

    void replace_function(Function &old)
    {
        retype_attributes(old);
        auto *type = cast<FunctionType>(remapType(old.getFunctionType()));
        if (type == old.getFunctionType())
            return;
        Function *function = Function::Create(type, old.getLinkage(), old.getAddressSpace());
        module.getFunctionList().insert(old.getIterator(), function);
        function->copyAttributesFrom(&old);
        function->splice(function->end(), &old);
        for (auto [from, to] : zip(old.args(), function->args())) {
            to.takeName(&from);
            values[&from] = &to;
        }
        succeed(old, *function);
        function->updateAfterNameChange();
    }

    static void remove_empty_casts(Function &function)
    {
        for (Instruction &cast : make_early_inc_range(instructions(function))) {
            if (isa<AddrSpaceCastInst>(cast) && cast.getType() == cast.getOperand(0)->getType()) {
                cast.replaceAllUsesWith(cast.getOperand(0));
                cast.eraseFromParent();
            }
        }
    }

    static void erase(GlobalObject &old)
    {
        old.removeDeadConstantUsers();
        old.replaceAllUsesWith(PoisonValue::get(old.getType()));
        old.eraseFromParent();
    }

    /* An intrinsic's name spells its types. */
    static void rename_intrinsic(Function &function)
    {
        if (const std::optional<Function *> renamed = Intrinsic::remangleIntrinsicFunction(&function)) {
            function.replaceAllUsesWith(*renamed);
            function.eraseFromParent();
        }
    }
};

} // namespace

void retype_module(LLVMModuleRef module, LLVMTypeRef (*replace)(LLVMTypeRef type))
{
    Retyper(*unwrap(module), replace).run();
}
