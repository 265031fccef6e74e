// The part of the C and C++ libraries by which a program's arguments become its sizes.
#pragma once

#include "analyzer/exec/host/Host.h"

namespace cudalint::exec {

/// Gives `argc` and `argv` to the `main` that \p T has entered.
void passArguments(Thread &T, llvm::ArrayRef<std::string> Arguments);

/// Nothing if the call is not one that is followed, or rests on what is not known.
std::optional<Value> callLibrary(Host &H, const Call &C);

/// A run with given arguments is one in which no allocation fails.
void supposeAllocated(Thread &T, const Value &Pointer);

// What the files behind callLibrary() share.

/// The bits of \p V, if they are known.
std::optional<std::uint64_t> numberOf(const Value &V);
/// The characters at \p Pointer up to a 0, if all are known.
std::optional<std::string> textAt(Thread &T, const Value &Pointer);
/// The same for an argument, which may also be a std::string or a character.
std::optional<std::string> textArgument(Thread &T, const Call &C, unsigned Index);
Value pointerTo(Thread &T, llvm::StringRef Text);

/// Takes a number of \p Type off the front of \p Text, as `strtol` or `strtod` does.
std::optional<Value> consumeNumber(llvm::StringRef &Text, Scalar Type, int Base);

// Text.cpp
std::optional<Value> callTextFunction(Thread &T, const Call &C);
// Options.cpp
void resetOptions(Thread &T);
std::optional<Value> callGetopt(Thread &T, const Call &C);
// Strings.cpp
std::optional<Value> useString(Thread &T, const Call &C);
std::optional<Value> useStream(Host &H, const Call &C);
// Vectors.cpp
std::optional<Value> useVector(Host &H, const Call &C);

} // namespace cudalint::exec
