#include "absent.h"
__device__ void elsewhere();
__global__ void calls_it() { elsewhere(); }
