#include "analyzer/lower/Ptx.h"

#include <llvm/ADT/StringExtras.h>

namespace cudalint::lower::ptx {
namespace {

using llvm::StringRef;

/// PTX nests a vector in an address, and no deeper.
constexpr unsigned MaxNesting = 4;

class Parser {
public:
  explicit Parser(StringRef Text) : Rest(Text) {}

  llvm::Expected<std::vector<Instruction>> run() {
    std::vector<Instruction> All;
    bool HasLabel = false;
    while (skipSpace(), !Rest.empty()) {
      if (take("{") || take("}") || take(";"))
        continue;
      if (Rest.starts_with(".")) {
        Rest = Rest.split(';').second;
        continue;
      }
      Instruction Next;
      if (take("@"))
        Next.Predicate = term(0);
      Next.Spelling = word();
      if (Next.Spelling.empty())
        return llvm::createStringError("expected an instruction");
      if (take(":")) {
        HasLabel = true;
        continue;
      }
      for (const StringRef Word : llvm::split(Next.Spelling, '.'))
        Next.Words.push_back(Word.split("::").first);
      Next.HasLabel = std::exchange(HasLabel, false);
      while (skipSpace(),
             !IsBroken && !Rest.empty() && !Rest.starts_with(";") && !Rest.starts_with("}")) {
        IsBroken = !Next.Operands.empty() && !take(",");
        Next.Operands.push_back(operand(0));
      }
      if (IsBroken)
        return llvm::createStringError("cannot read the operands of '" + Next.Spelling + "'");
      All.push_back(std::move(Next));
    }
    return All;
  }

private:
  void skipSpace() {
    while ((Rest = Rest.ltrim()).starts_with("//") || Rest.starts_with("/*"))
      Rest = Rest.drop_front(2).split(Rest[1] == '/' ? "\n" : "*/").second;
  }

  bool take(StringRef Token) {
    skipSpace();
    return Rest.consume_front(Token);
  }

  /// A name, a number, or an opcode with its qualifiers. `%=` in it is the compiler's serial
  /// number.
  StringRef word() {
    skipSpace();
    std::size_t End = 0;
    while (End < Rest.size()) {
      const StringRef Next = Rest.substr(End);
      if (Next.starts_with("::") || Next.starts_with("%="))
        End += 2;
      else if (llvm::isAlnum(Next[0]) || StringRef("_$%.").contains(Next[0]))
        ++End;
      else
        break;
    }
    return std::exchange(Rest, Rest.substr(End)).take_front(End);
  }

  Operand list(Operand::Form Is, StringRef Close, unsigned Depth) {
    Operand Whole{Is};
    IsBroken |= Depth >= MaxNesting;
    while (!IsBroken && !take(Close)) {
      const bool Subtracts = !Whole.Parts.empty() && Rest.starts_with("-");
      if (!Whole.Parts.empty() && !Subtracts && !take("+")) {
        IsBroken = !take(",");
        // The coordinates of a texture or a tensor are no offsets.
        Whole.Is = Is == Operand::Address ? Operand::Other : Is;
      }
      Whole.Parts.push_back(operand(Depth + 1, /*AllowsSums=*/Is != Operand::Address));
    }
    return Whole;
  }

  Operand term(unsigned Depth) {
    if (take("["))
      return list(Operand::Address, "]", Depth);
    if (take("{"))
      return list(Operand::List, "}", Depth);
    if (take("("))
      return list(Operand::List, ")", Depth);
    Operand Single;
    Single.IsNegated = take("!");
    const bool IsNegative = take("-");
    const bool IsInverted = take("~");
    const StringRef Text = word();
    IsBroken |= Text.empty();
    if (std::uint64_t Number = 0; !Text.rtrim('U').getAsInteger(0, Number) && !IsInverted) {
      Single.Is = Operand::Number;
      Single.Value = static_cast<std::int64_t>(IsNegative ? 0 - Number : Number);
    } else if (!Text.empty() && !llvm::isDigit(Text[0]) && !IsNegative && !IsInverted) {
      Single.Is = Operand::Name;
      Single.Text = Text.ltrim('%');
    }
    return Single;
  }

  Operand operand(unsigned Depth, bool AllowsSums = true) {
    Operand First = term(Depth);
    if (take("|"))
      return {.Is = Operand::List, .Parts = {std::move(First), term(Depth)}};
    while (!IsBroken && (take("*") || take("/") || take("&") || take("^") || take("<<") ||
                         take(">>") || (AllowsSums && (take("+") || take("-"))))) {
      term(Depth);
      First = {};
    }
    return First;
  }

  StringRef Rest;
  bool IsBroken = false;
};

} // namespace

unsigned tensorWorkOf(const Instruction &I) {
  constexpr unsigned WarpsInGroup = 4;
  if (!I.has("mma") && !I.has("mma_async"))
    return 0;
  for (llvm::StringRef Shape : I.Words) {
    unsigned M = 0, N = 0, K = 0;
    if (!Shape.consume_front("m") || Shape.consumeInteger(10, M) || !Shape.consume_front("n") ||
        Shape.consumeInteger(10, N) || !Shape.consume_front("k") || Shape.getAsInteger(10, K))
      continue;
    const unsigned Bits = I.has("f64")                                     ? 256
                          : I.has("tf32")                                  ? 32
                          : I.has("e4m3") || I.has("e5m2") || I.has("s32") ? 8
                                                                           : 16;
    return 2 * M * N * K * Bits / 16 / (I.has("wgmma") ? WarpsInGroup : 1);
  }
  return 0;
}

llvm::Expected<std::vector<Instruction>> parse(StringRef Text) { return Parser(Text).run(); }

} // namespace cudalint::lower::ptx
