// These names are CUDA's too, so this compiles only as plain C++.
struct float3 {
    float x, y, z;
};

static float min(float a, float b) { return a < b ? a : b; }

float norm(float value) {
    const float3 all{value, 2 * value, min(value, 1)};
    return all.x + all.y + all.z;
}
