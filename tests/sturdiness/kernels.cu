__device__ unsigned own_number() {
    unsigned block = blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z);
    return block * blockDim.x * blockDim.y * blockDim.z + threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
}

// Every `skip`th thread leaves at once. The others take uneven times, and add their SM + 1, or just 1, to their element.
template <bool reads_sm>
__device__ void attend(unsigned* out, unsigned skip) {
    unsigned me = own_number(), sm = 0;
    if (me % skip == 0) return;
    if (reads_sm) asm volatile("mov.u32 %0, %%smid;" : "=r"(sm));
    for (unsigned i = 0; i < me % 5; ++i) atomicAdd(&out[me], 0);
    atomicAdd(&out[me], sm + 1);
}
__global__ void counts_itself(unsigned* out, unsigned skip) { attend<false>(out, skip); }
__global__ void names_its_sm(unsigned* out, unsigned skip) { attend<true>(out, skip); }

__global__ void byte_each(unsigned char* out) { out[own_number()] = 1; }

struct Wide { double parts[8]; };
__global__ void wide(Wide* out) { out[own_number()] = {}; }

#ifdef LARGE_VARIABLE
__device__ char large[1 << 30];
__global__ void variable() { large[own_number()] = 1; }
#endif
