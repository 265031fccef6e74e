// Finds the kernels and the launches in the project's part of a translation unit.
#pragma once

#include "analyzer/warp/Program.h"

namespace cudalint::warp {

struct LaunchSite {
  const clang::Expr *Call;
  const clang::FunctionDecl *Within;
};

/// Everything is in the order of the source.
struct Inventory {
  /// Definitions, with each instance of a template. Functions has the templates themselves too.
  std::vector<const clang::FunctionDecl *> Functions, Kernels;
  /// The kernel templates of which the file makes no instance.
  std::vector<clang::FunctionTemplateDecl *> UnusedTemplates;
  std::vector<LaunchSite> Launches;
  /// The host functions that lead to a launch or a use of the runtime and that nothing here calls,
  /// `main` first.
  std::vector<const clang::FunctionDecl *> Entries;
  /// Where the source has a kernel or a launch that Clang dropped as broken.
  std::vector<clang::SourceLocation> LostKernels, LostLaunches;
};

Inventory takeInventory(Program &Code);

} // namespace cudalint::warp
