// Each pixel of the input is three bytes: red, green, blue.
__global__ void rgb_to_grey(const uchar3* in, unsigned char* out, int width, int height) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (col < width && row < height) {
        uchar3 pixel = in[row * width + col];
        // The eye is most sensitive to green.
        out[row * width + col] = (77 * pixel.x + 150 * pixel.y + 29 * pixel.z) / 256;
    }
}

//! title: RGB to grey
//! summary: Three bytes in and one byte out for each thread
//! group: Pictures
//! order: 50
//! size: 200x150
//! block: 16,16
