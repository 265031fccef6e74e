#include "test/unit/exec/RandomKernel.h"

#include <algorithm>
#include <bit>
#include <random>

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
    {"(ones(", ") + ~", ")", [](unsigned A, unsigned B) { return std::popcount(A) + ~B; }},
    {"distance(Pair{", ", ", "})", [](unsigned A, unsigned B) { return A < B ? B - A : A - B; }},
});

class Generator {
public:
  Generator(unsigned Seed, bool ReadsData, bool IsHost)
      : Random(Seed), ReadsData(ReadsData), IsHost(IsHost) {}

  Statement block(unsigned Depth, unsigned Length);
  Expression expression(unsigned Depth);
  std::vector<bool> IsInLoop; ///< For each store.
  unsigned Rows = 0;          ///< Of shared memory, that a barrier has made safe to read.

private:
  unsigned below(unsigned Limit) { return Random() % Limit; }
  Expression leaf();
  Expression wrapping(const Expression &A);
  Statement guarded(unsigned Depth);
  Statement simple();
  Statement branch(unsigned Depth);
  Statement choice(unsigned Depth);
  Statement loop(unsigned Depth);

  std::mt19937 Random;
  bool ReadsData, IsHost;
  unsigned Loops = 0;
};

Expression Generator::leaf() {
  const unsigned Pick = below(Thread::VariableCount);
  const unsigned Number = below(4) == 0 ? 1U << below(7) : below(40);
  switch (IsHost ? 3 + below(5) : below(8)) {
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

/// Both sides have the same form to the compiler, and differ where one wraps around.
Expression Generator::wrapping(const Expression &A) {
  const unsigned Step = 1 + below(9);
  const std::string Less = "(" + A.Text + " - " + std::to_string(Step) + "u)";
  if (below(2) == 0)
    return {"unsigned(" + Less + " < " + A.Text + ")",
            [A, Step](Thread &T) -> unsigned { return A.Run(T) >= Step; }};
  return {"unsigned(((unsigned long long)" + Less + " - " + A.Text + ") >> 60)",
          [A, Step](Thread &T) -> unsigned {
            return (std::uint64_t{A.Run(T) - Step} - A.Run(T)) >> 60;
          }};
}

Expression Generator::expression(unsigned Depth) {
  if (Depth == 0 || below(5) == 0)
    return leaf();
  const Expression A = expression(Depth - 1);
  if (below(12) == 0)
    return {"table[" + A.Text + " % 4u]", [A](Thread &T) { return T.Table[A.Run(T) % 4]; }};
  if (below(16) == 0)
    return wrapping(leaf());
  if (Rows > 0 && below(8) == 0) {
    const unsigned Row = below(Rows);
    return {"shared[" + std::to_string(Row) + "][" + A.Text + " % COUNT]",
            [A, Row](Thread &T) { return (*T.Shared)[Row][A.Run(T) % Thread::Count]; }};
  }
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
  if (!IsHost && below(Loops == 0 ? 2 : 4) == 0) {
    const unsigned Store = IsInLoop.size();
    IsInLoop.push_back(Loops > 0);
    return {"out" + std::to_string(Store) + "[" + E.Text + " % 100000u] = 1;\n",
            Doing([E, Store](Thread &T) { T.Stored[Store].insert(E.Run(T) % 100000); })};
  }
  // The temporary exists only for some lanes, and is destroyed after the assignment.
  if (below(8) == 0)
    return {Name + " = (" + E.Text + " & 1u) && Bump{" + Name + "}.target != 0u;\n",
            Doing([E, Target](Thread &T) {
              T.Variables[Target] = (E.Run(T) & 1) == 0 ? 0 : T.Variables[Target] != 0 ? 8 : 7;
            })};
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
  if (below(3) == 0 && (Loops > 0 || !IsHost)) {
    const unsigned Kind = Loops > 0 ? below(IsHost ? 2 : 3) : 2;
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

/// A destructor puts a variable back, on whichever way its block is left.
Statement Generator::guarded(unsigned Depth) {
  const unsigned Target = below(Thread::VariableCount);
  const Statement Body = block(Depth - 1, 2);
  return {"{ Restore keep(v" + std::to_string(Target) + ");\n" + Body.Text + "}\n",
          [Target, Body](Thread &T) {
            const unsigned Old = T.Variables[Target];
            const Flow Next = Body.Run(T);
            T.Variables[Target] = Old;
            return Next;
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
            Flow Next = Pick < 3 ? Cases[Pick].Run(T) : Flow::Next;
            if (Pick == 0 && Next == Flow::Next)
              Next = Cases[1].Run(T);
            return Next == Flow::Break ? Flow::Next : Next;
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
              if (const Flow Next = Body.Run(T); Next == Flow::Break || Next == Flow::Return)
                return Next == Flow::Break ? Flow::Next : Next;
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
                    : Kind == 4 ? guarded(Depth)
                                : simple());
    Text += Parts.back().Text;
  }
  return {Text + "}\n", [Parts](Thread &T) {
            for (const Statement &Part : Parts)
              if (const Flow Next = Part.Run(T); Next != Flow::Next)
                return Next;
            return Flow::Next;
          }};
}

} // namespace

const char *helperSource() {
  return R"(
#define BOTH __host__ __device__
#define COUNT (8u * 10u)
#define RANK (threadIdx.y * 8u + threadIdx.x)
struct Pair { unsigned first, second; };
BOTH unsigned distance(Pair p) {
  if (p.first < p.second) return p.second - p.first;
  return p.first - p.second;
}
BOTH unsigned ones(unsigned bits) { return __popc(bits); }
BOTH void add(unsigned &to, unsigned amount) { to += amount; }
struct Restore {
  unsigned &target, old;
  BOTH explicit Restore(unsigned &t) : target(t), old(t) {}
  BOTH ~Restore() { target = old; }
};
struct Bump {
  unsigned &target;
  BOTH ~Bump() { target += 7u; }
};
)";
}

RandomKernel generateKernel(const std::string &Name, unsigned Seed, bool ReadsData) {
  // Each phase ends with a store to a row of its own, which only later phases read.
  Generator Maker(Seed, ReadsData, /*IsHost=*/false);
  std::vector<std::pair<Statement, Expression>> Phases;
  std::string Body;
  for (; Maker.Rows < 1 + Seed % 3; ++Maker.Rows) {
    Statement Work = Maker.block(1 + Seed / 3 % 3, 2 + Seed % 4);
    const auto &Phase = Phases.emplace_back(std::move(Work), Maker.expression(2));
    Body += Phase.first.Text + "shared[" + std::to_string(Maker.Rows) +
            "][RANK] = " + Phase.second.Text + ";\n__syncthreads();\n";
  }
  const Statement Setup = Generator(Seed, /*ReadsData=*/false, /*IsHost=*/true).block(2, 3);

  std::string Parameters;
  std::string Arguments;
  for (unsigned Store = 0; Store < Maker.IsInLoop.size(); ++Store) {
    Parameters += "char *out" + std::to_string(Store) + ", ";
    Arguments += "out, ";
  }
  const std::string Source =
      "\n__global__ void " + Name + "(" + Parameters +
      "const unsigned *data, unsigned n) {\n"
      "__shared__ unsigned shared[3][COUNT];\n"
      "shared[0][RANK] = shared[1][RANK] = shared[2][RANK] = 0;\n"
      "unsigned v0 = threadIdx.x, v1 = threadIdx.y, v2 = 0, v3 = n, table[4] = {};\n" +
      Body +
      "}\n"
      "void launch_" +
      Name +
      "(char *out, const unsigned *data) {\n"
      "unsigned v0 = 1, v1 = 20, v2 = 0, v3 = 3, table[4] = {};\n" +
      Setup.Text + Name + "<<<1, dim3(8, 10)>>>(" + Arguments + "data, (v0 + v1) % 50u);\n}\n";
  return {Source, Maker.IsInLoop, [Phases, Setup] {
            Thread Host{.Variables = {1, 20, 0, 3}};
            Setup.Run(Host);
            const unsigned Parameter = (Host.Variables[0] + Host.Variables[1]) % 50;
            std::vector<std::array<unsigned, Thread::Count>> Shared(Phases.size());
            std::vector<Thread> Threads;
            Threads.reserve(Thread::Count);
            for (unsigned Y = 0; Y < Thread::Height; ++Y)
              for (unsigned X = 0; X < Thread::Width; ++X)
                Threads.push_back({.Index = {X, Y},
                                   .Parameter = Parameter,
                                   .Variables = {X, Y, 0, Parameter},
                                   .Shared = &Shared});
            std::set<unsigned> Returned;
            for (std::size_t Row = 0; Row < Phases.size(); ++Row)
              for (Thread &T : Threads) {
                if (Returned.contains(T.rank()) || Phases[Row].first.Run(T) == Flow::Return)
                  Returned.insert(T.rank());
                else
                  Shared[Row][T.rank()] = Phases[Row].second.Run(T);
              }
            for (Thread &T : Threads)
              T.Shared = nullptr;
            return Threads;
          }};
}

} // namespace cudalint::test
