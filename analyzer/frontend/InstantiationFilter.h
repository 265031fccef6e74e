// Spares Clang the bodies of the libraries' host templates, which no run ever enters.
#pragma once

#include <clang/AST/ASTConsumer.h>
#include <clang/Frontend/CompilerInstance.h>

namespace cudalint {

std::unique_ptr<clang::ASTConsumer> createInstantiationFilter(clang::CompilerInstance &Compiler);

} // namespace cudalint
