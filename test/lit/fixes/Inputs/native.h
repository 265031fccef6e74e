// Runs kernels on the CPU. Each thread is a fiber, and they take turns in a random order, so that a
// missing barrier shows.
#pragma once

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <numeric>
#include <random>
#include <ucontext.h>
#include <vector>

#define __global__
#define __device__
#define __shared__ static

struct dim3 {
  dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  unsigned x, y, z;
};
inline dim3 threadIdx, blockIdx, blockDim, gridDim;

namespace native {

struct Fiber {
  ucontext_t Context;
  std::vector<char> Stack = std::vector<char>(1 << 15);
  bool HasEnded;
  unsigned WarpWaits, BlockWaits;
  long double Sent;
};
inline std::vector<Fiber> Fibers(1024);
inline ucontext_t Scheduler;
inline unsigned Rank, Count;
inline std::function<void()> Kernel;

/// Until each thread from First to End that is in Mask has waited as often, or has ended.
inline void wait(unsigned Fiber::*Waits, unsigned First, unsigned End, unsigned Mask) {
  const unsigned Own = ++(Fibers[Rank].*Waits);
  for (unsigned Other = First; Other < std::min(End, Count); ++Other)
    while ((Mask >> Other % 32 & 1) != 0 && !Fibers[Other].HasEnded && Fibers[Other].*Waits < Own)
      swapcontext(&Fibers[Rank].Context, &Scheduler);
}

inline void runBlock() {
  static std::mt19937 Random;
  std::vector<unsigned> Left(Count);
  std::iota(Left.begin(), Left.end(), 0);
  for (const unsigned Next : Left) {
    Fiber &Own = Fibers[Next];
    Own.HasEnded = Own.WarpWaits = Own.BlockWaits = 0;
    Own.Sent = 12345;
    getcontext(&Own.Context);
    Own.Context.uc_stack = {Own.Stack.data(), 0, Own.Stack.size()};
    Own.Context.uc_link = &Scheduler;
    makecontext(&Own.Context, [] { Kernel(), Fibers[Rank].HasEnded = true; }, 0);
  }
  while (!Left.empty()) {
    std::shuffle(Left.begin(), Left.end(), Random);
    for (const unsigned Next : Left) {
      Rank = Next;
      threadIdx = {Next % blockDim.x, Next / blockDim.x % blockDim.y, Next / blockDim.x / blockDim.y};
      swapcontext(&Scheduler, &Fibers[Next].Context);
    }
    std::erase_if(Left, [](unsigned Next) { return Fibers[Next].HasEnded; });
  }
}

template <typename Function> auto launch(Function Run, dim3 Grid, dim3 Block) {
  return [=](auto... Arguments) {
    Kernel = [=] { Run(Arguments...); };
    gridDim = Grid, blockDim = Block, Count = Block.x * Block.y * Block.z;
    for (unsigned Next = 0; Next < Grid.x * Grid.y; ++Next) {
      blockIdx = {Next % Grid.x, Next / Grid.x, 0};
      runBlock();
    }
  };
}

/// Prints a hash of all that \p Run leaves in three arrays of small whole numbers, whose sums are
/// exact in any order. They start \p Skew elements past an aligned address.
template <typename T> void check(const char *Name, void (*Run)(T *, T *, T *, int, int), int Rows, int Columns, int Skew) {
  const int Length = (Rows + 8) * (Columns + 8);
  std::vector<T> All(3 * 64 * (Length / 64 + 2));
  std::mt19937 Random(Rows);
  for (T &Next : All)
    Next = static_cast<T>(static_cast<int>(Random() % 7) - 2);
  T *First = All.data() + 32 + Skew;
  Run(First, First + All.size() / 3, First + All.size() / 3 * 2, Rows, Columns);
  unsigned long long Hash = 0;
  for (const T Next : All)
    Hash = Hash * 1099511628211 + static_cast<long long>(Next);
  std::printf("%s %dx%d+%d %llx\n", Name, Rows, Columns, Skew, Hash);
}

} // namespace native

inline void __syncwarp(unsigned Mask = ~0U) {
  native::wait(&native::Fiber::WarpWaits, native::Rank / 32 * 32, native::Rank / 32 * 32 + 32, Mask);
}
inline void __syncthreads() { native::wait(&native::Fiber::BlockWaits, 0, native::Count, ~0U); }

template <typename T> T __shfl_xor_sync(unsigned Mask, T Value, int Offset) {
  native::Fibers[native::Rank].Sent = Value;
  __syncwarp(Mask);
  Value = static_cast<T>(native::Fibers[native::Rank ^ Offset].Sent);
  __syncwarp(Mask);
  return Value;
}

template <typename A, typename B> auto min(A X, B Y) { return X < Y ? X : Y; }
template <typename A, typename B> auto max(A X, B Y) { return X < Y ? Y : X; }
template <typename T, typename V> void atomicAdd(T *Word, V Value) { *Word += static_cast<T>(Value); }
template <typename T, typename V> void atomicMax(T *Word, V Value) { *Word = max(*Word, static_cast<T>(Value)); }
template <typename T, typename V> void atomicMin(T *Word, V Value) { *Word = min(*Word, static_cast<T>(Value)); }
template <typename T, typename V> void atomicOr(T *Word, V Value) { *Word |= static_cast<T>(Value); }
