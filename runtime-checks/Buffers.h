// Compares the buffers that the kernels of two runs have written.
#pragma once

#include "runtime-checks/Bundle.h"

#include <array>
#include <map>
#include <set>

namespace cudalint::verify {

/// What device/probe_buffers.cuh says of a buffer.
struct Digest {
  unsigned ElementBytes = 0;
  std::string Hash;
  std::vector<std::pair<double, double>> Parts; ///< Of floats: a sum, and that of the magnitudes.
};

/// By the launch's probe, its argument from 0, and how many digests of these two came before.
using BufferKey = std::array<int, 3>;
using Digests = std::map<BufferKey, Digest>;

Digests parseDigests(const std::string &Log);

/// Those of \p Before that \p After lacks, or has with other contents. Floats may be rounded
/// otherwise, as a sum in another order is.
std::set<BufferKey> changedBuffers(const Digests &Before, const Digests &After);

/// "argument 2 of 'scale' at main.cu:40".
std::string describe(const Program &Source, const BufferKey &Key);

} // namespace cudalint::verify
