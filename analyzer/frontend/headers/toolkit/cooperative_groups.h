// Stands in for the toolkit: cooperative groups.
#pragma once

namespace cooperative_groups {

struct thread_group {
  unsigned __rank, __size;

  __device__ void sync() const;
  __device__ unsigned thread_rank() const { return __rank; }
  __device__ unsigned size() const { return __size; }
  __device__ unsigned num_threads() const { return __size; }
};

struct thread_block : thread_group {
  __device__ static void sync();
  __device__ static dim3 group_index() { return blockIdx; }
  __device__ static dim3 thread_index() { return threadIdx; }
  __device__ static dim3 group_dim() { return blockDim; }
  __device__ static dim3 dim_threads() { return blockDim; }
};

__device__ inline thread_block this_thread_block() {
  return {{(threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x,
           blockDim.x * blockDim.y * blockDim.z}};
}

struct grid_group {
  using __count = unsigned long long;

  __device__ void sync() const;
  __device__ bool is_valid() const;
  __device__ static dim3 group_dim() { return gridDim; }
  __device__ static dim3 dim_blocks() { return gridDim; }
  __device__ static dim3 block_index() { return blockIdx; }
  __device__ static __count num_blocks() { return __count{gridDim.x} * gridDim.y * gridDim.z; }
  __device__ static __count block_rank() {
    return (__count{blockIdx.z} * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }
  __device__ static __count num_threads() { return num_blocks() * this_thread_block().size(); }
  __device__ static __count size() { return num_threads(); }
  __device__ static __count thread_rank() {
    return block_rank() * this_thread_block().size() + this_thread_block().thread_rank();
  }
};

__device__ inline grid_group this_grid() { return {}; }

__device__ inline thread_group this_thread() { return {0, 1}; }

struct cluster_group {
  struct arrival_token {};

  __device__ static void sync();
  __device__ static arrival_token barrier_arrive();
  __device__ static void barrier_wait(arrival_token && = {});
  __device__ static unsigned block_rank(), num_blocks();
  __device__ static dim3 block_index(), dim_blocks();
  __device__ static unsigned num_threads() { return num_blocks() * this_thread_block().size(); }
  __device__ static unsigned size() { return num_threads(); }
  __device__ static unsigned thread_rank() {
    return block_rank() * this_thread_block().size() + this_thread_block().thread_rank();
  }
  template <class T> __device__ static T *map_shared_rank(T *, int);
  __device__ static unsigned query_shared_rank(const void *);
};

__device__ inline cluster_group this_cluster() { return {}; }

/// Some lanes of one warp.
struct __lane_group : thread_group {
  unsigned __mask;

  template <class T> __device__ static T __pass(T value, unsigned lane, unsigned mask) {
    if constexpr (__is_arithmetic(T))
      return __shfl_sync(mask, value, lane);
    else
      return __exchange(value, lane);
  }
  template <class T> __device__ static T __exchange(T, unsigned);
  __device__ unsigned __first() const { return __ffs(__mask) - 1; }

  template <class T> __device__ T shfl(T value, unsigned from) const {
    return __pass(value, __first() + from, __mask);
  }
  template <class T> __device__ T shfl_xor(T value, unsigned bits) const {
    return shfl(value, __rank ^ bits);
  }
  template <class T> __device__ T shfl_up(T value, unsigned by) const {
    return shfl(value, __rank >= by ? __rank - by : __rank);
  }
  template <class T> __device__ T shfl_down(T value, unsigned by) const {
    return shfl(value, __rank + by < __size ? __rank + by : __rank);
  }
  __device__ int any(int holds) const { return __any_sync(__mask, holds); }
  __device__ int all(int holds) const { return __all_sync(__mask, holds); }
  __device__ unsigned ballot(int holds) const { return __ballot_sync(__mask, holds) >> __first(); }
  template <class T> __device__ unsigned match_any(T) const;
};

struct coalesced_group : __lane_group {
  __device__ void sync() const;
};

__device__ inline coalesced_group coalesced_threads() {
  const unsigned mask = __activemask(), below = (1U << __nvvm_read_ptx_sreg_laneid()) - 1;
  return {{{(unsigned)__popc(mask & below), (unsigned)__popc(mask)}, mask}};
}

template <unsigned Size, class Parent = void> struct thread_block_tile : __lane_group {
  unsigned __tile, __tiles;

  __device__ thread_block_tile(unsigned rank, unsigned size)
      : __lane_group{{rank % Size, Size},
                     Size >= 32 ? ~0U : ((1U << Size % 32) - 1) << (rank % 32 / Size * Size)},
        __tile(rank / Size), __tiles((size + Size - 1) / Size) {}
  __device__ void sync() const;
  __device__ static constexpr unsigned size() { return Size; }
  __device__ static constexpr unsigned num_threads() { return Size; }
  __device__ unsigned meta_group_rank() const { return __tile; }
  __device__ unsigned meta_group_size() const { return __tiles; }
};

template <unsigned Size, class Parent>
__device__ thread_block_tile<Size> tiled_partition(const Parent &parent) {
  return {parent.thread_rank(), parent.size()};
}
__device__ inline thread_group tiled_partition(const thread_group &parent, unsigned size) {
  return {parent.thread_rank() % size, size};
}
template <class Parent> __device__ coalesced_group binary_partition(const Parent &, bool);
template <class Parent, class Label>
__device__ coalesced_group labeled_partition(const Parent &, Label);
template <unsigned = 1024> struct block_tile_memory {};
template <unsigned Size> __device__ thread_block this_thread_block(block_tile_memory<Size> &) {
  return this_thread_block();
}

template <class T> struct plus {};
template <class T> struct less {};
template <class T> struct greater {};
template <class T> struct bit_and {};
template <class T> struct bit_or {};
template <class T> struct bit_xor {};
template <class Group> __device__ void sync(const Group &);
template <class Group, class F, class... Arguments>
__device__ void invoke_one(const Group &group, F &&function, Arguments &&...arguments) {
  if (group.thread_rank() == 0)
    function(arguments...);
}
template <class Group> __device__ void wait(const Group &);
template <unsigned Stage, class Group> __device__ void wait_prior(const Group &);
template <class Group, class... Rest> __device__ void memcpy_async(const Group &, Rest...);
template <class Group, class T, class Op> __device__ T reduce(const Group &, const T &, Op);
template <class Group, class T, class... Op>
__device__ T inclusive_scan(const Group &, const T &, Op...);
template <class Group, class T, class... Op>
__device__ T exclusive_scan(const Group &, const T &, Op...);

} // namespace cooperative_groups
