#include "analyzer/frontend/Chevrons.h"

namespace cudalint {

using namespace clang;

namespace {

/// The length of three of \p Bracket at the start of \p Text, with any spaces between, or 0.
std::size_t tripleAt(llvm::StringRef Text, llvm::StringRef Bracket) {
  llvm::StringRef Rest = Text;
  for (unsigned Count = 0; Count < 3; ++Count)
    if (Rest = Rest.ltrim(); !Rest.consume_front(Bracket))
      return 0;
  return Text.size() - Rest.size();
}

} // namespace

std::optional<std::string> closeChevrons(llvm::StringRef Text) {
  std::optional<std::string> Closed;
  const auto CloseUp = [&](std::size_t At, std::size_t Length) {
    if (Length == 3)
      return;
    if (!Closed)
      Closed = Text.str();
    std::ranges::stable_partition(llvm::MutableArrayRef(Closed->data() + At, Length),
                                  [&](char C) { return C == Text[At]; });
  };
  for (std::size_t At = 0; (At = Text.find('<', At)) != llvm::StringRef::npos; ++At) {
    const std::size_t Length = tripleAt(Text.substr(At), "<");
    if (Length == 0 || Text.take_front(At).rtrim().ends_with("operator"))
      continue;
    const llvm::StringRef Statement = Text.take_front(Text.find(';', At));
    for (std::size_t End = At; (End = Statement.find('>', End)) != llvm::StringRef::npos; ++End)
      if (const std::size_t Closing = tripleAt(Statement.substr(End), ">");
          Closing != 0 && Statement.substr(End + Closing).ltrim(" \t\r\n\\").starts_with("(")) {
        CloseUp(At, Length);
        CloseUp(End, Closing);
        break;
      }
    At += Length - 1;
  }
  return Closed;
}

ChevronCloser &ChevronCloser::install(Preprocessor &Reader) {
  SourceManager &Sources = Reader.getSourceManager();
  auto Made = std::make_unique<ChevronCloser>(Sources);
  ChevronCloser &Installed = *Made;
  if (const auto Main = Sources.getFileEntryRefForID(Sources.getMainFileID()))
    Installed.close(*Main);
  Reader.addPPCallbacks(std::move(Made));
  return Installed;
}

void ChevronCloser::InclusionDirective(SourceLocation /*Hash*/, const Token & /*Directive*/,
                                       llvm::StringRef /*Name*/, bool /*IsAngled*/,
                                       CharSourceRange /*Range*/, OptionalFileEntryRef File,
                                       llvm::StringRef /*SearchPath*/,
                                       llvm::StringRef /*RelativePath*/,
                                       const Module * /*Suggested*/, bool /*IsImported*/,
                                       SrcMgr::CharacteristicKind Kind) {
  if (File && !SrcMgr::isSystem(Kind))
    close(*File);
}

void ChevronCloser::close(FileEntryRef File) {
  const auto Written =
      Seen.insert(File).second ? Sources.getMemoryBufferForFileOrNone(File) : std::nullopt;
  const auto Closed = Written ? closeChevrons(Written->getBuffer()) : std::nullopt;
  if (!Closed)
    return;
  auto Buffer = llvm::WritableMemoryBuffer::getNewUninitMemBuffer(Closed->size(), File.getName());
  llvm::copy(*Closed, Buffer->getBufferStart());
  Originals.emplace_back(Buffer->getBufferStart(), Written->getBuffer());
  Sources.overrideFileContents(File, std::move(Buffer));
}

void ChevronCloser::restore() {
  for (const auto &[Buffer, Written] : Originals)
    llvm::copy(Written, Buffer);
}

void ShapeNamer::see(Token &Token) {
  const bool IsShape = std::exchange(StartsArgument, false) && Token.is(tok::l_brace);
  if (Token.is(tok::lesslessless))
    Depth = 1;
  else if (Depth != 0 && Token.isOneOf(tok::l_brace, tok::l_paren))
    ++Depth;
  else if (Depth != 0 && Token.isOneOf(tok::r_brace, tok::r_paren))
    --Depth;
  else if (Token.isOneOf(tok::greatergreatergreater, tok::semi))
    Depth = 0;
  StartsArgument = Depth == 1 && Token.isOneOf(tok::lesslessless, tok::comma);
  if (!IsShape)
    return;
  auto *Brace = new (Reader->getPreprocessorAllocator()) clang::Token(Token);
  Token.setKind(tok::identifier);
  Token.setIdentifierInfo(Reader->getIdentifierInfo("dim3"));
  // A single token would go in front of this one, if the parser is only looking ahead.
  Reader->EnterTokenStream(llvm::ArrayRef(*Brace), /*DisableMacroExpansion=*/true,
                           /*IsReinject=*/true);
}

} // namespace cudalint
