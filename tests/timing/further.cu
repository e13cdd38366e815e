// Ten kernels that were written and measured after the time model was settled.
__device__ unsigned scrambled(unsigned x) {
    x = (x ^ x >> 15) * 0x2c1b3c6d;
    x = (x ^ x >> 12) * 0x297a2d39;
    return x ^ x >> 15;
}

__constant__ float mask[5][5];

__global__ void convolve(const float* in, float* out, int n) {
    __shared__ float tile[20][20];
    int left = blockIdx.x * 16 - 2, top = blockIdx.y * 16 - 2;
    for (int i = threadIdx.y * 16 + threadIdx.x; i < 400; i += 256) {
        int x = left + i % 20, y = top + i / 20;
        tile[i / 20][i % 20] = x >= 0 && x < n && y >= 0 && y < n ? in[y * n + x] : 0;
    }
    __syncthreads();
    float sum = 0;
    for (int v = 0; v < 5; ++v)
        for (int u = 0; u < 5; ++u) sum += mask[v][u] * tile[threadIdx.y + v][threadIdx.x + u];
    out[(top + 2 + threadIdx.y) * n + left + 2 + threadIdx.x] = sum;
}

__global__ void heat_3d(const double* in, double* out, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x == 0 || y == 0 || x >= n - 1 || y >= n - 1) return;
    for (int z = 1; z < n - 1; ++z) {
        int i = (z * n + y) * n + x;
        out[i] = 0.4 * in[i] + 0.1 * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + in[i - n * n] + in[i + n * n]);
    }
}

__global__ void sparse_product(const float* values, const float* x, float* y, int rows) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
    for (int k = 0, length = 4 + scrambled(row) % 13; k < length; ++k)
        sum += values[row * 16 + k] * x[(row + scrambled(row * 16 + k) % 4096) % rows];
    y[row] = sum;
}

__global__ void bitonic_sort(unsigned* out) {
    __shared__ unsigned keys[512];
    int t = threadIdx.x, i = blockIdx.x * 512 + t;
    keys[t] = scrambled(i);
    for (int size = 2; size <= 512; size *= 2) {
        for (int apart = size / 2; apart > 0; apart /= 2) {
            __syncthreads();
            int other = t ^ apart;
            if (other > t && (keys[t] > keys[other]) == ((t & size) == 0)) {
                unsigned kept = keys[t];
                keys[t] = keys[other];
                keys[other] = kept;
            }
        }
    }
    __syncthreads();
    out[i] = keys[t];
}

__global__ void nearest_centre(const float* points, const float* centres, int* labels, int count, int dimensions) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, best = 0;
    float least = 1e30f;
    for (int c = 0; c < count; ++c) {
        float distance = 0;
        for (int d = 0; d < dimensions; ++d) {
            float gap = points[i * dimensions + d] - centres[c * dimensions + d];
            distance += gap * gap;
        }
        if (distance < least) least = distance, best = c;
    }
    labels[i] = best;
}

__global__ void normalise_rows(const float* in, float* out, int width) {
    __shared__ float of_warp[4];
    const float* row = in + blockIdx.x * width;
    float squares = 0;
    for (int x = threadIdx.x; x < width; x += 128) squares += row[x] * row[x];
    for (int apart = 16; apart > 0; apart /= 2) squares += __shfl_xor_sync(0xffffffff, squares, apart);
    if (threadIdx.x % 32 == 0) of_warp[threadIdx.x / 32] = squares;
    __syncthreads();
    float factor = rsqrtf((of_warp[0] + of_warp[1] + of_warp[2] + of_warp[3]) / width);
    for (int x = threadIdx.x; x < width; x += 128) out[blockIdx.x * width + x] = row[x] * factor;
}

__global__ void life(const unsigned char* in, unsigned char* out, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, alive = 0;
    for (int v = -1; v <= 1; ++v)
        for (int u = -1; u <= 1; ++u) alive += in[(y + v + n) % n * n + (x + u + n) % n] & 1;
    out[y * n + x] = alive == 3 || (alive == 4 && in[y * n + x] & 1);
}

__global__ void compact(const int* in, int* out, int* kept) {
    int value = in[blockIdx.x * blockDim.x + threadIdx.x];
    if (scrambled(value) % 4 == 0) out[atomicAdd(kept, 1)] = value;
}

__global__ void random_walk(float* out, int steps) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned state = scrambled(i);
    float x = 0, y = 0;
    for (int step = 0; step < steps; ++step) {
        state = state * 1664525 + 1013904223;
        float angle = state * 1.4629e-9f;
        x += __cosf(angle);
        y += __sinf(angle);
    }
    out[i] = sqrtf(x * x + y * y);
}

__global__ void spread(const float* in, float* out, int stride) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i * stride] = in[i];
}
