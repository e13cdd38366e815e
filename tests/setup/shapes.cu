// Flat kernels, so that only the names of the sizes can tell a buffer's shape.
__global__ void short_names(float* out, int h, int w) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < w * h) out[i] = i;
}

__global__ void volume(float* out, int nz, int ny, int nx) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < nx * ny * nz) out[i] = i;
}

__global__ void product(const float* a, const float* b, float* c, int m, int n, int k) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= m * n) return;
    for (int j = 0; j < k; ++j) c[i] += a[i / n * k + j] * b[j * n + i % n];
}

float* floats(int count) {
    float* memory = nullptr;
    cudaMalloc(&memory, count * sizeof(float));
    return memory;
}

int main() {
    short_names<<<2, 64>>>(floats(6 * 20), 6, 20);
    volume<<<2, 64>>>(floats(3 * 4 * 10), 3, 4, 10);
    product<<<1, 64>>>(floats(5 * 7), floats(7 * 9), floats(5 * 9), 5, 9, 7);
    return cudaDeviceSynchronize();
}
