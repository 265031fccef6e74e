#include "analyzer/restructure/Reductions.h"

#include <llvm/ADT/StringSwitch.h>

namespace cudalint {

using namespace clang;
using ir::Operator;

bool isShuffled(QualType Type) {
  return !Type.isVolatileQualified() &&
         (isWideInteger(Type) || Type->isSpecificBuiltinType(BuiltinType::Float) ||
          Type->isSpecificBuiltinType(BuiltinType::Double));
}

std::string foldInto(Operator How, const std::string &Target, const std::string &Value) {
  if (How == Operator::Min || How == Operator::Max)
    return Target + (How == Operator::Min ? " = min(" : " = max(") + Target + ", " + Value + ");";
  return Target +
         (How == Operator::And  ? " &= "
          : How == Operator::Or ? " |= "
                                : " += ") +
         Value + ";";
}

std::string reduceInWarp(Writer &Write, const std::string &Offset,
                         llvm::ArrayRef<std::pair<std::string, Operator>> Values) {
  std::string Lines;
  for (const auto &[Name, How] : Values)
    Lines +=
        foldInto(How, Name, llvm::formatv("__shfl_xor_sync(0xffffffff, {0}, {1})", Name, Offset)) +
        "\n";
  const std::string Head = llvm::formatv("for (int {0} = 16; {0} > 0; {0} /= 2)", Offset);
  return Values.size() == 1 ? Write.clause(Head, llvm::StringRef(Lines).drop_back())
                            : Write.block(Head, Lines);
}

std::optional<Operator> combiningAtomic(Patch &P, const Stmt *Statement) {
  const auto *Call = dyn_cast_or_null<CallExpr>(Statement);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  if (!Callee || P.statementOf(Call) != Call ||
      P.Proofs.Code.intrinsicOf(Callee).Does != ir::Effect::Atomic)
    return std::nullopt;
  return llvm::StringSwitch<std::optional<Operator>>(Callee->getName().split('_').first)
      .Cases({"atomicAdd", "atomicSub"}, Operator::Add)
      .Case("atomicMin", Operator::Min)
      .Case("atomicMax", Operator::Max)
      .Case("atomicAnd", Operator::And)
      .Case("atomicOr", Operator::Or)
      .Default(std::nullopt);
}

} // namespace cudalint
