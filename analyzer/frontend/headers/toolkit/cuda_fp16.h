// Stands in for the toolkit: half precision.
#pragma once

#include "cuda_fp_narrow.h"

CUDA_LINT_NARROW_TYPES(__half, half)
using half = __half;
using half2 = __half2;
