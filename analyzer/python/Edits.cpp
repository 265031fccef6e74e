#include "analyzer/python/Edits.h"

#include "analyzer/python/Literals.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>

namespace cudalint::python {
namespace {

using llvm::StringRef;

std::set<StringRef> wordsIn(StringRef Code) {
  std::set<StringRef> Words;
  while (!(Code = Code.drop_until(isWordByte)).empty()) {
    Words.insert(Code.take_while(isWordByte));
    Code = Code.drop_while(isWordByte);
  }
  return Words;
}

/// Moves what \p Offer inserts among the lines that the library adds, such as an `#include`, to the
/// first line of the script's own.
Fix behindPrelude(Fix Offer, const Text &Code) {
  const auto Own = llvm::find_if(
      Code.Origins, [](const Origin &From) { return From.Made != Origin::Kind::Generated; });
  const unsigned Prelude = Own - Code.Origins.begin();
  for (Edit &Part : Offer.Edits)
    if (Part.Where.Offset == Part.Where.EndOffset && Part.Where.Offset <= Prelude && Prelude > 0)
      Part.Where.Offset = Part.Where.EndOffset =
          Prelude + (Code.view().substr(Prelude).starts_with("\n") ? 1 : 0);
  return Offer;
}

/// An edit of a script's code, whose text is not yet quoted.
struct Change {
  unsigned Begin, End;
  std::string Text;
  unsigned Literal;
  bool IsQuoted;
  std::string Margin; ///< What `dedent` takes off each line.

  auto operator<=>(const Change &) const = default;
};

class Translator {
public:
  Translator(const Script &Linted, const Program &Code)
      : Linted(Linted), Code(Code.Code), Shown(Linted.locate(0, 0).File) {}

  /// Nothing if a part of it is not written in the script.
  std::optional<std::vector<Change>> translate(const Fix &Offer) const {
    std::vector<Change> All;
    for (const Edit &Part : Offer.Edits) {
      if (Part.Where.File != Shown || Part.Where.EndOffset > Code.size() ||
          !llvm::json::isUTF8(Part.Text))
        return std::nullopt;
      const Edit Core = trimmed(Part);
      auto Next = translate(Core);
      if (!Next || copiesSubstitution(Offer, Core.Text))
        return std::nullopt;
      All.push_back(std::move(*Next));
    }
    std::ranges::stable_sort(All, {}, [](const Change &C) { return std::pair(C.Begin, C.End); });
    if (std::ranges::adjacent_find(
            All, [](const Change &A, const Change &B) { return A.End > B.Begin; }) != All.end())
      return std::nullopt;
    return All;
  }

private:
  /// Without the whole words that it leaves as they are.
  Edit trimmed(Edit Part) const {
    StringRef Old = Code.view().slice(Part.Where.Offset, Part.Where.EndOffset), New = Part.Text;
    const auto First = [](StringRef S) {
      return S.take_front(std::max<std::size_t>(S.take_while(isWordByte).size(), 1));
    };
    const auto Last = [](StringRef S) {
      return S.take_back(
          std::max<std::size_t>(llvm::find_if_not(llvm::reverse(S), isWordByte) - S.rbegin(), 1));
    };
    while (!Old.empty() && First(Old) == First(New) && llvm::isASCII(Old.front())) {
      New = New.drop_front(First(Old).size());
      Old = Old.drop_front(First(Old).size());
    }
    while (!Old.empty() && Last(Old) == Last(New) && llvm::isASCII(Old.back())) {
      New = New.drop_back(Last(Old).size());
      Old = Old.drop_back(Last(Old).size());
    }
    Part.Where.Offset = Old.begin() - Code.view().begin();
    Part.Where.EndOffset = Part.Where.Offset + Old.size();
    Part.Text = New.str();
    return Part;
  }

  /// Whether \p Added spells a value that is substituted on the lines of the fix. The script would
  /// be wrong as soon as that changes.
  bool copiesSubstitution(const Fix &Offer, StringRef Added) const {
    const StringRef All = Code.view();
    std::string Substituted;
    for (std::size_t At = All.rfind('\n', Offer.Edits.front().Where.Offset) + 1,
                     End = std::min(All.find('\n', Offer.Edits.back().Where.EndOffset), All.size());
         At < End; ++At)
      Substituted += Code.Origins[At].Made == Origin::Kind::Substituted ? All[At] : ' ';
    const std::set<StringRef> Values = wordsIn(Substituted);
    return llvm::any_of(wordsIn(Added), [&](StringRef Word) { return Values.contains(Word); });
  }

  std::optional<Change> translate(const Edit &Part) const {
    const std::size_t Begin = Part.Where.Offset, End = Part.Where.EndOffset;
    const auto IsOurs = [&](std::size_t At) {
      return At < Code.size() && Code.Origins[At].isWritten() && Code.Origins[At].File == 0;
    };
    // An insertion goes before the byte that follows it, or else behind the one before.
    const std::size_t Anchor = Begin < End || IsOurs(Begin) ? Begin : Begin - 1;
    if (!IsOurs(Anchor))
      return std::nullopt;
    const Origin &From = Code.Origins[Anchor];
    for (std::size_t At = Begin; At < End; ++At)
      if (!IsOurs(At) || !Code.Origins[At].sharesLiteralWith(From))
        return std::nullopt;
    const unsigned Start = Anchor == Begin ? From.Begin : From.End;
    return Change{Start,
                  Begin < End ? std::max(Start, Code.Origins[End - 1].End) : Start,
                  Part.Text,
                  From.Literal,
                  From.Made == Origin::Kind::Quoted,
                  marginAt(Anchor)};
  }

  /// The spaces of the script between the start of a line and the first byte that is left of it.
  std::string marginAt(std::size_t Offset) const {
    std::size_t First = Code.view().rfind('\n', Offset) + 1;
    while (First + 1 < Code.size() && Code.Bytes[First] == '\n')
      ++First;
    if (Code.Origins[First].File != 0)
      return "";
    const StringRef Before = Linted.code().take_front(Code.Origins[First].Begin);
    const StringRef Margin = Before.substr(Before.find_last_of("\r\n") + 1);
    return Margin.trim().empty() ? Margin.str() : "";
  }

  const Script &Linted;
  const Text &Code;
  std::string Shown;
};

/// The edits of the file, with each byte that \p Doubled holds written twice as often.
std::vector<Edit> spell(const Script &Linted, llvm::ArrayRef<Change> Changes, StringRef Doubled) {
  std::vector<Edit> Edits;
  for (const Change &Next : Changes) {
    const Quoting Style =
        Next.IsQuoted ? Quoting::of(Linted.code().substr(Next.Literal)) : Quoting();
    std::string Written;
    for (const auto [Index, Byte] : llvm::enumerate(Next.Text)) {
      const bool IsBrace = Style.IsFormatted && (Byte == '{' || Byte == '}');
      Written.append(1U << (Doubled.count(Byte) + (IsBrace ? 1 : 0)), Byte);
      if (Byte == '\n' && !StringRef(Next.Text).substr(Index + 1).starts_with("\n"))
        Written += Next.Margin;
    }
    Edits.push_back({Linted.locate(Next.Begin, Next.End),
                     Linted.encode(Next.IsQuoted ? Style.quote(Written) : Written, Next.Begin),
                     Linted.Lines.hash()});
  }
  return Edits;
}

/// \p Expected has the text of each program.
std::optional<std::vector<Edit>> findSpelling(const Extraction &Found,
                                              llvm::ArrayRef<Change> Changes,
                                              llvm::ArrayRef<std::string> Expected) {
  const Script &Linted = Found.Files[0];
  std::set<std::vector<Edit>> Tried;
  // The string may go on to be formatted in any of the ways.
  for (const StringRef Doubled : {"", "{}", "%", "$", "{}%", "{}{}"}) {
    std::vector<Edit> Edits = spell(Linted, Changes, Doubled);
    if (Edits.empty() || !Tried.insert(Edits).second)
      continue;
    const auto Again = llvm::expectedToOptional(
        Extraction::run(Linted.Path, applyEdits(Linted.Bytes, Edits.front().Where.File, Edits),
                        Found.Files.source()));
    if (Again && Again->Gaps.size() == Found.Gaps.size() &&
        std::ranges::is_permutation(Again->Programs, Expected, {},
                                    [](const Program &Next) { return Next.Code.Bytes; }))
      return Edits;
  }
  return std::nullopt;
}

} // namespace

void placeEdits(const Extraction &Found, std::vector<Report> &Results) {
  const Script &Linted = Found.Files[0];
  struct Offer {
    std::vector<std::string> Expected;
    Fix Merged;
    std::optional<std::vector<Edit>> Edits;
  };
  std::map<std::vector<Change>, Offer> Offers;
  std::map<const Fix *, Offer *> Translated;
  for (const auto [Index, Code, Result] : llvm::enumerate(Found.Programs, Results))
    for (const Finding &F : Result.Findings)
      for (const Fix &Offered : F.Fixes) {
        const Fix Next = behindPrelude(Offered, Code.Code);
        const auto Changes = Translator(Linted, Code).translate(Next);
        if (!Changes)
          continue;
        Offer &Same = *(Translated[&Offered] = &Offers[*Changes]);
        for (std::size_t Other = Same.Expected.size(); Other < Results.size(); ++Other)
          Same.Expected.push_back(Found.Programs[Other].Code.Bytes);
        Same.Expected[Index] =
            applyEdits(Code.Code.Bytes, Next.Edits.front().Where.File, Next.Edits);
        Same.Merged.merge(Next);
        if (Code.Varies)
          Same.Merged.doubt("the script can build this source with other values");
        if (Code.IsLoose)
          Same.Merged.doubt("it is not seen how this string is compiled");
      }
  for (auto &[Changes, Next] : Offers)
    Next.Edits = findSpelling(Found, Changes, Next.Expected);
  for (Report &Result : Results)
    for (Finding &F : Result.Findings) {
      std::vector<Fix> Kept;
      for (const Fix &Next : F.Fixes)
        if (const auto Known = Translated.find(&Next); Known != Translated.end())
          if (const auto &Edits = Known->second->Edits) {
            Kept.push_back(Next);
            Kept.back().Edits = *Edits;
            Kept.back().merge(Known->second->Merged);
          }
      F.Fixes = std::move(Kept);
    }
}

} // namespace cudalint::python
