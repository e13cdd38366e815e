// Needs no GPU, so it also runs with the real runtime.
#include <cstdio>

int main() {
    for (int code = 0; code <= 1000; ++code)
        printf("%d %s: %s\n", code, cudaGetErrorName((cudaError_t)code), cudaGetErrorString((cudaError_t)code));
}
