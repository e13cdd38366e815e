// Each pixel becomes the mean of the 3 x 3 square around it.
__global__ void blur(const float* in, float* out, int width, int height) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (col >= width || row >= height) return;

    float sum = 0;
    int count = 0;
    for (int dy = -1; dy <= 1; ++dy) {
        for (int dx = -1; dx <= 1; ++dx) {
            int x = col + dx, y = row + dy;
            // A pixel on the border has fewer neighbours.
            if (x >= 0 && x < width && y >= 0 && y < height) {
                sum += in[y * width + x];
                ++count;
            }
        }
    }
    out[row * width + col] = sum / count;
}

//! title: Blur
//! summary: Each thread reads its neighbours and writes their mean
//! group: Pictures
//! order: 60
//! size: 120x90
//! block: 16,16
