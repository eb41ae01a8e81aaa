#pragma once

// Marks a function that the CPU and the GPU both run.
#ifdef __CUDACC__
#define CAMTRIG_HOST_DEVICE __host__ __device__ __forceinline__
#else
#define CAMTRIG_HOST_DEVICE inline
#endif
