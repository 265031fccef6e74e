// The value of a Python string, in which each byte knows where it came from.
#pragma once

#include <llvm/ADT/StringExtras.h>

#include <cstdint>
#include <string>
#include <vector>

namespace cudalint::python {

inline bool isWordByte(char C) { return llvm::isAlnum(C) || C == '_'; }

struct Origin {
  enum class Kind : std::uint8_t {
    Quoted,      ///< Written in a literal.
    Plain,       ///< Written in a cell, or in a file that the script reads.
    Substituted, ///< Put into another string, or made of a number.
    Generated,   ///< By us, for what the library adds or does.
  };

  std::uint16_t File = 0;      ///< The number of its Script. That of the linted file is 0.
  unsigned Begin = 0, End = 0; ///< In the Script's code.
  Kind Made = Kind::Generated;
  bool Varies = false;  ///< Another run or another caller may substitute something else.
  unsigned Literal = 0; ///< Where its literal or its cell begins.
  unsigned Hole = 0;    ///< If not 0, the byte stands for that one of Unknowns' holes.

  bool isWritten() const { return Made == Kind::Quoted || Made == Kind::Plain; }
  bool sharesLiteralWith(const Origin &Other) const {
    return File == Other.File && Literal == Other.Literal;
  }
};

struct Text {
  static constexpr char HoleByte = '\1';

  Text() = default;
  /// All of \p Bytes come from the one place.
  Text(llvm::StringRef Bytes, const Origin &From) { add(Bytes, From); }
  /// The bytes from \p Begin to \p End of a script's \p Code, as they stand.
  static Text plain(llvm::StringRef Code, std::uint16_t File, unsigned Begin, unsigned End);

  void add(llvm::StringRef More, const Origin &From);
  Text &operator+=(const Text &More);
  Text slice(std::size_t Begin, std::size_t End = std::string::npos) const;
  /// \p Part must lie in view().
  Text slice(llvm::StringRef Part) const;
  /// This in the place of \p Field of another string. A word stands where the field does, and
  /// statements where they are written.
  Text substitutedAt(const Origin &Field, bool Varies) const;

  llvm::StringRef view() const { return Bytes; }
  std::size_t size() const { return Bytes.size(); }
  bool hasHoles() const { return view().contains(HoleByte); }
  /// The one place that covers the bytes from \p Begin to \p End, as far as they share a literal.
  Origin spanOf(std::size_t Begin, std::size_t End) const;

  std::string Bytes;
  std::vector<Origin> Origins;
};

} // namespace cudalint::python
