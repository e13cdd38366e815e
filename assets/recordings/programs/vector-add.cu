#include <cstdio>
#include <vector>

__global__ void add(const float* a, const float* b, float* c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = a[i] + b[i];
}

int main() {
    const int n = 1000, bytes = n * sizeof(float);
    std::vector<float> host_a(n), host_b(n, 1), host_c(n);
    for (int i = 0; i < n; ++i) host_a[i] = i;

    float *a, *b, *c;
    cudaMalloc(&a, bytes); cudaMalloc(&b, bytes); cudaMalloc(&c, bytes);
    cudaMemcpy(a, host_a.data(), bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(b, host_b.data(), bytes, cudaMemcpyHostToDevice);
    add<<<(n + 127) / 128, 128>>>(a, b, c, n);
    cudaMemcpy(host_c.data(), c, bytes, cudaMemcpyDeviceToHost);

    printf("c[%d] = %g\n", n - 1, host_c[n - 1]);
    for (float* buffer : {a, b, c}) cudaFree(buffer);
    return 0;
}
