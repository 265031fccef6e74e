// Stands in for the toolkit: the generators of cuRAND, with states of their true sizes.
#pragma once

struct curandStateXORWOW {
  double words[6];
};
struct curandStatePhilox4_32_10 {
  uint4 words[4];
};
using curandState = curandStateXORWOW;
using curandState_t = curandStateXORWOW;
using curandStateXORWOW_t = curandStateXORWOW;
using curandStatePhilox4_32_10_t = curandStatePhilox4_32_10;

template <class State>
__device__ void curand_init(unsigned long long, unsigned long long, unsigned long long, State *);
template <class State> __device__ unsigned curand(State *);
template <class State> __device__ float curand_uniform(State *);
template <class State> __device__ float curand_normal(State *);
template <class State> __device__ double curand_uniform_double(State *);
template <class State> __device__ double curand_normal_double(State *);
template <class State> __device__ float4 curand_uniform4(State *);
