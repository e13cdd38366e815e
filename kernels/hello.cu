#include <cstdio>

// Every thread runs this same function. Only its ids tell it from the others.
__global__ void hello() {
    printf("Hello from block (%u, %u, %u), thread (%u, %u, %u)\n", blockIdx.x, blockIdx.y,
           blockIdx.z, threadIdx.x, threadIdx.y, threadIdx.z);
}

//! title: Hello from a thread
//! summary: One thread prints its ids; make the launch larger and they all do
//! group: First steps
//! order: 10
//! grid: 1
//! block: 1
