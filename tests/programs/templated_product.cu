// A tiled product in modern C++: iostream, a vector class, templates and a launch by function call.
#include <iomanip>
#include <iostream>
#include <numeric>
#include <vector>

template <typename T, int Tile>
__global__ void product(const T* a, const T* b, T* c, int rows, int inner, int cols) {
    __shared__ T left[Tile][Tile], right[Tile][Tile];
    int x = threadIdx.x, y = threadIdx.y, col = blockIdx.x * Tile + x, row = blockIdx.y * Tile + y;
    T sum = 0;
    for (int k0 = 0; k0 < inner; k0 += Tile) {
        left[y][x] = row < rows && k0 + x < inner ? a[row * inner + k0 + x] : 0;
        right[y][x] = k0 + y < inner && col < cols ? b[(k0 + y) * cols + col] : 0;
        __syncthreads();
        for (int k = 0; k < Tile; ++k) sum += left[y][k] * right[k][x];
        __syncthreads();
    }
    if (row < rows && col < cols) c[row * cols + col] = sum;
}

template <typename T>
struct DeviceVector {
    explicit DeviceVector(size_t n) : size(n) {
        std::vector<T> values(n);
        std::iota(values.begin(), values.end(), 1);
        cudaMalloc(&data, n * sizeof(T));
        cudaMemcpy(data, values.data(), n * sizeof(T), cudaMemcpyDefault);
    }
    ~DeviceVector() { cudaFree(data); }
    std::vector<T> fetch() const {
        std::vector<T> values(size);
        cudaMemcpy(values.data(), data, size * sizeof(T), cudaMemcpyDeviceToHost);
        return values;
    }
    T* data;
    size_t size;
};

template <typename T, int Tile>
void run(int rows, int inner, int cols) {
    DeviceVector<T> a(rows * inner), b(inner * cols), c(rows * cols);
    void* arguments[] = {&a.data, &b.data, &c.data, &rows, &inner, &cols};
    cudaLaunchKernel((const void*)product<T, Tile>, dim3((cols + Tile - 1) / Tile, (rows + Tile - 1) / Tile), dim3(Tile, Tile), arguments);
    std::vector<T> result = c.fetch();
    std::cout << std::setprecision(12) << result.front() << " " << result.back() << std::endl;
}

int main() {
    run<int, 8>(20, 12, 28);
    run<double, 16>(33, 40, 50);
}
