// A program of three files.
#include "../check.h"
#include "steps.h"

static __constant__ int amount = 5;
static __global__ void apply(int* data) { data[threadIdx.x] += amount; }

int main() {
    std::vector<int> values = count_up(6);
    int* device;
    CHECK(cudaMalloc(&device, 6 * sizeof(int)));
    CHECK(cudaMemcpy(device, values.data(), 6 * sizeof(int), cudaMemcpyHostToDevice));
    apply<<<1, 6>>>(device);
    double_all(device, 6);
    CHECK(cudaMemcpy(values.data(), device, 6 * sizeof(int), cudaMemcpyDeviceToHost));
    for (int value : values) printf("%d\n", value);
}
