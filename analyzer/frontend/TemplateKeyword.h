// Supplies the `template` of `Cast<T>::template to<N>(x)`, which nvcc lets the source leave out.
#pragma once

#include <clang/Lex/Preprocessor.h>

namespace cudalint {

/// To be called with each token on its way to the parser. The keyword is harmless where it is not
/// needed, so this does not ask whether the class depends on a template parameter.
void supplyTemplateKeyword(clang::Preprocessor &Reader, const clang::Token &Token);

} // namespace cudalint
