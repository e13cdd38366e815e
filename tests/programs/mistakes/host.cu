// One host-side mistake for each argument.
#include <cstdio>
#include <string>

__managed__ int calls = 5;

__global__ void flip(const float* in, float* out, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height) out[x * height + y] = in[y * width + x];
}
__global__ void speak() { printf("call %d\n", calls++); }

int main(int argc, char** argv) {
    const std::string mistake = argc > 1 ? argv[1] : "";
    const int width = 40, height = 24, n = width * height;
    float host[n], *in, *out;
    for (int i = 0; i < n; ++i) host[i] = i;
    cudaMalloc(&in, sizeof host);
    cudaMalloc(&out, sizeof host);
    cudaMemcpy(in, host, mistake == "short-copy" ? n : sizeof host, cudaMemcpyHostToDevice);
    if (mistake == "use-after-free") cudaFree(in);
    dim3 block(16, mistake == "impossible-launch" ? 160 : 16);
    flip<<<dim3(3, 2), block>>>(mistake == "host-pointer" ? host : in, out, width, height);
    if (mistake == "device-pointer") printf("%f\n", out[0]);
    cudaMemcpy(host, out, sizeof host, mistake == "bad-copy" ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost);
    speak<<<1, 1>>>();
    if (mistake == "lost-output") return 0;
    cudaDeviceSynchronize();
    printf("%g, %d calls\n", host[1], calls);
}
