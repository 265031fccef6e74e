#include "analyzer/output/Diff.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Format.h>
#include <llvm/Transforms/Utils/LongestCommonSequence.h>

#include <map>

namespace cudalint {
namespace {

constexpr std::size_t ContextLines = 3;

using Lines = std::vector<std::pair<unsigned, llvm::StringRef>>;

struct Row {
  char Mark;
  llvm::StringRef Text;
};

/// Each with its number, from 0, and its line end.
Lines split(llvm::StringRef Text) {
  Lines All;
  for (; !Text.empty(); Text = Text.drop_front(All.back().second.size()))
    All.emplace_back(All.size(), Text.take_front(std::min(Text.find('\n'), Text.size()) + 1));
  return All;
}

std::vector<Row> align(const Lines &Old, const Lines &New) {
  std::map<unsigned, unsigned> Matches = {{Old.size(), New.size()}};
  llvm::longestCommonSequence<unsigned, llvm::StringRef>(
      Old, New, [](const llvm::StringRef &A, const llvm::StringRef &B) { return A == B; },
      [&](unsigned A, unsigned B) { Matches[A] = B; });
  std::vector<Row> Rows;
  unsigned A = 0;
  unsigned B = 0;
  for (const auto &[NextA, NextB] : Matches) {
    for (; A < NextA; ++A)
      Rows.push_back({'-', Old[A].second});
    for (; B < NextB; ++B)
      Rows.push_back({'+', New[B].second});
    if (A < Old.size())
      Rows.push_back({' ', Old[A].second});
    ++A;
    ++B;
  }
  return Rows;
}

/// As git quotes a name.
std::string quoted(const std::string &Name) {
  if (llvm::all_of(Name,
                   [](char C) { return llvm::isPrint(C) && C != '"' && C != '\\' && C != ' '; }))
    return Name;
  std::string Text = "\"";
  for (const unsigned char C : Name)
    if (llvm::isPrint(C) && C != '"' && C != '\\')
      Text += static_cast<char>(C);
    else
      llvm::raw_string_ostream(Text) << llvm::format("\\%03o", C);
  return Text + '"';
}

} // namespace

void writeDiff(llvm::StringRef Path, llvm::StringRef Before, llvm::StringRef After,
               llvm::raw_ostream &Out) {
  const std::vector<Row> Rows = align(split(Before), split(After));
  const auto CountUpTo = [&](std::size_t End, char Without) {
    return std::count_if(Rows.begin(), Rows.begin() + End,
                         [&](const Row &R) { return R.Mark != Without; });
  };
  Out << "--- " << quoted("a/" + Path.ltrim('/').str()) << "\n+++ "
      << quoted("b/" + Path.ltrim('/').str()) << '\n';
  for (std::size_t At = 0; At < Rows.size(); ++At) {
    if (Rows[At].Mark == ' ')
      continue;
    const std::size_t Begin = At - std::min(At, ContextLines);
    for (std::size_t Next = At; Next < std::min(Rows.size(), At + 2 * ContextLines + 2); ++Next)
      At = Rows[Next].Mark != ' ' ? Next : At;
    const std::size_t End = std::min(Rows.size(), At + 1 + ContextLines);
    Out << "@@ -" << CountUpTo(Begin, '+') + 1 << ',' << CountUpTo(End, '+') - CountUpTo(Begin, '+')
        << " +" << CountUpTo(Begin, '-') + 1 << ',' << CountUpTo(End, '-') - CountUpTo(Begin, '-')
        << " @@\n";
    for (const Row &R : llvm::ArrayRef(Rows).slice(Begin, End - Begin))
      Out << R.Mark << R.Text << (R.Text.ends_with("\n") ? "" : "\n\\ No newline at end of file\n");
  }
}

} // namespace cudalint
