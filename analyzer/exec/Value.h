// A value as a warp holds it: 32 numbers, where they came from, and what the compiler knows of
// them.
#pragma once

#include "analyzer/exec/Recycled.h"
#include "analyzer/finding/Certainty.h"
#include "analyzer/gpu/Warp.h"
#include "analyzer/ir/Op.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/IntrusiveRefCntPtr.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <type_traits>

namespace cudalint::exec {

using gpu::AllLanes;
using gpu::LaneMask;
using gpu::lanesOf;
using gpu::WarpSize;
using ir::mix;
using ir::Operator;
using ir::Scalar;

/// One number for each lane. Integers are extended to 64 bits as their type asks, and
/// floating-point numbers keep their own bits. Costs no allocation while all lanes agree.
class Lanes {
public:
  Lanes(std::uint64_t Number = 0) : Same(Number) {} // NOLINT(google-explicit-constructor)

  template <typename Fn> static Lanes generate(Fn NumberOf) {
    auto *Fresh = new Storage;
    // It overlaps nothing that NumberOf reads, which lets the loop vectorize.
    [&](std::uint64_t *__restrict Numbers) {
      for (unsigned Lane = 0; Lane < WarpSize; ++Lane)
        Numbers[Lane] = NumberOf(Lane);
    }(Fresh->Numbers.data());
    return Lanes(*Fresh);
  }
  template <typename Fn> Lanes map(Fn Apply) const {
    return Each ? generate([&](unsigned Lane) { return Apply(Each->Numbers[Lane]); })
                : Lanes(Apply(Same));
  }
  /// Each case has a loop of its own, which the compiler can vectorize.
  template <typename Fn> Lanes zip(const Lanes &Other, Fn Apply) const {
    if (!Other.Each)
      return map([&](std::uint64_t Mine) { return Apply(Mine, Other.Same); });
    if (!Each)
      return generate([&](unsigned Lane) { return Apply(Same, Other.Each->Numbers[Lane]); });
    return generate(
        [&](unsigned Lane) { return Apply(Each->Numbers[Lane], Other.Each->Numbers[Lane]); });
  }

  std::uint64_t operator[](unsigned Lane) const { return Each ? Each->Numbers[Lane] : Same; }
  bool isUniform() const { return !Each; }
  bool isUniformIn(LaneMask Mask) const {
    return !Each || (Mask != AllLanes && (differsFrom((*this)[gpu::firstLane(Mask)]) & Mask) == 0);
  }
  LaneMask nonZero() const { return differsFrom(0); }
  LaneMask differsFrom(const Lanes &Other) const {
    if (Each == Other.Each)
      return Each || Same == Other.Same ? 0 : AllLanes;
    return compareEach(Other);
  }
  bool operator==(const Lanes &Other) const {
    return Each && Other.Each ? Each == Other.Each || Each->Numbers == Other.Each->Numbers
                              : !Each && !Other.Each && Same == Other.Same;
  }

private:
  /// Only of lanes that differ.
  struct Storage : llvm::RefCountedBase<Storage>, Recycled<Storage> {
    std::array<std::uint64_t, WarpSize> Numbers;
  };

  /// Takes \p Fresh over.
  explicit Lanes(Storage &Fresh) : Same(Fresh.Numbers[0]), Each(&Fresh) {
    if (Fresh.Numbers.back() == Same && agreeAll())
      Each = nullptr;
  }
  bool agreeAll() const;
  LaneMask compareEach(const Lanes &Other) const;

  std::uint64_t Same;
  llvm::IntrusiveRefCntPtr<Storage> Each;
};

using UnknownId = std::uint16_t;

/// What a value was computed from.
class Provenance {
public:
  enum Flag : std::uint16_t {
    Assumed = 1,   ///< A stand-in for something that all lanes share, such as `n`.
    Data = 2,      ///< Read from device memory.
    Scattered = 4, ///< Data that each lane read from an address of its own.
    Thread = 8,    ///< threadIdx.
    Block = 16,    ///< blockIdx.
    Counter = 32,  ///< A variable that a loop steps.
    Scaled = 64,   ///< An index times an unknown, with no plain index added yet: `i * n`.
    Indexed = 128, ///< An address with a subscript that is not a compile-time constant.
    /// Good enough to estimate a cost, but not to call anything a fault: a global that unseen code
    /// may have changed, or a pointer to one of several objects.
    Inexact = 256,
    Wrapped = 512,  ///< A product of indices that did not fit into its 32 bits.
    Carried = 1024, ///< Changed by an earlier iteration of a rolled loop.
    /// An unsigned sum that was widened. It may have wrapped around, which its form does not show.
    Extended = 2048,
    Polled = 4096, ///< Read by an atomic or as `volatile`, so it may be another thread's signal.
    /// Last made by `|`, `&`, `min` or `max` with what all threads share, so that to do it again
    /// would change nothing.
    Settled = 8192,
  };
  static constexpr unsigned Unknown = Assumed | Data | Scattered;
  static constexpr unsigned Uncertain = Unknown | Inexact;
  static constexpr unsigned Position = Thread | Block | Counter;

  bool has(unsigned Any) const { return (Flags & Any) != 0; }
  bool isKnown() const { return !has(Unknown); }
  bool isCertain() const { return !has(Uncertain); }
  Certainty certainty() const {
    return has(Data | Scattered) ? Certainty::Possible
           : has(Uncertain)      ? Certainty::Likely
                                 : Certainty::Certain;
  }
  unsigned flags() const { return Flags; }
  void add(unsigned More) { Flags |= More; }
  void remove(unsigned Fewer) { Flags &= ~Fewer; }

  llvm::ArrayRef<UnknownId> unknowns() const { return {Unknowns.data(), Count}; }
  void addUnknown(UnknownId Id);
  bool sharesUnknownWith(const Provenance &Other) const;

  Provenance &operator|=(const Provenance &Other) {
    Flags |= Other.Flags;
    Window = Window != 0 ? Window : Other.Window;
    Origin = Origin != 0 ? Origin : Other.Origin;
    Grain = std::min(Grain, Other.Grain);
    Loads |= Other.Loads;
    Ready = std::max(Ready, Other.Ready);
    if (Other.Count != 0)
      addUnknowns(Other);
    return *this;
  }
  friend Provenance operator|(Provenance A, const Provenance &B) { return A |= B; }

  /// 1 more than the shared object whose 32-bit address went into it, which a matrix descriptor
  /// keeps too few bits of.
  std::uint8_t Window = 0;
  std::uint8_t Origin = 0; ///< Of its undefined lanes. See Initialization.
  /// Of an address: the smallest size of the elements by which an unknown has moved it.
  std::uint8_t Grain = 255;
  std::uint16_t Loads =
      0; ///< The loadBit() of each address in global memory that it was read from.

  float Ready = 0; ///< The cycle from which it can be used, if a Meter counts them.

  static std::uint16_t loadBit(std::uint64_t Address) { return 1U << mix(Address, 0) % 16; }

private:
  void addUnknowns(const Provenance &Other);

  std::uint8_t Count = 0;
  std::uint16_t Flags = 0;
  std::array<UnknownId, 7> Unknowns{}; ///< The first few; the rest are dropped.
};

/// What the compiler knows of a value: it is some expression, named by a hash, plus a constant.
/// `4 * tid + 1` and `4 * tid + 2` have one Root, with two Zeros, and Offsets 1 and 2.
struct Form {
  std::uint64_t Root = 0; ///< 0 for a compile-time constant.
  std::uint64_t Offset = 0;
  std::uint8_t Zeros = 64; ///< The low bits of the expression that are sure to be 0.

  /// A small number that the whole value is sure not to exceed, as after `min(n, 4)`.
  std::uint8_t Bound = Unbounded;

  static constexpr std::uint8_t Unbounded = 255;

  static Form opaque(std::uint64_t Hash, unsigned Zeros = 0) {
    return {Hash | 1, 0, static_cast<std::uint8_t>(Zeros)};
  }
  bool isConstant() const { return Root == 0; }
  std::uint64_t hash() const { return mix(Root, Offset); }
  /// The low bits of the whole value that are sure to be 0.
  unsigned alignment() const;
  /// Bound, or the constant if this is a small one.
  std::uint8_t limit() const { return isConstant() && Offset < Unbounded ? Offset : Bound; }
  bool operator==(const Form &Other) const { return Root == Other.Root && Offset == Other.Offset; }
};

struct Value {
  Lanes Bits;
  Provenance From;
  Form Shape;
  /// The lanes whose number is only a stand-in. A branch on them runs both arms.
  LaneMask Unsure = 0;
  LaneMask Undefined = 0; ///< The lanes whose number comes from memory that nothing wrote.

  static Value constant(std::uint64_t Number) { return {Number, {}, {0, Number}}; }
  /// Known to us, but not to the compiler.
  static Value runtime(Lanes Numbers, std::uint64_t Hash, unsigned Flags = 0);

  bool isConstant() const { return Shape.isConstant(); }
  /// Keeps the numbers as the best guess of a value that is no longer known.
  void weaken(std::uint64_t Hash) {
    From.add(Provenance::Assumed);
    Shape = Form::opaque(Hash);
    Unsure = AllLanes;
  }
  /// Adds \p Flags of its provenance. A constant would shed them when it is folded.
  void doubt(unsigned Flags) {
    From.add(Flags);
    if (isConstant() && (Flags & Provenance::Unknown) != 0)
      Shape = Form::opaque(Shape.hash());
  }
  /// Makes this depend on \p Input as well.
  void dependOn(const Value &Input) {
    From |= Input.From;
    Unsure |= Input.Unsure;
    Undefined |= Input.Undefined;
  }
};

/// Each lane's own number.
Lanes laneNumbers();

/// The lanes of \p Among for which \p Holds.
template <typename Predicate> LaneMask lanesWhere(LaneMask Among, Predicate Holds) {
  LaneMask Mask = 0;
  for (const unsigned Lane : lanesOf(Among))
    Mask |= Holds(Lane) ? gpu::laneBit(Lane) : 0;
  return Mask;
}

/// Calls \p Visit for each distinct key among \p Active, with a lane and all lanes that have it.
template <typename KeyFn, typename VisitFn>
void forEachKey(LaneMask Active, const Lanes &Numbers, KeyFn KeyOf, VisitFn Visit) {
  while (Active != 0) {
    const unsigned First = gpu::firstLane(Active);
    const auto Key = KeyOf(Numbers[First]);
    const LaneMask Same = Numbers.isUniform() ? Active : lanesWhere(Active, [&](unsigned Lane) {
      return KeyOf(Numbers[Lane]) == Key;
    });
    Visit(First, Same);
    Active &= ~Same;
  }
}

/// In their numbers, their forms and their unsure lanes.
bool isSame(const Value &A, const Value &B);

/// \p A in the lanes of \p Mask and \p B in the others, with a form of its own unless they agree.
Value select(LaneMask Mask, const Value &A, const Value &B);

} // namespace cudalint::exec
