// Stands in for hipCUB, which on NVIDIA's GPUs is CUB by another name.
#pragma once
#pragma clang system_header

#include <cub/cub.cuh>
#include <hip.cuh>

namespace hipcub = cub;
