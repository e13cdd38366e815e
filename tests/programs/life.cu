// The game of life: two buffers swap for 1,500 launches.
#include <cstdio>
#include <utility>
#include <vector>

__global__ void step(const char* old, char* next, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
    int around = -old[y * width + x];
    for (int dy = -1; dy <= 1; ++dy)
        for (int dx = -1; dx <= 1; ++dx) around += old[(y + dy + height) % height * width + (x + dx + width) % width];
    next[y * width + x] = around == 3 || (around == 2 && old[y * width + x]);
}

int main() {
    const int width = 24, height = 14;
    std::vector<char> cells(width * height);
    for (int at : {1, width + 2, 2 * width, 2 * width + 1, 2 * width + 2}) cells[at] = 1;
    char *a, *b;
    cudaMalloc(&a, cells.size());
    cudaMalloc(&b, cells.size());
    cudaMemcpy(a, cells.data(), cells.size(), cudaMemcpyHostToDevice);
    for (int i = 0; i < 1500; ++i, std::swap(a, b)) step<<<dim3(2, 1), dim3(16, 16)>>>(a, b, width, height);
    cudaMemcpy(b, a, cells.size(), cudaMemcpyDeviceToDevice);
    cudaMemcpy(cells.data(), b, cells.size(), cudaMemcpyDeviceToHost);
    for (size_t i = 0; i < cells.size(); ++i)
        if (cells[i]) printf("(%zu, %zu)\n", i % width, i / width);
}
