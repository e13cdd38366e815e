// Kernels with each kind of parameter, and with the names from which sizes are guessed.
struct Matrix { int width, height; float* elements; };
struct Particle { float mass; char kind; };
__constant__ float weights[2][3];
__device__ short calls = 40;
#define X (blockIdx.x * blockDim.x + threadIdx.x)
#define Y (blockIdx.y * blockDim.y + threadIdx.y)

extern "C" {
__global__ void line(const double* in, long long* out, int n, bool flag, unsigned char c, float gain) {
    extern __shared__ int tile[];
    out[X] = in[X] + tile[0];
}
__global__ void picture(const unsigned char* in, uchar4* out, int width, int height, int channels, size_t pitch) {
    out[Y * width + X].x = in[X] * weights[1][2] + calls;
}
__global__ void product(const float* a, const float* b, float* c, int m, int n, int k) { c[Y * n + X] = a[X] * b[Y]; }
__global__ void cube(float* out, void* raw, int n) { out[X + Y + blockIdx.z] = 1; }
__global__ void structs(Matrix m, float2 add, Particle* p) { m.elements[Y + X] = add.x + p->mass; }
}
