// Reads the bit layouts of capture/records.hpp. The renderer defines a fetch_NAME for each array that it binds.
uniform uvec3 grid_dim, block_dim;

struct Thread {
    uint number;    // In the launch.
    uint block;     // Linear.
    uint in_block;  // Linear.
    uvec3 block_idx;
    uint lane, sm;
    bool working;
};

uint linear(uvec3 at, uvec3 extent) { return at.x + extent.x * (at.y + extent.y * at.z); }
uint count(uvec3 extent) { return extent.x * extent.y * extent.z; }

Thread recorded_thread(uint number) {
    uvec4 bits = fetch_threads(number);
    uvec3 block_idx = uvec3(bits.x, bits.y & 0xffffu, bits.y >> 16);
    uvec3 thread_idx = uvec3(bits.z & 0x3ffu, bits.z >> 10 & 0x3ffu, bits.z >> 20 & 0x3fu);
    return Thread(number, linear(block_idx, grid_dim), linear(thread_idx, block_dim), block_idx, bits.w & 0xffu,
                  bits.w >> 16, (bits.z & 1u << 26) != 0u);
}

// The thread whose blockIdx * blockDim + threadIdx is `at`.
uint thread_over(uvec3 at) {
    uvec3 block_idx = at / block_dim;
    return linear(block_idx, grid_dim) * count(block_dim) + linear(at - block_idx * block_dim, block_dim);
}

// Start and end, in nanoseconds.
vec2 block_life(uint block) { return uintBitsToFloat(fetch_blocks(block).zw); }

const uint writer_mask = (1u << 27) - 1u, several_bit = 1u << 30, collided_bit = 1u << 31;
