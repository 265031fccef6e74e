#include "analyzer/gpu/Caches.h"

#include <gtest/gtest.h>

#include <algorithm>

namespace cudalint::gpu {
namespace {

const Card &h100() { return *std::ranges::find(cards(), "h100", &Card::Name); }

TEST(Caches, SharedMemoryTakesItsRoomFromL1) {
  const CacheRoom Plain(h100(), {.Block = {256}, .Blocks = 1e6});
  EXPECT_EQ(Plain.Resident, 8);
  EXPECT_EQ(Plain.pastL1(256 << 10), 0);
  EXPECT_EQ(Plain.pastL1(512 << 10), 1);
  const CacheRoom Tiled(h100(), {.Block = {256, 48 << 10}, .Blocks = 1e6});
  EXPECT_EQ(Tiled.Resident, 4);
  EXPECT_EQ(Tiled.pastL1(128 << 10), 1);
}

/// Each thread updates random words of a local array. The shares are Nsight Compute's, of the
/// sectors that L2 is given and those that it writes to device memory.
TEST(Caches, WritesBackAsAnH100Does) {
  const CacheRoom Room(h100(), {.Block = {256}, .Blocks = 2048});
  for (const auto &[Megabytes, Share] :
       {std::pair(8.7, 0.0), {17.3, 0.04}, {26, 0.26}, {52, 0.72}, {104, 0.91}, {208, 0.97}})
    EXPECT_NEAR(Room.writtenBack(Megabytes * 1e6), Share, 0.15) << Megabytes;
}

} // namespace
} // namespace cudalint::gpu
