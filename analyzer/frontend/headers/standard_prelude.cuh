// The headers that most CUDA programs include, read once and kept precompiled.
#pragma once
#pragma clang system_header

#include <algorithm>
#include <array>
#include <cassert>
#include <cfloat>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <functional>
#include <iomanip>
#include <iostream>
#include <limits>
#include <map>
#include <memory>
#include <numeric>
#include <random>
#include <set>
#include <sstream>
#include <string>
#include <unordered_map>
#include <vector>

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#if __has_include(<cooperative_groups/reduce.h>) && (__has_include(<cuda/std/type_traits>) || __has_include(<cuda_fp_narrow.h>))
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#endif
