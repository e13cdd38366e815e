// Prints the host's microseconds for each launch of some loops, as lines of "name,figure".
#include <chrono>
#include <cstdio>
#include <utility>

__global__ void halve(const float* in, float* out, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = 0.5f * in[i] + 1;
}

template <typename Step>
void time_loop(const char* size, const char* name, Step step) {
    constexpr int warm_up = 20, steps = 2000;
    for (int i = 0; i < warm_up; ++i) step();
    cudaDeviceSynchronize();
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < steps; ++i) step();
    cudaDeviceSynchronize();
    const std::chrono::duration<double, std::micro> took = std::chrono::steady_clock::now() - start;
    std::printf("%s: %s,%.1f\n", size, name, took.count() / steps);
}

void time_loops(const char* size, int n) {
    float *in, *out;
    for (float** buffer : {&in, &out}) {
        cudaMalloc(buffer, n * sizeof(float));
        cudaMemset(*buffer, 0, n * sizeof(float));
    }
    const auto launch = [&] { halve<<<n / 256, 256>>>(in, out, n); };
    time_loop(size, "the same launch", launch);
    time_loop(size, "with cudaGetLastError", [&] { launch(), cudaGetLastError(); });
    time_loop(size, "swapping buffers", [&] { launch(), std::swap(in, out); });
    time_loop(size, "waiting for each", [&] { launch(), cudaDeviceSynchronize(); });
}

int main() {
    time_loops("256 floats", 256);
    time_loops("2^24 floats", 1 << 24);
    time_loop("No launch", "only the wait", cudaDeviceSynchronize);
    return cudaGetLastError();
}
