// Surfaces of one to three dimensions, at and past their edges, and a texture of what one wrote.
#include "check.h"

__global__ void paint(cudaSurfaceObject_t picture) {
    const int x = threadIdx.x, y = threadIdx.y;
    surf2Dwrite(make_uchar4(x, y, x * y, 9), picture, 4 * x, y, cudaBoundaryModeZero);
}

__global__ void shift(cudaSurfaceObject_t from, cudaSurfaceObject_t to) {
    const int x = threadIdx.x, y = threadIdx.y;
    const uchar4 near = surf2Dread<uchar4>(from, 4 * (x - 2), y + 2, cudaBoundaryModeClamp);
    const int far = surf2Dread<int>(from, 4 * (x + 3), y - 1, cudaBoundaryModeZero);
    surf3Dwrite(make_float2(near.x + 10 * near.z, far % 1000), to, 8 * x, y, threadIdx.z);
}

__global__ void gather(cudaTextureObject_t volume, cudaSurfaceObject_t line) {
    const float2 texel = tex3D<float2>(volume, threadIdx.x % 6, threadIdx.x % 5, threadIdx.x % 2);
    surf1Dwrite(short(texel.x + texel.y), line, 2 * threadIdx.x);
}

template <typename Texel>
cudaResourceDesc array_of(cudaExtent size) {
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<Texel>();
    cudaResourceDesc resource{cudaResourceTypeArray};
    CHECK(cudaMalloc3DArray(&resource.res.array.array, &format, size, cudaArraySurfaceLoadStore));
    return resource;
}

int main() {
    const cudaResourceDesc arrays[] = {array_of<uchar4>({6, 5}), array_of<float2>({6, 5, 2}), array_of<short>({16})};
    cudaSurfaceObject_t surfaces[3];
    for (int i = 0; i < 3; ++i) CHECK(cudaCreateSurfaceObject(&surfaces[i], &arrays[i]));
    const cudaTextureDesc plain{};
    cudaTextureObject_t volume;
    CHECK(cudaCreateTextureObject(&volume, &arrays[1], &plain, nullptr));
    paint<<<1, dim3(8, 8)>>>(surfaces[0]);
    shift<<<1, dim3(6, 5, 2)>>>(surfaces[0], surfaces[1]);
    gather<<<1, 16>>>(volume, surfaces[2]);

    short line[16];
    CHECK(cudaMemcpy2DFromArray(line, sizeof line, arrays[2].res.array.array, 0, 0, sizeof line, 1,
                                cudaMemcpyDeviceToHost));
    for (const short value : line) printf("%d ", value);
    float2 corner[4];
    cudaMemcpy3DParms copy{};
    copy.srcArray = arrays[1].res.array.array;
    copy.srcPos = {1, 2, 1};
    copy.dstPtr = make_cudaPitchedPtr(corner, 2 * sizeof(float2), 2, 2);
    copy.extent = {2, 2, 1};
    copy.kind = cudaMemcpyDeviceToHost;
    CHECK(cudaMemcpy3D(&copy));
    for (const float2 value : corner) printf("(%g %g) ", value.x, value.y);
    printf("\n");
    for (const cudaSurfaceObject_t surface : surfaces) CHECK(cudaDestroySurfaceObject(surface));
}
