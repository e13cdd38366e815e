// Kernels whose records follow from their index arithmetic.
#include <cstdio>

__global__ void twice(const float* in, float* out, int width, int height) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height) out[y * width + x] = 2 * in[y * width + x];
}

__global__ void flip(int* out, int width, int height) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height) out[x * height + y] = y * width + x;
}

// One element for each way in which threads can share one.
__global__ void sharing(int* out) {
    const int t = threadIdx.x;
    if (t < 4) reinterpret_cast<char*>(out)[t] = t;
    if (t < 2) reinterpret_cast<char*>(out + 1)[3] = t;
    if (t < 5) atomicAdd(out + 2, 1);
    if (t == 7) out[3] = 1;
    __syncthreads();
    if (t == 8) atomicAdd(out + 3, 1);
    if (t == 9) out[4] = 1;
    __syncthreads();
    if (t == 9) out[4] += 1;
}

__global__ void every_block(int* out) { out[threadIdx.x] = blockIdx.x; }

__global__ void channels(unsigned char* out, int pixel_step, int channel_step) {
    for (int c = 0; c < 3; ++c) out[threadIdx.x * pixel_step + c * channel_step] = c;
}

__global__ void roll_call() {
    if (threadIdx.x < 2) printf("%d.%d %s %.1f\n", blockIdx.x, threadIdx.x, threadIdx.x ? "odd" : "even", 0.5f);
}

__global__ void chatter() { printf("%999d\n", blockIdx.x); }

__global__ void product(const float* a, const float* b, float* c, int n) {
    __shared__ float left[16][16], right[16][16];
    const int tx = threadIdx.x, ty = threadIdx.y, col = blockIdx.x * 16 + tx, row = blockIdx.y * 16 + ty;
    float sum = 0;
    for (int base = 0; base < n; base += 16) {
        left[ty][tx] = a[row * n + base + tx];
        right[ty][tx] = b[(base + ty) * n + col];
        __syncthreads();
        for (int k = 0; k < 16; ++k) sum += left[ty][k] * right[k][tx];
        __syncthreads();
    }
    c[row * n + col] = sum;
}

__global__ void wave(float* out, double* wide) {
    const float x = 0.37f * (int(threadIdx.x) - 20);
    out[threadIdx.x] = sinf(x * 1e5f) * expf(-0.1f * x) + sqrtf(fabsf(x)) + atan2f(x, 1.5f) + tanhf(x);
    wide[threadIdx.x] = log(1.0 + threadIdx.x) / pow(1.1, threadIdx.x % 7 + 0.5) + cos(x * 1e12);
}

__device__ __noinline__ void wait_for_all() { __syncthreads(); }
__global__ void watched(const int* in, int* out) {
    __shared__ char flag[3];
    __shared__ int cells[64];
    const int t = threadIdx.x;
    if (t == 0) flag[in[0]] = 1;  // A branch.
    cells[t] = in[t];  // A load and a store.
    wait_for_all();
    __syncwarp();
    __threadfence_block();
    wait_for_all();
    atomicAdd(t % 2 ? out : cells, cells[63 - t] + flag[in[0]]);
}
