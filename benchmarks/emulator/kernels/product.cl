kernel void product(global const float* a, global const float* b, global float* out, int n) {
    local float left[16][16], right[16][16];
    int tx = get_local_id(0), ty = get_local_id(1);
    int x = get_global_id(0), y = get_global_id(1);
    float sum = 0;
    for (int base = 0; base < n; base += 16) {
        left[ty][tx] = a[y * n + base + tx];
        right[ty][tx] = b[(base + ty) * n + x];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < 16; ++k) sum += left[ty][k] * right[k][tx];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[y * n + x] = sum;
}
