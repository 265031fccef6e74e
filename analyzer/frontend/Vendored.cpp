#include "analyzer/frontend/Vendored.h"

#include "analyzer/frontend/Paths.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>

namespace cudalint {
namespace {

namespace path = llvm::sys::path;

bool holdsLibraries(llvm::StringRef Folder) {
  return llvm::is_contained({"third_party", "third-party", "thirdparty", "3rdparty", "3rd_party",
                             "external", "externals", "extern", "vendor", "vendored", "deps",
                             "_deps", "submodules", "site-packages"},
                            Folder.lower());
}

bool isLibrary(llvm::StringRef Folder, llvm::StringRef Parent) {
  // Projects also call their own folders after these two, for the code that uses them.
  if (Folder == "cutlass" || Folder == "torch")
    return Parent == "include";
  return llvm::is_contained({"cute", "glm", "cub", "thrust", "Eigen", "ATen", "c10", "pybind11"},
                            Folder);
}

} // namespace

bool isVendoredFor(llvm::StringRef Header, llvm::StringRef Source) {
  for (llvm::StringRef Folder = path::parent_path(Header);
       !Folder.empty() && !isUnder(Source, Folder); Folder = path::parent_path(Folder))
    if (const llvm::StringRef Name = path::filename(Folder);
        holdsLibraries(Name) || isLibrary(Name, path::filename(path::parent_path(Folder))))
      return true;
  const auto Checkout = checkoutOf(Header);
  return Checkout && !isUnder(Source, *Checkout);
}

} // namespace cudalint
