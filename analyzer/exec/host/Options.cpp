// `getopt` and `getopt_long`. Their state lies in the thread's memory, which a loop's rehearsal
// puts back, so the C library's own cannot do the work.

#include "analyzer/exec/Arithmetic.h"
#include "analyzer/exec/Memory.h"
#include "analyzer/exec/host/Library.h"

namespace cudalint::exec {

using llvm::StringRef;

namespace {

/// The letters of the present word that have been read, as in `-vn4`.
constexpr StringRef Cursor = "<letters>";
constexpr int Done = -1, Unknown = '?';

void set(Thread &T, StringRef Name, Scalar Type, const Value &New) {
  writeCell(T, T.World.libraryObject(Name).first, Type, New);
}

std::optional<std::uint64_t> get(Thread &T, StringRef Name) {
  return numberOf(readCell(T, T.World.libraryObject(Name).first, ir::IntType));
}

class OptionReader {
public:
  OptionReader(Thread &T, const Call &C, std::vector<std::string> Words, unsigned Next,
               unsigned Letters)
      : T(T), C(C), Words(std::move(Words)), Next(Next), Letters(Letters) {}

  std::optional<Value> read(StringRef Accepted) {
    const auto IsOption = [](StringRef Word) { return Word.size() > 1 && Word.starts_with("-"); };
    // The GNU library would move an operand behind the options that follow it.
    if (Next < Words.size() && !IsOption(Words[Next]) &&
        llvm::any_of(llvm::drop_begin(Words, Next), IsOption))
      return std::nullopt;
    std::optional<std::int64_t> Code = Done;
    if (Next < Words.size() && Words[Next] == "--")
      ++Next;
    else if (Next < Words.size() && IsOption(Words[Next]))
      Code = C.Arguments.size() > 4 && Words[Next].starts_with("--") ? readLong()
                                                                     : readShort(Accepted);
    if (!Code)
      return std::nullopt;
    set(T, "optind", ir::IntType, Value::constant(Next));
    set(T, Cursor, ir::IntType, Value::constant(Letters));
    set(T, "optarg", ir::PointerType, Argument);
    return Value::constant(*Code);
  }

private:
  /// From the rest of the option's word, or else if it is needed from the next. False if it lacks.
  bool takeArgument(std::optional<StringRef> Attached, bool IsNeeded) {
    if (!Attached && IsNeeded && Next < Words.size())
      Attached = Words[Next++];
    if (Attached)
      Argument = pointerTo(T, *Attached);
    return Attached || !IsNeeded;
  }

  std::int64_t readShort(StringRef Accepted) {
    const StringRef Word = StringRef(Words[Next]).substr(++Letters);
    const StringRef Kind = Word.empty() ? "" : Accepted.substr(Accepted.find(Word.front()));
    const bool HasArgument = Kind.substr(1).starts_with(":");
    if (HasArgument || Word.size() <= 1) {
      ++Next;
      Letters = 0;
    }
    const auto Attached = Word.size() > 1 ? std::optional(Word.drop_front()) : std::nullopt;
    if (Kind.empty() || (HasArgument && !takeArgument(Attached, !Kind.substr(2).starts_with(":"))))
      return Unknown;
    return Word.front();
  }

  /// Looks the word up among the entries of `struct option`.
  std::optional<std::int64_t> readLong() {
    constexpr std::int64_t EntryBytes = 32, Needs = 8, Flag = 16, Code = 24;
    const StringRef Word = StringRef(Words[Next++]).drop_front(2);
    const auto [Name, Attached] = Word.split('=');
    std::optional<std::int64_t> Match;
    const auto Field = [&](std::int64_t Index, std::int64_t Offset, Scalar Type) {
      return exec::read(T, advance(C.Arguments[3], Index * EntryBytes + Offset), Type, C.Op.Site);
    };
    for (std::int64_t Index = 0; Field(Index, 0, ir::PointerType).Bits[0] != 0; ++Index) {
      const auto Listed = textAt(T, Field(Index, 0, ir::PointerType));
      if (!Listed)
        return std::nullopt;
      if (*Listed == Name || (!Match && Listed->starts_with(Name)))
        Match = Index;
    }
    if (!Match || !takeArgument(Word.contains('=') ? std::optional(Attached) : std::nullopt,
                                Field(*Match, Needs, ir::IntType).Bits[0] == 1))
      return Unknown;
    if (C.Arguments[4].Bits[0] != 0)
      write(T, C.Arguments[4], ir::IntType, Value::constant(*Match));
    const Value Result = Value::constant(Field(*Match, Code, ir::IntType).Bits[0]);
    const Value Target = Field(*Match, Flag, ir::PointerType);
    if (Target.Bits[0] == 0)
      return Result.Bits[0];
    write(T, Target, ir::IntType, Result);
    return 0;
  }

  Thread &T;
  const Call &C;
  const std::vector<std::string> Words;
  unsigned Next, Letters;
  Value Argument;
};

} // namespace

void resetOptions(Thread &T) {
  set(T, "optind", ir::IntType, Value::constant(1));
  set(T, Cursor, ir::IntType, Value());
}

std::optional<Value> callGetopt(Thread &T, const Call &C) {
  const auto Count = numberOf(C.Arguments[0]);
  const auto Accepted = textArgument(T, C, 2);
  const auto Next = get(T, "optind");
  const auto Letters = get(T, Cursor);
  std::vector<std::string> Words;
  while (Count && Accepted && Words.size() < *Count) {
    auto Word = textAt(T, read(T,
                               advance(C.Arguments[1], static_cast<std::int64_t>(Words.size()) *
                                                           ir::PointerType.Bytes),
                               ir::PointerType, C.Op.Site));
    if (!Word)
      break;
    Words.push_back(std::move(*Word));
  }
  auto Code = Accepted && Next && Letters && Count == Words.size()
                  ? OptionReader(T, C, std::move(Words), std::max<unsigned>(*Next, 1), *Letters)
                        .read(*Accepted)
                  : std::nullopt;
  if (!Code)
    for (const StringRef Name : {"optind", "optarg"})
      forget(T, Value::constant(T.World.libraryObject(Name).first.bits()), ToTheEnd);
  return Code;
}

} // namespace cudalint::exec
