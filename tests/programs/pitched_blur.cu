// Blurs a picture held in pitched memory.
#include "check.h"

__global__ void blur(const unsigned char* in, unsigned char* out, size_t pitch, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < 1 || y < 1 || x >= width - 1 || y >= height - 1) return;
    const unsigned char* p = in + y * pitch + x;
    out[y * pitch + x] = (p[-1] + p[1] + *(p - pitch) + p[pitch]) / 4;
}

int main() {
    const int width = 70, height = 45;
    static unsigned char image[height][width];
    for (int y = 0; y < height; ++y)
        for (int x = 0; x < width; ++x) image[y][x] = x * x + 3 * y;
    unsigned char *in, *out;
    size_t pitch;
    CHECK(cudaMallocPitch(&in, &pitch, width, height));
    CHECK(cudaMallocPitch(&out, &pitch, width, height));
    CHECK(cudaMemcpy2D(in, pitch, image, width, width, height, cudaMemcpyHostToDevice));
    CHECK(cudaMemset2D(out, pitch, 7, width, height));
    blur<<<dim3(5, 3), dim3(16, 16)>>>(in, out, pitch, width, height);
    CHECK(cudaMemcpy2D(image, width, out, pitch, width, height, cudaMemcpyDeviceToHost));
    unsigned hash = 0;
    for (int y = 0; y < height; ++y)
        for (int x = 0; x < width; ++x) hash = hash * 31 + image[y][x];
    printf("pitch %zu, corner %d, hash %u\n", pitch, image[0][0], hash);
}
