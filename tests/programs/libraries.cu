// nvcc: -lcublas -lcurand -lcufft
// The calls of cuBLAS, cuRAND and cuFFT with which tutorials make their data and check their results.
#include <cublas_v2.h>
#include <cuda_fp16.h>
#include <cufft.h>
#include <curand.h>
#include <curand_kernel.h>

#include <vector>

#include "check.h"

template <typename T>
T* on_device(int count, int modulus) {
    std::vector<T> host(count);
    for (int i = 0; i < count; ++i) host[i] = T(float(i * 5 % modulus - modulus / 2));
    T* device;
    CHECK(cudaMalloc(&device, count * sizeof(T)));
    printf("%s", cublasSetVector(count, sizeof(T), host.data(), 1, device, 1) == CUBLAS_STATUS_SUCCESS ? "" : "not set");
    return device;
}

template <typename T>
void print(const char* name, int status, const T* device, int count, int digits = 0) {
    std::vector<T> host(count);
    CHECK(cudaMemcpy(host.data(), device, count * sizeof(T), cudaMemcpyDeviceToHost));
    double sum = 0;
    for (int i = 0; i < count; ++i) sum += double(host[i]) * (i % 13 + 1);
    printf("%s %d: %.*f, %.*f\n", name, status, digits, double(host[count - 1]), digits ? 1 : 0, sum);
}

void try_cublas() {
    cublasHandle_t handle;
    cudaStream_t stream;
    cublasCreate(&handle);
    CHECK(cudaStreamCreate(&stream));
    cublasSetStream(handle, stream);
    float *a = on_device<float>(200, 7), *b = on_device<float>(200, 9), *c = on_device<float>(200, 3);
    const float two = 2, one = 1, zero = 0;
    print("gemm", cublasSgemm(handle, CUBLAS_OP_T, CUBLAS_OP_N, 5, 6, 7, &two, a, 8, b, 7, &one, c, 9), c, 200);
    print("batch", cublasSgemmStridedBatched(handle, CUBLAS_OP_N, CUBLAS_OP_T, 3, 4, 5, &one, a, 3, 15, b, 4, 20, &zero,
                                             c, 3, 12, 3), c, 200);
    print("gemv", cublasSgemv(handle, CUBLAS_OP_T, 6, 4, &one, a, 6, b, 2, &two, c, 3), c, 200);
    print("axpy", cublasSaxpy(handle, 50, &two, a, 1, c, 2), c, 200);
    print("scal", cublasSscal(handle, 30, &two, c, 1), c, 200);
    print("copy", cublasScopy(handle, 30, a, 3, c, 1), c, 200);
    print("geam", cublasSgeam(handle, CUBLAS_OP_T, CUBLAS_OP_N, 5, 8, &one, a, 8, &two, b, 5, c, 5), c, 200);
    print("ger", cublasSger(handle, 4, 5, &two, a, 1, b, 2, c, 6), c, 200);
    half *p = on_device<half>(256, 7), *q = on_device<half>(256, 3), *r = on_device<half>(256, 2);
    print("ex", cublasGemmEx(handle, CUBLAS_OP_N, CUBLAS_OP_N, 8, 8, 16, &one, p, CUDA_R_16F, 8, q, CUDA_R_16F, 16,
                             &one, c, CUDA_R_32F, 8, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT), c, 200);
    const half half_one = 1.0f, half_zero = 0.0f;
    print("hgemm", cublasHgemm(handle, CUBLAS_OP_N, CUBLAS_OP_T, 16, 16, 16, &half_one, p, 16, q, 16, &half_zero, r, 16),
          r, 256);
    double *x = on_device<double>(64, 11), *y = on_device<double>(64, 4), dot = 0;
    const double three = 3;
    print("dgemm", cublasDgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, 4, 4, 4, &three, x, 4, x + 16, 4, &three, y, 4), y, 64);
    float norm = 0, sum = 0;
    int largest = 0;
    cublasDdot(handle, 64, x, 1, y, 1, &dot);
    cublasSnrm2(handle, 200, a, 1, &norm);
    cublasSasum(handle, 100, b, 2, &sum);
    cublasIsamax(handle, 200, c, 1, &largest);
    printf("%g %.3f %g %d\n", dot, norm, sum, largest);
    for (const int step : {-2, 0}) {
        print("axpy", cublasSaxpy(handle, 20, &two, a, step, c, -3), c, 200);
        print("gemv", cublasSgemv(handle, CUBLAS_OP_N, 6, 4, &one, a, 6, b, step, &two, c, 1), c, 200);
        print("scal", cublasSscal(handle, 30, &two, c, step), c, 200);
        cublasDdot(handle, 30, x, 1, y, step, &dot);
        cublasSnrm2(handle, 20, a, step, &norm);
        cublasIsamax(handle, 20, c, step, &largest);
        printf("%g %g %d\n", dot, norm, largest);
    }
    cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE);
    print("dot on the device", cublasSdot(handle, 200, a, 1, b, 1, c), c, 1);
    printf("%s\n", cublasGetStatusName(CUBLAS_STATUS_INVALID_VALUE));
    cublasDestroy(handle);
}

__global__ void draw(float* out) {
    curandState state;
    curand_init(7, threadIdx.x, 3, &state);
    out[threadIdx.x] = curand_uniform(&state) + curand_normal(&state);
}

void try_curand() {
    float* out = on_device<float>(10000, 1);
    draw<<<1, 8>>>(out);
    print("in a kernel", 0, out, 8, 3);
    curandGenerator_t generator;
    curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT);
    curandSetPseudoRandomGeneratorSeed(generator, 1234);
    print("uniform", curandGenerateUniform(generator, out, 10000), out, 10000, 6);
    print("more", curandGenerateUniform(generator, out, 100), out, 100, 6);
    unsigned* bits = reinterpret_cast<unsigned*>(out);
    print("bits", curandGenerate(generator, bits, 5000), bits, 5000);
    curandDestroyGenerator(generator);
    curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_XORWOW);
    print("normal", curandGenerateNormal(generator, out, 10000, 1, 2), out, 10000, 3);
    printf("odd %d\n", curandGenerateNormal(generator, out, 3, 1, 2));
    curandDestroyGenerator(generator);
    double* wide = reinterpret_cast<double*>(out);
    curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_XORWOW);
    print("double", curandGenerateUniformDouble(generator, wide, 5000), wide, 5000, 9);
    curandDestroyGenerator(generator);
}

void try_cufft() {
    float *in = on_device<float>(240, 7), *out = on_device<float>(240, 1);
    const auto complex = [](float* values) { return reinterpret_cast<cufftComplex*>(values); };
    cufftHandle plan;
    cufftPlan1d(&plan, 30, CUFFT_C2C, 4);
    print("c2c", cufftExecC2C(plan, complex(in), complex(out), CUFFT_FORWARD), out, 240, 2);
    print("back", cufftExecC2C(plan, complex(out), complex(out), CUFFT_INVERSE), out, 240, 2);
    cufftDestroy(plan);
    cufftPlan2d(&plan, 6, 10, CUFFT_R2C);
    print("r2c", cufftExecR2C(plan, in, complex(out)), out, 72, 2);
    cufftDestroy(plan);
    cufftPlan2d(&plan, 6, 10, CUFFT_C2R);
    print("c2r", cufftExecC2R(plan, complex(out), in), in, 60, 2);
    cufftDestroy(plan);
    double* wide = on_device<double>(120, 11);
    auto* pairs = reinterpret_cast<cufftDoubleComplex*>(wide);
    cufftPlan3d(&plan, 3, 4, 5, CUFFT_Z2Z);
    print("z2z", cufftExecZ2Z(plan, pairs, pairs, CUFFT_FORWARD), wide, 120, 5);
    cufftDestroy(plan);
}

int main() {
    try_cublas();
    try_curand();
    try_cufft();
}
