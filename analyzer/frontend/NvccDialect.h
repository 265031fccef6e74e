// All that is done to the preprocessor so that a project's files read as they do to nvcc.
#pragma once

#include "analyzer/frontend/Chevrons.h"
#include "analyzer/frontend/Leniency.h"
#include "analyzer/frontend/NvccMacros.h"
#include "analyzer/frontend/TemplateKeyword.h"

namespace cudalint {

class NvccDialect {
public:
  /// Before the main file is entered. \p Watch is given each token on its way to the parser.
  NvccDialect(clang::Preprocessor &Reader, const ParseOptions &Options,
              std::function<void(const clang::Token &)> Watch = nullptr)
      : Macros(NvccMacros::install(Reader, Options)), Closer(ChevronCloser::install(Reader)) {
    Reader.setTokenWatcher([&Reader, Watch = std::move(Watch), Escaper = PtxEscaper(Reader),
                            Namer = ShapeNamer(Reader)](const clang::Token &Token) mutable {
      if (Watch)
        Watch(Token);
      // This is the parser's own token, and there is no other way to change it.
      auto &Original = const_cast<clang::Token &>(Token);
      Escaper.see(Original);
      Namer.see(Original);
      supplyTemplateKeyword(Reader, Token);
    });
  }

  /// At the end of the file.
  void finish() {
    Macros.withdraw();
    Closer.restore();
  }

private:
  NvccMacros &Macros;
  ChevronCloser &Closer;
};

} // namespace cudalint
