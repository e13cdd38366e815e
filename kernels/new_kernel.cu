// Change anything here. It runs again when you pause.
__global__ void my_kernel(const float* in, float* out, int width, int height) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (col < width && row < height) {
        int i = row * width + col;
        out[i] = in[i];
    }
}

//! title: A new kernel
//! summary: It copies a picture, until you make it do more
//! group: Your own
//! order: 900
//! size: 96x64
//! block: 16,16
//! arg: in=picture
