#include "steps.h"

// main.cu has a kernel and a constant of the same names.
static __constant__ int amount = 2;
static __global__ void apply(int* data) { data[threadIdx.x] *= amount; }

void double_all(int* device, int n) { apply<<<1, n>>>(device); }
