#include "analyzer/dependence/Dependence.h"

#include <llvm/ADT/STLExtras.h>

namespace cudalint::dependence {

using ir::Operator;

namespace {

/// A subscript: a stride in bytes, and how many of them it takes.
struct Dimension {
  Term Stride;
  std::optional<Term> Count;

  auto operator<=>(const Dimension &) const = default;
};

Term magnitudeOf(const Term &Stride) { return Stride.isNonNegative() ? Stride : Stride * -1; }

/// Whether no two choices of subscripts give overlapping elements of \p Bytes.
LoopView::Independence areDistinct(std::vector<Dimension> All, std::int64_t Bytes) {
  LoopView::Independence Best = LoopView::None;
  std::ranges::sort(All);
  do {
    LoopView::Independence Worst = LoopView::Proved;
    std::optional<Term> Extent = Bytes;
    std::optional<Term> Last;
    for (const Dimension &Next : All) {
      const std::optional<Term> Room = Extent ? std::optional(Next.Stride - *Extent) : std::nullopt;
      // A size is at least 1, but a row's length tells nothing of a count that has another name.
      const bool IsOpen = (!Room || !Room->constant()) && Next.Stride.isNonNegative() &&
                          Next.Stride != Last &&
                          (!Last || !Next.Stride.constant() ||
                           Next.Stride.constant() > Last->constant().value_or(INT64_MAX));
      if (!Room || !Room->isNonNegative())
        Worst = std::min(Worst, IsOpen ? LoopView::IfRowsFit : LoopView::None);
      Extent = Next.Count ? std::optional(Next.Stride * *Next.Count) : std::nullopt;
      Last = Next.Stride;
    }
    Best = std::max(Best, Worst);
  } while (std::ranges::next_permutation(All).found);
  return Best;
}

/// What \p Next lets others see.
std::vector<Term> outputsOf(const Effect &Next) {
  if (Next.Is == Effect::Load)
    return {};
  return {Next.Path, Next.Value, Next.Offset, Next.isAccess() ? Term::of(Next.Root) : 0};
}

} // namespace

struct LoopView::Shape {
  Term Stride, Start;
  std::vector<Dimension> Inner; ///< Of the loops within, sorted.
};

LoopView::LoopView(const Trace &Whole, unsigned Index)
    : Whole(Whole), Index(Index), Own(Whole.Loops[Index]) {
  for (const Effect &Next : Whole.Effects)
    if (holds(Next))
      Effects.push_back(&Next);
  for (const Change &Variable : Own.Changes)
    CarriedAtoms.push_back(Variable.Carried);
  // What comes from outside is the same for all iterations, whatever it once rested on.
  for (const unsigned Outer : Own.Around)
    for (const Change &Variable : Whole.Loops[Outer].Changes)
      CarriedAtoms.push_back(Variable.Carried);
}

bool LoopView::holds(const Effect &Next) const { return llvm::is_contained(Next.Loops, Index); }

bool LoopView::restsOn(llvm::ArrayRef<Term> Values, AtomId Wanted) const {
  return Whole.Known.reaches(Values, [&](AtomId Id) { return Id == Wanted; }, CarriedAtoms);
}

bool LoopView::isInvariant(const Term &Value) const {
  return !restsOn(Value, Own.Trip) && llvm::none_of(Own.Changes, [&](const Change &Variable) {
    return restsOn(Value, Variable.Carried);
  });
}

bool LoopView::isFixed(const Effect &Access) const {
  return isInvariant(Access.Offset + Term::of(Access.Root));
}

std::optional<LoopView::Shape> LoopView::shapeOf(const Effect &Access) const {
  Shape Found;
  std::tie(Found.Stride, Found.Start) = Access.Offset.split(Own.Trip);
  for (const unsigned Inner : llvm::drop_begin(Access.Loops, Own.Around.size() + 1)) {
    const Loop &Within = Whole.Loops[Inner];
    auto [Stride, Rest] = Found.Start.split(Within.Trip);
    Found.Start = std::move(Rest);
    if (!isInvariant(Stride))
      return std::nullopt;
    if (Stride != 0)
      Found.Inner.push_back(
          {Stride, Within.Count && isInvariant(*Within.Count) ? Within.Count : std::nullopt});
  }
  std::ranges::sort(Found.Inner);
  const bool IsAffine =
      isInvariant(Found.Stride) && isInvariant(Found.Start + Term::of(Access.Root));
  return IsAffine ? std::optional(Found) : std::nullopt;
}

std::optional<Term> LoopView::strideOf(const Effect &Access) const {
  const auto Found = shapeOf(Access);
  return Found ? std::optional(Found->Stride) : std::nullopt;
}

bool LoopView::isUsedAfter(const Change &Variable) const {
  std::vector<Term> Outputs;
  for (const Effect &Next : Whole.Effects)
    llvm::append_range(Outputs, outputsOf(Next));
  // A wrong bound may make a loop that does nothing run for ever, or load from anywhere.
  for (const Loop &Next : Whole.Loops)
    Outputs.push_back(Next.Condition);
  return Whole.Known.reaches(Outputs, [&](AtomId Id) { return Id == Variable.Final; });
}

bool LoopView::isObserved(const Change &Variable) const {
  std::vector<Term> Others{Own.Condition};
  for (const Effect *Next : Effects)
    llvm::append_range(Others, outputsOf(*Next));
  for (const Change &Other : Own.Changes)
    if (&Other != &Variable)
      Others.push_back(Other.End);
  return restsOn(Others, Variable.Carried);
}

bool LoopView::isPrivate(const Change &Variable) const {
  return !Variable.IsInduction && !isObserved(Variable);
}

bool LoopView::isFold(const Term &Value, const Change &Variable, Operator How) const {
  const auto IsOwn = [&](const Term &Part) { return !restsOn(Part, Variable.Carried); };
  if (Value == Variable.Start || (How == Operator::Add && IsOwn(Value - Variable.Start)))
    return true;
  const auto Id = Value.atom();
  if (!Id)
    return false;
  const Atom &Top = Whole.Known[*Id];
  const auto Folds = [&](unsigned Input) { return isFold(Top.Inputs[Input], Variable, How); };
  if (Top.Is == Atom::Choice)
    return IsOwn(Top.Inputs[0]) && Folds(1) && Folds(2);
  return Top.Is == Atom::Binary && How != Operator::Add &&
         Top.Detail == static_cast<unsigned>(How) &&
         ((IsOwn(Top.Inputs[0]) && Folds(1)) || (IsOwn(Top.Inputs[1]) && Folds(0)));
}

std::optional<Operator> LoopView::reductionOf(const Change &Variable) const {
  if (Variable.IsScalar && !Variable.IsInduction && !isObserved(Variable))
    for (const Operator How :
         {Operator::Add, Operator::Min, Operator::Max, Operator::And, Operator::Or})
      if (isFold(Variable.End, Variable, How))
        return How;
  return std::nullopt;
}

bool LoopView::onlyAdds(llvm::ArrayRef<const Effect *> Accesses) const {
  std::vector<AtomId> Loads;
  std::vector<Term> Others{Own.Condition};
  for (const Effect *Next : Effects)
    if (!llvm::is_contained(Accesses, Next))
      llvm::append_range(Others, outputsOf(*Next));
    else if (Next->Is == Effect::Load)
      Loads.push_back(*Next->Value.atom());
    else if (Next->Is != Effect::Store || Loads.empty() ||
             Next->Value.split(Loads.back()).first != 1)
      return false;
    else
      Others.insert(Others.end(), {Next->Path, Next->Value - Term::of(Loads.back())});
  for (const Change &Variable : Own.Changes)
    Others.push_back(Variable.End);
  // A load that is older than the last store would undo that.
  const auto Stores =
      llvm::count_if(Accesses, [](const Effect *Next) { return Next->Is == Effect::Store; });
  return std::cmp_equal(Stores, Loads.size()) && llvm::unique(Loads) == Loads.end() &&
         llvm::none_of(Loads, [&](AtomId Load) { return restsOn(Others, Load); });
}

LoopView::Independence LoopView::compare(const Effect &Writes, const Effect &Other,
                                         std::optional<AtomId> Thread) const {
  const auto A = shapeOf(Writes), B = shapeOf(Other);
  if (!A || !B || A->Stride == 0 || A->Stride != B->Stride || A->Inner != B->Inner)
    return None;
  // Neighbouring members count as one element.
  const auto Gap = (B->Start - A->Start).constant();
  if (!Gap)
    return None;
  const std::int64_t Bytes =
      std::max(Writes.Bytes, *Gap + Other.Bytes) - std::min<std::int64_t>(*Gap, 0);
  std::vector<Dimension> All{
      Thread ? Dimension{magnitudeOf(A->Start.split(*Thread).first), std::nullopt}
             : Dimension{magnitudeOf(A->Stride), Own.Count}};
  for (const Dimension &Next : A->Inner)
    All.push_back({magnitudeOf(Next.Stride), Next.Count});
  return areDistinct(std::move(All), Bytes);
}

LoopView::Independence LoopView::independence(llvm::ArrayRef<const Effect *> Ignored,
                                              std::optional<AtomId> Thread) const {
  Independence Worst = Whole.IsWhole && !Own.Leaves ? Proved : None;
  for (const Effect *Writes : Effects) {
    if (Writes->Is == Effect::Stop)
      continue;
    if (!Writes->isAccess())
      return None;
    if (Writes->Is == Effect::Load || llvm::is_contained(Ignored, Writes))
      continue;
    for (const Effect *Other : Effects)
      if (Other->isAccess() && Other->Root == Writes->Root &&
          (Writes->Is != Effect::Atomic || Other->Is != Effect::Atomic))
        Worst = std::min(Worst, compare(*Writes, *Other, Thread));
  }
  return Worst;
}

std::vector<std::vector<const Effect *>> LoopView::fixedWords() const {
  std::vector<std::vector<const Effect *>> Words;
  if (!Whole.IsWhole || !llvm::all_of(Effects, std::mem_fn(&Effect::isAccess)))
    return Words;
  for (const Effect *Writes : Effects) {
    if (Writes->Is != Effect::Store || !isFixed(*Writes))
      continue;
    std::vector<const Effect *> Word;
    const bool IsAlone = llvm::all_of(Effects, [&](const Effect *Other) {
      if (Other->Root != Writes->Root || areApart(*Writes, *Other))
        return true;
      Word.push_back(Other);
      return Other->Offset == Writes->Offset && Other->Bytes == Writes->Bytes &&
             Other->Is != Effect::Atomic && !Other->IsInCallee;
    });
    if (IsAlone && !llvm::is_contained(Words, Word))
      Words.push_back(std::move(Word));
  }
  return Words;
}

bool areApart(const Effect &A, const Effect &B) {
  const auto Gap = (B.Offset - A.Offset).constant();
  return Gap && (*Gap >= A.Bytes || -*Gap >= B.Bytes);
}

bool restsOnIndex(const Trace &Whole, const Term &Value, ir::Register Which, unsigned Axis) {
  return Whole.Known.reaches(Value, [&](AtomId Id) {
    const Atom &Next = Whole.Known[Id];
    return Next.Is == Atom::Index && (Next.Detail == static_cast<unsigned>(Which) * 4 + Axis ||
                                      Next.Detail / 4 >= static_cast<unsigned>(ir::Register::Lane));
  });
}

bool mayAlias(const Trace &Whole, llvm::ArrayRef<const Effect *> Among) {
  const auto IsShared = [&](const Effect *Next) {
    return Next->isAccess() && !llvm::is_contained(Whole.Exclusive, Next->Root);
  };
  for (const Effect *Writes : llvm::make_filter_range(Among, IsShared))
    for (const Effect *Other : llvm::make_filter_range(Among, IsShared))
      if (Writes->Is != Effect::Load && Other->Root != Writes->Root)
        return true;
  return false;
}

} // namespace cudalint::dependence
