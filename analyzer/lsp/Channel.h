// Frames JSON-RPC messages over a pair of file descriptors, without ever waiting for half of one.
#pragma once

#include "analyzer/output/JsonWriting.h"

#include <llvm/ADT/StringRef.h>

#include <optional>

namespace cudalint::lsp {

class Framer {
public:
  void feed(llvm::StringRef Bytes) { Pending += Bytes; }
  /// The body of the next whole message. What is not a message is passed over.
  std::optional<std::string> next();

private:
  std::string Pending;
};

/// Discarded if it is not JSON, or nests deeper than a message has reason to.
Json parseMessage(const std::string &Body);

/// To standard output.
void send(Json Message);

} // namespace cudalint::lsp
