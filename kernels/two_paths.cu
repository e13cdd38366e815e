// The threads take the two paths by turns, `stretch` neighbours at a time.
__global__ void two_paths(const float* in, float* out, int n, int stretch) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    if (i / stretch % 2 == 0) {
        out[i] = sqrtf(in[i]);
    } else {
        out[i] = in[i] + 100;
    }
}

//! title: Two paths
//! summary: A branch that splits each warp; with a stretch of 32 it splits none
//! group: Memory and cooperation
//! order: 85
//! size: 256
//! block: 64
//! arg: in=iota
//! arg: stretch=1
