// Counts the steps until z = z * z + c runs away. Points inside the set take them all.
__global__ void mandelbrot(float* out, int width, int height, int max_steps) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (col >= width || row >= height) return;

    float cx = -0.65f + 2.4f * (col - 0.5f * width) / height;
    float cy = 2.4f * (row - 0.5f * height) / height;
    float x = 0, y = 0;
    int steps = 0;
    while (steps < max_steps && x * x + y * y < 4) {
        float next_x = x * x - y * y + cx;
        y = 2 * x * y + cy;
        x = next_x;
        ++steps;
    }
    out[row * width + col] = sqrtf(steps);  // The root brings out the quick ones.
}

//! title: Mandelbrot set
//! summary: Blocks of very uneven cost
//! group: Pictures
//! order: 70
//! size: 960x640
//! block: 16,16
//! arg: max_steps=200
