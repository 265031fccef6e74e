// Loads, stores and copies. Reading and writing move values; a request is what the hardware sees.
#pragma once

#include "analyzer/exec/Thread.h"

namespace cudalint::exec {

/// Whether the contents at \p At are part of a thread's state.
inline bool isFollowed(Address At) {
  return At.space() == Space::Local || At.space() == Space::Static;
}

Value addressOfGlobal(Thread &T, ir::VariableId Id);
const Contents *contentsAt(const Thread &T, Address At);

/// At an address that all lanes share, in memory that is followed.
Value readCell(Thread &T, Address At, Scalar Type, ir::SiteId Site = {});
void writeCell(Thread &T, Address At, Scalar Type, const Value &New);

Value read(Thread &T, const Value &Pointer, Scalar Type, ir::SiteId Site = {});
/// The same for what another thread may change at any time.
Value poll(Thread &T, const Value &Pointer, Scalar Type, ir::SiteId Site);
void write(Thread &T, const Value &Pointer, Scalar Type, const Value &New);
void writeBits(Thread &T, const Value &Pointer, Scalar Type, const Value &New, unsigned Shift,
               unsigned Width);
void forget(Thread &T, const Value &Pointer, std::uint64_t Bytes);
/// Keeps the values as guesses, good for a cost and for no fault.
void distrust(Thread &T, const Value &Pointer, std::uint64_t Bytes);
inline constexpr std::uint64_t ToTheEnd = ~0U;
void fillWithZeros(Thread &T, const Value &To, const ir::Type &Type);
void copyContents(Thread &T, const Value &To, const Value &From, std::uint64_t Bytes);
void copyLeaves(Thread &T, const Value &To, const Value &From, const ir::Type &Type,
                ir::SiteId Site);

/// Makes \p Piece again and again, until \p Bytes are covered.
void requestPieces(Thread &T, const Value &Pointer, std::uint64_t Bytes, Request Piece);
void requestObject(Thread &T, const Value &Pointer, const ir::Type &Type, Request Piece);
/// Moves the values and makes the requests.
void copy(Thread &T, const Value &To, const Value &From, const ir::Type &Type, ir::SiteId ToSite,
          ir::SiteId FromSite, bool IsVolatile = false);

} // namespace cudalint::exec
