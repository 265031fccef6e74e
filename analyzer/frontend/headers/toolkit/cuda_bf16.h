// Stands in for the toolkit: bfloat16.
#pragma once

#include "cuda_fp16.h"

CUDA_LINT_NARROW_TYPES(__nv_bfloat16, bfloat16)
using nv_bfloat16 = __nv_bfloat16;
using nv_bfloat162 = __nv_bfloat162;
