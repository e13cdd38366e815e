#pragma once

/// Marks a function that gridlens's own device code shares with the host.
#ifdef __CUDACC__
#define GRIDLENS_HOST_DEVICE __host__ __device__
#define GRIDLENS_KERNEL __global__
#else
#define GRIDLENS_KERNEL
#define GRIDLENS_HOST_DEVICE
#endif
