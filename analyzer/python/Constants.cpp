#include "analyzer/python/Constants.h"

namespace cudalint::python {
namespace {

/// Names may be defined by each other.
constexpr unsigned MaxDepth = 8;

/// Adds each construct that binds \p Name in \p Scope, which is a function or a script.
void findBindings(const auto &Scope, llvm::StringRef Name, std::vector<const Node *> &Found) {
  Scope.walk([&](const Node &Part) {
    if (Part.Kind.ends_with("_operator")) // Its left side is no target.
      return true;
    const bool IsStatement = Part.Kind.starts_with("import") || Part.Kind == "global_statement" ||
                             Part.Kind == "nonlocal_statement" || Part.Kind == "case_pattern";
    const Node &Targets = IsStatement || Part.Kind.ends_with("parameters") ? Part
                          : Part.Kind == "named_expression"                ? Part["name"]
                          : Part.Kind == "as_pattern"                      ? Part["alias"]
                                                                           : Part["left"];
    Targets.walk([&](const Node &Target) {
      if (Target.Spelling == Name && Target.Children.empty())
        Found.push_back(&Part);
      return true;
    });
    return true;
  });
}

bool isConstantWithin(const Node &Expression, const Node *Function, const Script &Module,
                      unsigned Depth) {
  if (llvm::is_contained(
          {"tuple", "expression_list", "parenthesized_expression", "binary_operator"},
          Expression.Kind))
    return llvm::all_of(Expression.Children, [&](const Node &Part) {
      return Part.Field == "operator" || isConstantWithin(Part, Function, Module, Depth + 1);
    });
  if (Expression.Kind != "identifier" || Depth > MaxDepth)
    return Expression.Kind == "integer";
  std::vector<const Node *> Bindings;
  if (Function)
    findBindings(*Function, Expression.Spelling, Bindings);
  if (Bindings.empty()) {
    Function = nullptr;
    findBindings(Module, Expression.Spelling, Bindings);
  }
  return Bindings.size() == 1 && Bindings.front()->Kind == "assignment" &&
         isConstantWithin((*Bindings.front())["right"], Function, Module, Depth + 1);
}

} // namespace

bool isConstant(const Node &Expression, const Node *Function, const Script &Module) {
  return isConstantWithin(Expression, Function, Module, 0);
}

} // namespace cudalint::python
