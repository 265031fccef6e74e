// RUN: %check-marks --select=uncoalesced-access %s
// Each kernel has a stride of 2 only if every destructor runs, once, and at the right time.
#define TX threadIdx.x

struct Add {
  int &to, amount;
  __device__ Add(int &to, int amount = 1) : to(to), amount(amount) {}
  __device__ Add(const Add &other) : to(other.to), amount(other.amount) {}
  __device__ ~Add() { to += amount; }
};
struct Double { int &to; __device__ ~Double() { to *= 2; } };

__global__ void reverse_order(float *a) {
  int stride = 0;
  { Double last{stride}; Add first(stride); }
  a[stride * TX] = 0; // expect: uncoalesced-access = 8/4
}
struct Whole : Double {
  Add member;
  __device__ Whole(int &to) : Double{to}, member(to, 3) {}
  __device__ ~Whole() { to -= 2; return; }
};
__global__ void members_and_bases(float *a) {
  int stride = 0;
  { Whole object(stride); }
  a[stride * TX] = 0; // expect: uncoalesced-access = 8/4
}
__global__ void arrays(float *a) {
  int stride = 0;
  { Add both[2] = {{stride}, {stride}}; }
  a[stride * TX] = 0; // expect: uncoalesced-access = 8/4
}
__global__ void jumps(float *a) {
  int stride = -2;
  for (int i = 0; i < 9; ++i) {
    Add each(stride);
    if (i == 0) continue;
    if (i == 1) break;
  }
  { Add left(stride); goto out; }
out:
  [&] { Add early(stride); if (TX < 1024) return; stride = 9; }();
  a[stride * TX] = 0; // expect: uncoalesced-access = 8/4
}
__global__ void temporaries(float *a) {
  int stride = 0;
  const bool never = TX > 1024 && Add(stride, 8).amount;
  const int before = (Add(stride), stride);
  {
    const Add &kept = Add(stride);
    a[(stride + before + never) * TX] = 0;
  }
  a[stride * TX] = 0; // expect: uncoalesced-access = 8/4
}
__device__ void take(Add given) { given.amount = 1; }
__device__ Add make(int &to) { Add made(to); return made; }
__global__ void parameters_and_results(float *a) {
  int stride = 0;
  take(Add(stride, 5));
  make(stride);
  a[stride * TX] = 0; // expect: uncoalesced-access = 8/4
}
struct Flush { float *out; __device__ ~Flush() { out[2 * TX] = 0; } }; // expect: uncoalesced-access = 8/4
__global__ void accesses(float *a) { Flush at_the_end{a}; }
