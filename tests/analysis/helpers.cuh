#pragma once

inline __device__ int next_of(const int* data, int i) { return data[i + 1]; }

inline __device__ void count(int* total, int more) { *total += more; }
