// RUN: %check-marks --ignore=block-size,low-occupancy %s
// A size that the host holds against an unknown limit may never be launched.
__global__ void k(int) {}

void up_to(int most) {
  for (int b = 256; b <= most; b += 256) k<<<1, b>>>(b);
}
void doubling(int most) {
  for (int b = 32; b <= 2048; b *= 2) { if (b > most) break; k<<<1, b>>>(b); }
}
void from_a_list(int most) {
  const int sizes[] = {512, 2048};
  for (int b : sizes) if (b <= most) k<<<1, b>>>(b);
}
void whole_block(unsigned most) {
  const dim3 block(64, 32);
  if (block.x * block.y <= most) k<<<1, block>>>(0);
}
void shared_bytes(size_t room) {
  const size_t bytes = 1 << 20;
  if (bytes > room) return;
  k<<<1, 32, bytes>>>(0);
}
void other_guard(int n) {
  if (n > 100) k<<<1, 2048>>>(n); // expect-error: launch-limits
  if (n > 0) k<<<100 / 256, 256>>>(n); // expect-error: launch-limits
}
