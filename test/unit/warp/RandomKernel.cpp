#include "test/unit/warp/RandomKernel.h"

#include <algorithm>
#include <bit>

namespace cudalint::test {
namespace {

using Flow = Thread::Flow;

template <typename Result> struct Code {
  std::string Text;
  std::function<Result(Thread &)> Run;
};
using Expression = Code<unsigned>;
using Statement = Code<Flow>;

struct Operator {
  const char *Before, *Between, *After;
  unsigned (*Apply)(unsigned, unsigned);
};

constexpr int asInt(unsigned Number) { return static_cast<int>(Number); }

constexpr auto Operators = std::to_array<Operator>({
    {"(", " + ", ")", [](unsigned A, unsigned B) { return A + B; }},
    {"(", " - ", ")", [](unsigned A, unsigned B) { return A - B; }},
    {"(", " * ", ")", [](unsigned A, unsigned B) { return A * B; }},
    {"(", " / (", " | 1u))", [](unsigned A, unsigned B) { return A / (B | 1); }},
    {"(", " % (", " | 1u))", [](unsigned A, unsigned B) { return A % (B | 1); }},
    {"(", " & ", ")", [](unsigned A, unsigned B) { return A & B; }},
    {"(", " | ", ")", [](unsigned A, unsigned B) { return A | B; }},
    {"(", " ^ ", ")", [](unsigned A, unsigned B) { return A ^ B; }},
    {"(", " << (", " & 7u))", [](unsigned A, unsigned B) { return A << (B & 7); }},
    {"(", " >> (", " & 7u))", [](unsigned A, unsigned B) { return A >> (B & 7); }},
    {"unsigned(", " < ", ")", [](unsigned A, unsigned B) -> unsigned { return A < B; }},
    {"unsigned(", " == ", ")", [](unsigned A, unsigned B) -> unsigned { return A == B; }},
    {"unsigned(", " && ", ")", [](unsigned A, unsigned B) -> unsigned { return A != 0 && B != 0; }},
    {"unsigned(!", " || ", ")", [](unsigned A, unsigned B) -> unsigned { return A == 0 || B != 0; }},
    {"unsigned(int(", ") >= int(", "))", [](unsigned A, unsigned B) -> unsigned { return asInt(A) >= asInt(B); }},
    {"unsigned(int(", ") >> (", " & 3u))", [](unsigned A, unsigned B) -> unsigned { return asInt(A) >> (B & 3); }},
    {"unsigned(int(", ") / int(", " % 5u + 2u))", [](unsigned A, unsigned B) -> unsigned { return asInt(A) / asInt(B % 5 + 2); }},
    {"unsigned((signed char)", " + (unsigned short)", ")",
     [](unsigned A, unsigned B) -> unsigned { return static_cast<signed char>(A) + static_cast<unsigned short>(B); }},
    {"unsigned((unsigned long long)", " * ", " >> 20)", [](unsigned A, unsigned B) -> unsigned { return std::uint64_t{A} * B >> 20; }},
    {"unsigned(float(", " % 999u) * 0.25f + (", " & 63u))",
     [](unsigned A, unsigned B) { return static_cast<unsigned>(static_cast<float>(A % 999) * 0.25F + static_cast<float>(B & 63)); }},
    {"min(", ", ", ")", [](unsigned A, unsigned B) { return std::min(A, B); }},
    {"(__popc(", ") + ~", ")", [](unsigned A, unsigned B) { return std::popcount(A) + ~B; }},
    {"distance(Pair{", ", ", "})", [](unsigned A, unsigned B) { return A < B ? B - A : A - B; }},
});

class Generator {
public:
  Generator(unsigned Seed, bool ReadsData) : Random(Seed), ReadsData(ReadsData) {}

  Statement block(unsigned Depth, unsigned Length);
  unsigned Stores = 0;

private:
  unsigned below(unsigned Limit) { return Random() % Limit; }
  Expression leaf();
  Expression expression(unsigned Depth);
  Statement simple();
  Statement branch(unsigned Depth);
  Statement choice(unsigned Depth);
  Statement loop(unsigned Depth);

  std::mt19937 Random;
  bool ReadsData;
  unsigned Loops = 0;
};

Expression Generator::leaf() {
  const unsigned Pick = below(Thread::VariableCount);
  const unsigned Number = below(4) == 0 ? 1U << below(7) : below(40);
  switch (below(8)) {
  case 0:
  case 1:
    return {"threadIdx.x", [](Thread &T) { return T.Index[0]; }};
  case 2:
    return Pick < 2 ? Expression{"threadIdx.y", [](Thread &T) { return T.Index[1]; }}
                    : Expression{"n", [](Thread &T) { return T.Parameter; }};
  case 3:
    if (Loops > 0)
      return {"i" + std::to_string(Pick % Loops),
              [At = Pick % Loops](Thread &T) { return T.Counters[At]; }};
    [[fallthrough]];
  case 4:
  case 5:
    return {"v" + std::to_string(Pick), [Pick](Thread &T) { return T.Variables[Pick]; }};
  default:
    return {std::to_string(Number) + "u", [Number](Thread &) { return Number; }};
  }
}

Expression Generator::expression(unsigned Depth) {
  if (Depth == 0 || below(5) == 0)
    return leaf();
  const Expression A = expression(Depth - 1);
  if (below(12) == 0)
    return {"table[" + A.Text + " % 4u]", [A](Thread &T) { return T.Table[A.Run(T) % 4]; }};
  if (ReadsData && below(16) == 0)
    return {"data[" + A.Text + " % 64u]",
            [A](Thread &T) { return A.Run(T) % 64 * 2654435761U >> 27; }};
  const Expression B = expression(Depth - 1);
  if (below(10) == 0) {
    const Expression C = expression(Depth - 1);
    return {"(" + A.Text + " & 1u ? " + B.Text + " : " + C.Text + ")",
            [A, B, C](Thread &T) { return (A.Run(T) & 1) != 0 ? B.Run(T) : C.Run(T); }};
  }
  const Operator &Op = Operators[below(Operators.size())];
  return {Op.Before + A.Text + Op.Between + B.Text + Op.After,
          [A, B, &Op](Thread &T) { return Op.Apply(A.Run(T), B.Run(T)); }};
}

Statement Generator::simple() {
  const Expression E = expression(3);
  const unsigned Target = below(Thread::VariableCount);
  const std::string Name = "v" + std::to_string(Target);
  const auto Doing = [](const auto &Action) {
    return [Action](Thread &T) {
      Action(T);
      return Flow::Next;
    };
  };
  if (Loops == 0 && below(2) == 0) {
    const unsigned Store = Stores++;
    return {"out" + std::to_string(Store) + "[" + E.Text + " % 100000u] = 1;\n",
            Doing([E, Store](Thread &T) { T.Stored[Store] = E.Run(T) % 100000; })};
  }
  if (below(4) == 0)
    return {"table[" + Name + " % 4u] = " + E.Text + ";\n",
            Doing([E, Target](Thread &T) { T.Table[T.Variables[Target] % 4] = E.Run(T); })};
  if (below(2) == 0)
    return {"add(" + Name + ", " + E.Text + ");\n",
            Doing([E, Target](Thread &T) { T.Variables[Target] += E.Run(T); })};
  return {Name + " = " + E.Text + ";\n",
          Doing([E, Target](Thread &T) { T.Variables[Target] = E.Run(T); })};
}

Statement Generator::branch(unsigned Depth) {
  const Expression Test = expression(2);
  const std::string Head = "if (" + Test.Text + " % 3u == 1u) ";
  if (below(3) == 0) {
    const unsigned Kind = Loops > 0 ? below(3) : 2;
    return {
        Head + std::array{"break;\n", "continue;\n", "return;\n"}[Kind], [Test, Kind](Thread &T) {
          return Test.Run(T) % 3 == 1 ? std::array{Flow::Break, Flow::Continue, Flow::Return}[Kind]
                                      : Flow::Next;
        }};
  }
  const Statement Then = block(Depth - 1, 2);
  const Statement Else = block(Depth - 1, below(3));
  return {Head + Then.Text + "else " + Else.Text, [Test, Then, Else](Thread &T) {
            return Test.Run(T) % 3 == 1 ? Then.Run(T) : Else.Run(T);
          }};
}

/// Case 0 falls through to case 1, and case 3 has no label.
Statement Generator::choice(unsigned Depth) {
  const Expression Test = expression(2);
  const std::array Cases{block(Depth - 1, 1), block(Depth - 1, 1), block(Depth - 1, 1)};
  return {"switch (" + Test.Text + " % 4u) {\ncase 0: " + Cases[0].Text +
              "case 1: " + Cases[1].Text + "break;\ncase 2: " + Cases[2].Text + "}\n",
          [Test, Cases](Thread &T) {
            const unsigned Pick = Test.Run(T) % 4;
            Flow Way = Pick < 3 ? Cases[Pick].Run(T) : Flow::Next;
            if (Pick == 0 && Way == Flow::Next)
              Way = Cases[1].Run(T);
            return Way == Flow::Break ? Flow::Next : Way;
          }};
}

Statement Generator::loop(unsigned Depth) {
  const Expression Limit = expression(1);
  // Some are too long to run in full.
  const unsigned Modulus = below(5) == 0 ? 90 : 6;
  const unsigned Level = Loops++;
  const Statement Body = block(Depth - 1, 2);
  --Loops;
  const std::string Name = "i" + std::to_string(Level);
  return {"for (unsigned " + Name + " = 0; " + Name + " < " + Limit.Text + " % " +
              std::to_string(Modulus) + "u; ++" + Name + ") " + Body.Text,
          [Limit, Modulus, Level, Body](Thread &T) {
            T.Counters.resize(std::max<std::size_t>(T.Counters.size(), Level + 1));
            for (T.Counters[Level] = 0; T.Counters[Level] < Limit.Run(T) % Modulus;
                 ++T.Counters[Level])
              if (const Flow Way = Body.Run(T); Way == Flow::Break || Way == Flow::Return)
                return Way == Flow::Break ? Flow::Next : Way;
            return Flow::Next;
          }};
}

Statement Generator::block(unsigned Depth, unsigned Length) {
  std::vector<Statement> Parts;
  std::string Text = "{\n";
  while (Parts.size() < Length) {
    const unsigned Kind = Depth == 0 ? 9 : below(10);
    Parts.push_back(Kind < 2    ? branch(Depth)
                    : Kind == 2 ? choice(Depth)
                    : Kind == 3 ? loop(Depth)
                                : simple());
    Text += Parts.back().Text;
  }
  return {Text + "}\n", [Parts](Thread &T) {
            for (const Statement &Part : Parts)
              if (const Flow Way = Part.Run(T); Way != Flow::Next)
                return Way;
            return Flow::Next;
          }};
}

} // namespace

RandomKernel generateKernel(const std::string &Name, unsigned Seed, bool ReadsData) {
  Generator Maker(Seed, ReadsData);
  const Statement Body = Maker.block(1 + Seed % 3, 2 + Seed % 7);
  std::string Source = R"(
#ifndef HELPERS
#define HELPERS
struct Pair { unsigned first, second; };
__device__ unsigned distance(Pair p) {
  if (p.first < p.second) return p.second - p.first;
  return p.first - p.second;
}
__device__ void add(unsigned &to, unsigned amount) { to += amount; }
#endif
)";
  Source += "// cuda-lint: assume blockDim=8x4 n=" + std::to_string(Seed % 50) +
            "\n__global__ void " + Name + "(";
  for (unsigned Store = 0; Store < Maker.Stores; ++Store)
    Source += "char *out" + std::to_string(Store) + ", ";
  Source += "const unsigned *data, unsigned n) {\n"
            "unsigned v0 = threadIdx.x, v1 = threadIdx.y, v2 = 0, v3 = n, table[4] = {};\n" +
            Body.Text + "}\n";
  return {Source, Maker.Stores, [Body, Seed](Thread &T) {
            T.Parameter = Seed % 50;
            T.Variables = {T.Index[0], T.Index[1], 0, T.Parameter};
            Body.Run(T);
          }};
}

} // namespace cudalint::test
