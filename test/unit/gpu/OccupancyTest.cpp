#include "analyzer/gpu/Occupancy.h"

#include <cuda.h>
#include <cuda_occupancy.h>
#include <gtest/gtest.h>

namespace cudalint::gpu {
namespace {

/// The header knows the limit on blocks and the units of allocation, and is told the sizes.
cudaOccDeviceProp describe(const Architecture &Arch) {
  cudaOccDeviceProp Device;
  Device.computeMajor = Arch.Number / 10;
  Device.computeMinor = Arch.Number % 10;
  Device.warpSize = WarpSize;
  Device.numSms = 1;
  Device.maxThreadsPerBlock = MaxBlockThreads;
  Device.maxThreadsPerMultiprocessor = Arch.Warps * WarpSize;
  Device.regsPerMultiprocessor = 65'536;
  Device.regsPerBlock = Arch.Number == 53 || Arch.Number == 62 ? 32'768 : 65'536;
  Device.sharedMemPerBlock = MaxStaticSharedBytes;
  Device.sharedMemPerMultiprocessor = Arch.SharedKiB * 1024;
  Device.reservedSharedMemPerBlock = Arch.Number >= 80 ? 1024 : 0;
  Device.sharedMemPerBlockOptin = Arch.SharedKiB * 1024 - Device.reservedSharedMemPerBlock;
  return Device;
}

std::optional<unsigned> blocksByToolkit(const Architecture &Arch, const Demand &Block) {
  const cudaOccDeviceProp Device = describe(Arch);
  cudaOccFuncAttributes Kernel;
  Kernel.maxThreadsPerBlock = MaxBlockThreads;
  Kernel.numRegs = Block.Registers;
  Kernel.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
  Kernel.maxDynamicSharedSizeBytes = Block.SharedBytes;
  const cudaOccDeviceState State;
  cudaOccResult Result{};
  if (cudaOccMaxActiveBlocksPerMultiprocessor(&Result, &Device, &Kernel, &State, Block.Threads,
                                              Block.SharedBytes) != CUDA_OCC_SUCCESS)
    return std::nullopt;
  return Result.activeBlocksPerMultiprocessor;
}

TEST(Occupancy, AgreesWithTheToolkit) {
  unsigned Compared = 0;
  for (const Architecture &Arch : architectures()) {
    // An older toolkit does not know the newest.
    if (!blocksByToolkit(Arch, {128}))
      continue;
    ++Compared;
    for (unsigned Threads = 1; Threads <= MaxBlockThreads; Threads += 31)
      for (const unsigned Bytes : {0, 1, 1000, 4096, 9000, 20'000, 33'000, 49'152, 64'000})
        for (const unsigned Registers : {0, 16, 32, 33, 48, 65, 100, 128, 170, 255}) {
          const Demand Block{Threads, Bytes, Registers};
          if (Bytes <= MaxStaticSharedBytes || Arch.Number >= 70)
            ASSERT_EQ(occupancy(Arch, Block).Blocks, blocksByToolkit(Arch, Block))
                << Arch.Name << ": " << Threads << " threads, " << Bytes << " bytes, " << Registers;
        }
  }
  EXPECT_GE(Compared, CUDA_VERSION >= 13000 ? architectures().size() : 12);
}

TEST(Occupancy, NamesTheLimiter) {
  EXPECT_EQ(occupancy({}, {32}).Cause, Limiter::BlockSize);
  EXPECT_EQ(occupancy({}, {256, 40'000}).Cause, Limiter::SharedMemory);
  EXPECT_EQ(occupancy({}, {256, 40'000, 128}).Cause, Limiter::Registers);
}

} // namespace
} // namespace cudalint::gpu
