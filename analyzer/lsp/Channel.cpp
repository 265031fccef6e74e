#include "analyzer/lsp/Channel.h"

#include <llvm/Support/raw_ostream.h>

namespace cudalint::lsp {
namespace {

constexpr llvm::StringLiteral LengthField = "Content-Length:";
constexpr std::size_t MaxMessageBytes = 256 << 20;
constexpr std::size_t MaxHeaderBytes = 1024;
constexpr int MaxDepth = 64;

} // namespace

std::optional<std::string> Framer::next() {
  while (true) {
    const std::size_t Start = llvm::StringRef(Pending).find_insensitive(LengthField);
    if (Start == llvm::StringRef::npos) {
      Pending.erase(0, Pending.size() - std::min(Pending.size(), LengthField.size()));
      return std::nullopt;
    }
    Pending.erase(0, Start);
    const llvm::StringRef Header = llvm::StringRef(Pending).take_front(MaxHeaderBytes);
    const std::size_t End = Header.find("\r\n\r\n");
    if (End == llvm::StringRef::npos && Header.size() < MaxHeaderBytes)
      return std::nullopt;
    std::size_t Length = 0;
    if (End == llvm::StringRef::npos ||
        Header.drop_front(LengthField.size()).split('\r').first.trim().getAsInteger(10, Length) ||
        Length > MaxMessageBytes) {
      Pending.erase(0, LengthField.size());
      continue;
    }
    if (Pending.size() < End + 4 + Length)
      return std::nullopt;
    std::string Body = Pending.substr(End + 4, Length);
    Pending.erase(0, End + 4 + Length);
    return Body;
  }
}

Json parseMessage(const std::string &Body) {
  bool IsTooDeep = false;
  Json Message = Json::parse(
      Body,
      [&](int Depth, Json::parse_event_t, Json &) {
        IsTooDeep |= Depth > MaxDepth;
        return !IsTooDeep;
      },
      /*allow_exceptions=*/false);
  return IsTooDeep ? Json(Json::value_t::discarded) : std::move(Message);
}

void send(Json Message) {
  Message["jsonrpc"] = "2.0";
  const std::string Body = textOf(Message, -1);
  llvm::outs() << LengthField << ' ' << Body.size() << "\r\n\r\n" << Body;
  llvm::outs().flush();
}

} // namespace cudalint::lsp
