// Textures of each shape, format, filter and address mode.
#include <vector>

#include "check.h"

constexpr int samples = 12;

/// From before the first texel to past the last.
__device__ float along(int axis, float size) { return size * (((threadIdx.x * (5 + 2 * axis)) % 12) * 0.213f - 0.71f); }

__global__ void in_1d(cudaTextureObject_t texture, float4* out, float size) {
    out[threadIdx.x].x = tex1D<float>(texture, along(0, size));
}
__global__ void in_2d(cudaTextureObject_t texture, float4* out, float size) {
    out[threadIdx.x] = tex2D<float4>(texture, along(0, size), along(1, size));
}
__global__ void in_3d(cudaTextureObject_t texture, float4* out, float size) {
    out[threadIdx.x].x = tex3D<float>(texture, along(0, size) / 2, along(1, size) / 2 + 1, along(2, size) / 2 + 1);
}
__global__ void in_layers(cudaTextureObject_t texture, float4* out, float size) {
    out[threadIdx.x].x = tex2DLayered<float>(texture, along(0, size), along(1, size), threadIdx.x % 4);
}
__global__ void gathered(cudaTextureObject_t texture, float4* out, float size) {
    out[threadIdx.x] = tex2Dgather<float4>(texture, along(0, size), along(1, size), 1);
}
__global__ void whole(cudaTextureObject_t texture, float4* out, float size) {
    const short2 texel = tex2D<short2>(texture, along(0, size), along(1, size));
    out[threadIdx.x].x = texel.x * 1000 + texel.y;
}
struct Table {
    int step;
    cudaTextureObject_t values;
};
__global__ void fetched(Table table, float4* out) {
    out[threadIdx.x].x = tex1Dfetch<int>(table.values, threadIdx.x * table.step - 4);
}

float4* out;

void print(const char* what, float scale = 1) {
    float4 host[samples];
    CHECK(cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost));
    CHECK(cudaMemset(out, 0, sizeof host));
    printf("%s:", what);
    for (const float4& value : host) printf(" %.0f", scale * (value.x + 2 * value.y + 4 * value.z + 8 * value.w));
    printf("\n");
}

template <typename Texel, typename Channel>
cudaResourceDesc array_of(cudaExtent size, unsigned flags = 0, int shift = 0) {
    const size_t height = size.height ? size.height : 1, depth = size.depth ? size.depth : 1;
    std::vector<Channel> host(size.width * height * depth * sizeof(Texel) / sizeof(Channel));
    for (size_t i = 0; i < host.size(); ++i) host[i] = int(i * i * 7 % 251) - shift;
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<Texel>();
    cudaResourceDesc resource{cudaResourceTypeArray};
    CHECK(cudaMalloc3DArray(&resource.res.array.array, &format, size, flags));
    cudaMemcpy3DParms copy{};
    copy.srcPtr = make_cudaPitchedPtr(host.data(), size.width * sizeof(Texel), size.width, height);
    copy.dstArray = resource.res.array.array;
    copy.extent = {size.width, height, depth};
    copy.kind = cudaMemcpyHostToDevice;
    CHECK(cudaMemcpy3D(&copy));
    return resource;
}

using Kernel = void (*)(cudaTextureObject_t, float4*, float);

void sample(const char* what, Kernel kernel, const cudaResourceDesc& resource, int address, bool linear,
            bool normalized, bool fractions = false) {
    cudaTextureDesc how{};
    for (auto& mode : how.addressMode) mode = static_cast<cudaTextureAddressMode>(address);
    how.filterMode = linear ? cudaFilterModeLinear : cudaFilterModePoint;
    how.normalizedCoords = normalized;
    how.readMode = fractions ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
    how.borderColor[0] = fractions ? 0 : 500;
    cudaTextureObject_t texture = 0;
    const cudaError_t error = cudaCreateTextureObject(&texture, &resource, &how, nullptr);
    printf("mode %d, linear %d, normalized %d, ", address, linear, normalized);
    if (error != cudaSuccess) return static_cast<void>(printf("%s: %s\n", what, cudaGetErrorName(cudaGetLastError())));
    kernel<<<1, samples>>>(texture, out, normalized ? 1 : 5);
    print(what, fractions ? 20 : 1);
    CHECK(cudaDestroyTextureObject(texture));
}

int main() {
    CHECK(cudaMalloc(&out, samples * sizeof(float4)));
    CHECK(cudaMemset(out, 0, samples * sizeof(float4)));
    const cudaResourceDesc line = array_of<float, float>({7}), picture = array_of<float4, float>({5, 6});
    const cudaResourceDesc volume = array_of<float, float>({4, 5, 3});
    for (int address = 0; address < 4; ++address) {
        for (int form = 0; form < 4; ++form) {
            sample("1D", in_1d, line, address, form & 1, form & 2);
            sample("2D", in_2d, picture, address, form & 1, form & 2);
        }
        sample("3D", in_3d, volume, address, address & 1, address & 2);
    }
    sample("layers", in_layers, array_of<float, float>({4, 5, 3}, cudaArrayLayered), 1, true, false);
    sample("gather", gathered, array_of<float4, float>({5, 6}, cudaArrayTextureGather), 1, false, false);
    const cudaResourceDesc bytes = array_of<uchar4, unsigned char>({5, 6});
    sample("bytes", in_2d, bytes, 1, true, false, true);
    sample("signed bytes", in_2d, array_of<char4, signed char>({5, 6}, 0, 128), 0, false, true, true);
    sample("shorts", whole, array_of<short2, short>({5, 6}, 0, 100), 1, false, false);
    sample("filtered integers", in_2d, bytes, 1, true, false);
    sample("fractions of floats", in_2d, picture, 1, false, false, true);

    cudaResourceDesc pitched{cudaResourceTypePitch2D};
    auto& rows = pitched.res.pitch2D;
    rows = {nullptr, cudaCreateChannelDesc<float4>(), 5, 6};
    CHECK(cudaMallocPitch(&rows.devPtr, &rows.pitchInBytes, 5 * sizeof(float4), 6));
    CHECK(cudaMemcpy2DFromArray(rows.devPtr, rows.pitchInBytes, picture.res.array.array, 0, 0, 5 * sizeof(float4), 6,
                                cudaMemcpyDeviceToDevice));
    sample("pitched", in_2d, pitched, 1, true, false);

    int host[20];
    for (int i = 0; i < 20; ++i) host[i] = 50 - i * i;
    cudaResourceDesc linear{cudaResourceTypeLinear};
    linear.res.linear = {nullptr, cudaCreateChannelDesc<int>(), sizeof host};
    CHECK(cudaMalloc(&linear.res.linear.devPtr, sizeof host));
    CHECK(cudaMemcpy(linear.res.linear.devPtr, host, sizeof host, cudaMemcpyHostToDevice));
    const cudaTextureDesc plain{};
    Table table{3};
    CHECK(cudaCreateTextureObject(&table.values, &linear, &plain, nullptr));
    fetched<<<1, samples>>>(table, out);
    print("fetch");

    cudaChannelFormatDesc format;
    cudaExtent size;
    unsigned flags;
    CHECK(cudaArrayGetInfo(&format, &size, &flags, bytes.res.array.array));
    printf("%d %d %d, %zu %zu %zu\n", format.x, format.w, format.f, size.width, size.height, size.depth);
    CHECK(cudaFreeArray(bytes.res.array.array));
}
