// RUN: %check-marks --ignore=divergent-branch,double-promotion,block-size,low-occupancy,local-array-spill,small-grid %s
// A long loop's last iteration is run, and nothing is known that those left out could change.
#include <cstdlib>
#define TX threadIdx.x

__global__ void off_by_one() {
  __shared__ float s[1000];
  if (TX == 0)
    for (int i = 0; i <= 1000; ++i) s[i] = 0; // expect-error: array-bounds
}
__global__ void ends_in_time(int n) {
  __shared__ float s[1000];
  if (TX == 0) {
    for (int i = 999; i >= 0; --i) s[i] = 0;
    for (int i = 0; i < 5000; ++i) { if (i == 1000) break; s[i] = 0; }
    for (int i = 0, end = 5000; i < end; ++i) { s[i] = 0; if (i == 700) end = 0; }
    for (int i = 0; i < 5000; ++i) { s[i] = 0; if (i == 700) i = 5000; }
    for (int i = 0; i < n; ++i) s[i] = 0;
    for (int i = 0, k = 0; i < 5000; ++i, k = (k + 1) % 1000) s[k] = 0;
    for (int i = 0, k = 0; i < 5000; ++i, k = k == 999 ? 0 : k + 1) s[k] = 0;
    for (int i = 0, k = 0; i < 5000; ++i, k = min(k + 1, 999)) s[k] = 0;
#pragma unroll
    for (int i = 0, k = 0; i < 5000; ++i, k = (k + 1) & 511) s[k] = 0;
  }
}
__device__ void search(int &found) {
  for (int i = 0; i < 1000; ++i) if (i == 500) found = 0;
}
__global__ void through_a_reference() {
  __shared__ float s[8];
  int index = 99;
  search(index);
  s[index] = 0;
}
__global__ void second_half(float *a) {
  for (int step = 0; step < 1000; ++step)
    if (step >= 500) a[2 * TX] = 0; // expect: uncoalesced-access = 8/4
}

struct Flag {
  int *on;
  __device__ void clear() const { *on = 0; }
};
struct Walker {
  int on;
  __device__ void stop() { on = 0; }
  __device__ void walk(float *s) {
    for (int i = 0; i < 5000; ++i) { if (on) s[i] = 0; if (i == 999) stop(); }
  }
};
__global__ void stopped_from_aside() {
  __shared__ float s[1000];
  int a = 1, b = 1, c = 1, *to_b = &b;
  const auto clear = [&] { a = 0; };
  const Flag flag{&c};
  for (int i = 0; i < 5000; ++i) { if (a) s[i] = 0; if (i == 999) clear(); }
  for (int i = 0; i < 5000; ++i) { if (b) s[i] = 0; if (i == 999) memset(to_b, 0, 4); }
  for (int i = 0; i < 5000; ++i) { if (c) s[i] = 0; if (i == 999) flag.clear(); }
  Walker{1}.walk(s);
}

__device__ void put(int *p, int i) { p[i] = 0; }
__global__ void changed_unseen() {
  __shared__ float s[8], wide[100];
  int a = 50, b = 50, c = 50, d = 50, e = 50, f = 50, kept = 50, row[100];
  int *to_row = row, *to_c = &c, *table[] = {&b};
  const Flag flag{&a};
  float *target = s;
  row[99] = 50;
  for (int i = 0; i < 100; ++i) put(to_row, i);
  for (int i = 0; i < 5000; ++i) if (i == 700) *flag.on = 0;
  for (int i = 0; i < 5000; ++i) if (i == 700) table[0][0] = 0;
  [=] { for (int i = 0; i < 5000; ++i) if (i == 700) *to_c = 0; }();
  for (int i = 0; i < 5000; ++i, i == 700 ? d = 0 : 0) {}
  for (int i = 0; ++i < 5000 && (i != 700 || !(e = 0));) {}
  for (int i = 0; i < 5000; ++i) for (int j = 700; j < i; ++j) f = 0;
  for (int i = 0; i < 5000; ++i) if (i == 700) target = wide + kept - 50;
  s[row[99]] = s[a] + s[b] + s[c] + s[d] + s[e] + s[f];
  target[50] = 0;
  s[kept] = 0; // expect-error: array-bounds
}

__device__ void leave() { asm("exit;"); }
__device__ void wander() {
  for (int i = 0; i < 5000; ++i) if (i == 700) leave();
}
__global__ void leaves_unseen() {
  __shared__ float s[8];
  wander();
  s[50] = 0;
}

void run(float *a, int n) {
  off_by_one<<<n, 256>>>();
  ends_in_time<<<n, 256>>>(n);
  through_a_reference<<<n, 256>>>();
  second_half<<<n, 256>>>(a);
  stopped_from_aside<<<1, 1>>>();
  changed_unseen<<<1, 1>>>();
  leaves_unseen<<<1, 1>>>();
}

__global__ void k(int) {}
static int limit;
static void shrink(int i) { if (i == 900) limit = 512; }
void host_changes_unseen() {
  limit = 4096;
  int *row = new int[1000], *one = new int;
  row[999] = *one = 4096;
  for (int i = 0; i < 1000; ++i) shrink(i);
  for (int i = 0; i < 1000; ++i) row[i] = 32;
  for (int i = 0; i < 1000; ++i) if (i == 900) *one = 32;
  k<<<1, limit>>>(0);
  k<<<1, row[999]>>>(0);
  k<<<1, *one>>>(0);
}
void sweeps(int most) {
  bool fits = true;
  for (int b = 32; b <= 4096; b += 32) { if (fits) k<<<1, b>>>(b); if (b == 1024) fits = false; }
  for (int w = 1; w <= 128; ++w) if (w <= most) k<<<1, 32 * w>>>(w);
  for (int b = 32; b <= 4096; b += 32) { if (b == 1056) exit(0); k<<<1, b>>>(b); }
}
void sweeps_too_far() {
  for (int b = 32; b <= 4096; b += 32) k<<<1, b>>>(b); // expect-error: launch-limits
}
