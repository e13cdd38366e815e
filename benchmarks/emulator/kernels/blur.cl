kernel void blur(global const float* in, global float* out, int width, int height) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height) return;
    float sum = 0;
    int count = 0;
    for (int row = y - 1; row <= y + 1; ++row)
        for (int col = x - 1; col <= x + 1; ++col)
            if (row >= 0 && row < height && col >= 0 && col < width) {
                sum += in[row * width + col];
                ++count;
            }
    out[y * width + x] = sum / count;
}
