#include "analyzer/python/Extraction.h"

#include <gtest/gtest.h>
#include <llvm/ADT/StringExtras.h>

namespace cudalint::python {
namespace {

using Files = std::map<std::string, std::string>;

Extraction extract(const std::string &Code, const Files &Others = {}) {
  return llvm::cantFail(
      Extraction::run("/absent/top/a.py", Code, [Others](const std::string &Path) {
        return Others.contains(Path) ? std::optional(Others.at(Path)) : std::nullopt;
      }));
}

/// The texts that \p Code hands to `RawKernel`, joined by " | ".
std::string sourcesOf(const std::string &Code, const Files &Others = {}) {
  std::vector<std::string> All;
  for (const Program &Next : extract("from cupy import RawKernel\n" + Code + "\n", Others).Programs)
    All.push_back(Next.respell(Next.Code.view().drop_back().str()));
  llvm::sort(All);
  return llvm::join(All, " | ");
}

std::string valueOf(const std::string &Expression, const std::string &Before = "") {
  return sourcesOf("import math, string, textwrap\n" + Before + "\nRawKernel(" + Expression +
                   ", 'k')");
}

TEST(PythonLiterals, HaveTheValuesThatPythonGivesThem) {
  EXPECT_EQ(valueOf(R"('a\tb\\n\'\"\x41\101\u00e9\N{MICRO SIGN}\d')"), "a\tb\\n'\"AAéµ\\d");
  EXPECT_EQ(valueOf(R"(r'a\n\'' R"\\")"), R"(a\n\'\\)");
  EXPECT_EQ(valueOf("'''a\\\nb\r\nc\rd'e'''"), "ab\nc\nd'e");
  EXPECT_EQ(valueOf("r'''a\\\nb'''"), "a\\\nb");
  EXPECT_EQ(valueOf(R"(b'\u00e9\x41'.decode())"), R"(\u00e9A)");
  EXPECT_EQ(valueOf("('a'  # note\n  \"b\" \\\n f'{1}')"), "ab1");
  EXPECT_EQ(valueOf("'größe \xe9'"), "größe \xe9");
  EXPECT_EQ(valueOf(R"(rf'{{\n{1}}}\{2}')"), R"({\n1}\2)");
}

TEST(PythonFormatting, FillsEachKindOfField) {
  EXPECT_EQ(valueOf("f'{{{n}}} {n * 2:#x} {x:.2f} {x} {s!r} {n > 1}'", "n, x, s = 16, 0.5, 'a'"),
            "{16} 0x20 0.50 0.5 'a' True");
  EXPECT_EQ(valueOf("'%d %% %s %03d %g' % (1.9, 'a', 7, 1e-5)"), "1 % a 007 1e-05");
  EXPECT_EQ(valueOf("'%(a)s %(b)i' % dict(a='x', b=2)"), "x 2");
  EXPECT_EQ(valueOf("'%(n)s' % locals()", "n = 3"), "3");
  EXPECT_EQ(valueOf("'{} {} {{{n}}} {t[1]}'.format(1, 'b', n=3, **{'t': (4, 5)})"), "1 b {3} 5");
  EXPECT_EQ(valueOf("'{1}{0}'.format('a', 'b')"), "ba");
  EXPECT_EQ(valueOf("string.Template('$a ${b}f $$').substitute({'a': 1}, b=2.0)"), "1 2.0f $");
  EXPECT_EQ(valueOf("'N N N'.replace('N', str(8), 2).replace('8', '9')"), "9 9 N");
}

TEST(PythonStrings, FollowTheirMethods) {
  EXPECT_EQ(valueOf("textwrap.dedent('  a\\n   b\\n \\n  c')"), "a\n b\n\nc");
  EXPECT_EQ(valueOf("', '.join(f'x{i}' for i in range(5) if i % 2 == 0)"), "x0, x2, x4");
  EXPECT_EQ(
      valueOf("' a '.strip().upper() + 'b' * 2 + 'abc'[1:] + 'abc'[::-1] + 'x.y'.split('.')[-1]"),
      "Abbbccbay");
  EXPECT_EQ(valueOf("''.join(a + str(i) for i, (a, _) in enumerate(zip('pq', 'rst'), 1))"), "p1q2");
}

TEST(PythonNumbers, RoundAsPythonDoes) {
  EXPECT_EQ(valueOf("f'{-7 // 2} {-7 % 3} {7 / 2} {2 ** 10} {1 << 4 | 1} {~5} {1_000} {0x10}'"),
            "-4 2 3.5 1024 17 -6 1000 16");
  EXPECT_EQ(
      valueOf("f'{math.ceil(7 / 2)} {int(\"12\")} {min(3, 4)} {round(2.5)} {(5).bit_length()}'"),
      "4 12 3 2 3");
}

TEST(PythonCalls, BindTheirArguments) {
  EXPECT_EQ(
      valueOf("f('a', 'b', 'c', z='d')",
              "def f(x, /, *rest, y='y', **more):\n  return x + ''.join(rest) + y + more['z']"),
      "abcyd");
  EXPECT_EQ(valueOf("B(2).text + B.make()", R"(
class A:
  unit = 'u'
  def __init__(self, n): self.n = n
  @staticmethod
  def make(): return 's'
class B(A):
  def __init__(self, n): super().__init__(n * 2)
  @property
  def text(self): return f'{self.n}{self.unit}')"),
            "4us");
  EXPECT_EQ(valueOf("g", "g = 'old'\ndef f():\n  global g\n  g = 'new'\nf()"), "new");
}

TEST(PythonCalls, ReadTheFieldsOfADataclass) {
  const std::string Class = "import dataclasses\nclass C:\n  a: int = 1\n  b: int = 2\nc = C(b=3)";
  for (const std::string Fields : {"dataclasses.asdict(c)", "vars(c)", "c.__dict__"})
    EXPECT_EQ(valueOf("'{a} {b}'.format(**" + Fields + ")", Class), "1 3");
}

TEST(PythonPaths, TakeEachArmAndNeverMixTwo) {
  EXPECT_EQ(sourcesOf(R"(
def build(mode):
  if mode == 'a': code = 'A'
  elif mode == 'b': code = 'B'
  else: raise ValueError(mode)
  code += '1' if mode == 'a' else '2'
  return RawKernel(code + mode, 'k'))"),
            "A1a | B2b");
  EXPECT_EQ(sourcesOf("def build(key):\n  RawKernel({1: 'float', 2: 'half'}[key], 'k')"),
            "float | half");
  EXPECT_EQ(sourcesOf("try:\n  RawKernel('fast', 'k')\nexcept OSError:\n  RawKernel('slow', 'k')"),
            "fast | slow");
  EXPECT_EQ(sourcesOf(R"(
def build(kind):
  match kind:
    case 'x': RawKernel('X' + kind, 'k')
    case _: RawKernel('other', 'k'))"),
            "Xx | other");
}

TEST(PythonPaths, PreferTheValuesOfCallersToDefaults) {
  const std::string Builder = "def build(n=8):\n  return RawKernel(f'[{n}]', 'k')\n";
  EXPECT_EQ(sourcesOf(Builder), "[8]");
  EXPECT_EQ(sourcesOf(Builder + "def run():\n  build(2), build(4)"), "[2] | [4]");
  EXPECT_EQ(sourcesOf(Builder + "def run(x):\n  build(x.size)"), "[8]");
}

TEST(PythonHoles, TakeTheirRoleFromTheCodeAround) {
  const auto Filled = [](const std::string &Code) {
    const Extraction Found = extract("def f(h):\n  RawKernel(f'''" + Code + "''', 'k')");
    const Program &Made = Found.Programs.at(0);
    return Made.respell(Made.Code.view().trim().str()) +
           (Made.Gaps.empty() ? "" : " ! " + Made.Gaps.front().Reason);
  };
  EXPECT_EQ(Filled("a[{h} * i] = 0;"), "extern const int h;\na[h * i] = 0;");
  EXPECT_EQ(Filled("x = {h}f;"), "extern const float h;\nx = h;");
  EXPECT_EQ(Filled("void k_{h}(); // {h}"), "void k_{h}(); // h");
  EXPECT_EQ(Filled("{h} x;"), "float x; ! the type in 'h' is not known");
  EXPECT_EQ(Filled("__global__ void k({h} *a);"),
            "__global__ void k(float *a); ! the type in 'h' is not known");
  EXPECT_EQ(Filled("a = 1;\n{h}\nb = 2;"), "a = 1;\n\nb = 2; ! the code in 'h' is not known");
  EXPECT_EQ(Filled("a = {h}(b);"), "a = (b); ! the code in 'h' is not known");
  EXPECT_EQ(Filled("#define M {h}\n#if M\n#endif"),
            "extern const int h;\n#define M h\n#if M\n#endif ! an '#if' depends on 'h', which is "
            "not known");
}

TEST(PythonHoles, StandForTheRestOfALoopOfUnknownLength) {
  for (const char *Body : {"s = 'a;'\n  for i in range(n): s += 'b;'",
                           "p = ['a;']\n  for i in range(n): p.append('b;')\n  s = ''.join(p)"})
    EXPECT_EQ(extract("def f(n):\n  " + std::string(Body) + "\n  RawKernel(s, 'k')")
                  .Programs.at(0)
                  .Gaps.size(),
              1U);
}

TEST(PythonModules, GiveTheirNamesAndSources) {
  const Files Others = {
      {"/absent/top/sizes.py", "N = 4\nfrom .a import *\ndef twice(n): return 2 * n"},
      {"/absent/top/parts/__init__.py", ""},
      {"/absent/top/parts/body.py", "BODY = 'body'"},
      {"/absent/top/k.cu", "\xEF\xBB\xBF"
                           "file"},
      {"/absent/top/key.pem", "secret"}};
  EXPECT_EQ(sourcesOf("from sizes import *\nimport parts.body as b, parts\n"
                      "RawKernel(f'{twice(N)} {b.BODY} {parts.body.BODY}', 'k')",
                      Others),
            "8 body body");
  EXPECT_EQ(sourcesOf("from pathlib import Path\n"
                      "RawKernel((Path(__file__).resolve().parent / 'k.cu').read_text(), 'k')",
                      Others),
            "file");
  EXPECT_EQ(sourcesOf("RawKernel(open('key.pem').read(), 'k')", Others), "");
}

TEST(PythonBudgets, EndWhatWouldNotEnd) {
  const std::string Compile = "\nRawKernel('__global__ void k() {}', 'k')";
  for (const std::string &Code :
       {std::string("while True: pass"), std::string("def f(): return f() + f()\nf()"),
        std::string("s = 'x'\nwhile s: s += s"), std::string("a = [0]\nwhile a: a += a + [a]"),
        std::string("x = 9 ** 9 ** 9 + len('x' * 10 ** 12)"),
        "x = " + std::string(5000, '(') + std::string(5000, ')')})
    EXPECT_EQ(extract(Code + Compile).Programs.size(), 1U) << Code;
}

} // namespace
} // namespace cudalint::python
