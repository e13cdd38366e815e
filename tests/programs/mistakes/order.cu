// The first argument names a scene. With a second, its one mistake is mended. Where a test expects a finding, the line
// ends in a comment with the scene's name.
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <string>
#include <thread>
#include <vector>

#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)
const int n = 4096, bytes = n * sizeof(int);

__global__ void fill(int* out, int from, int to) {
    if (from + INDEX < to) out[from + INDEX] = INDEX;
}
__global__ void add(const int* in, int* out, int from, int to) {
    int i = from + INDEX;
    if (i < to) out[i] = in[i] + 1;  // unset-by-copy unset-by-launch unset-late
}
__global__ void count(int* total) { atomicAdd(total, 1); }  // unset-counter unset-managed
__global__ void scale(float* data) { data[INDEX] *= 2; }
__global__ void follow(int** rows) { rows[1][INDEX] = 1; }  // table-of-host-pointers
__global__ void walk_rows(float* data, size_t step) { data[threadIdx.y * step + threadIdx.x] = 1; }  // pitch
__global__ void uses_shared(int* out) {
    extern __shared__ int cell[];
    cell[threadIdx.x] = 1;  // shared-in-elements
    out[INDEX] = cell[threadIdx.x];
}
__device__ __noinline__ int deep(int k) { return k == 0 ? 0 : deep(k - 1) * 3 + k % 7; }  // stack
__global__ void recurse(int* out, int k) { *out = deep(k); }
struct Padded {
    char kind;
    double mass, speed;
};
__global__ void copy_whole(Padded* first, Padded* second, bool all) {
    __shared__ Padded own[32];
    own[INDEX].kind = first[INDEX].kind = 1;
    own[INDEX].mass = own[INDEX].speed = first[INDEX].mass = 2;
    if (all) first[INDEX].speed = 3;
    second[INDEX] = own[INDEX];
    second[INDEX] = first[INDEX];  // unset-field
}

int main(int argc, char** argv) {
    const std::string scene = argv[1];
    const bool mended = argc > 2;
    int *a, *b, *unset, *pinned, *managed;
    for (int** each : {&a, &b, &unset}) cudaMalloc(each, bytes);
    cudaMallocHost(&pinned, bytes);
    cudaMallocManaged(&managed, bytes);
    cudaMemset(a, 0, bytes);
    cudaMemset(b, 0, bytes);
    cudaDeviceSynchronize();
    cudaStream_t one, two, apart;
    cudaStreamCreate(&one);
    cudaStreamCreate(&two);
    cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking);
    cudaEvent_t start, stop;
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    std::vector<int> host(n);

    if (scene == "copy-read-early") {
        cudaMemcpyAsync(pinned, a, bytes, cudaMemcpyDeviceToHost, one);
        cudaStreamSynchronize(mended ? one : two);
        printf("%d\n", pinned[n - 1]);  // copy-read-early
    } else if (scene == "read-by-library") {
        cudaMemcpyAsync(pinned, a, bytes, cudaMemcpyDeviceToHost, one);
        cudaStreamSynchronize(mended ? one : two);
        host = std::vector<int>(pinned, pinned + n);  // read-by-library
    } else if (scene == "source-reused") {
        cudaMemcpyAsync(a, pinned, bytes / 2 + 40, cudaMemcpyHostToDevice, one);
        for (int i = n - 1; i >= n / 2 + (mended ? 10 : 9); --i) pinned[i] = i;  // source-reused
    } else if (scene == "input-changed") {
        memset(managed, 0, bytes);
        add<<<8, 256>>>(managed, b, 0, n / 2);
        managed[mended ? n / 2 : 5] = managed[3];  // input-changed
    } else if (scene == "saved-early") {
        fill<<<16, 256>>>(managed, 0, n);
        if (mended) cudaDeviceSynchronize();
        if (fwrite(managed, 1, bytes, fopen("/dev/null", "w")) != bytes) return 9;  // saved-early
    } else if (scene == "loaded-early") {
        cudaMemcpyAsync(a, pinned, 100, cudaMemcpyHostToDevice, one);
        std::ifstream zeros("/dev/zero");
        if (!zeros.read((char*)pinned + (mended ? 100 : 0), 10000)) return 9;  // loaded-early
    } else if (scene == "registered") {
        cudaHostRegister(host.data(), bytes, cudaHostRegisterDefault);
        fill<<<16, 256>>>(host.data(), 0, n);
        if (mended) cudaDeviceSynchronize();
        if (host[n / 2] != n / 2) return 9;  // registered
        cudaHostUnregister(host.data());
    } else if (scene == "non-blocking") {
        fill<<<16, 256, 0, mended ? one : apart>>>(a, 0, n);
        cudaMemcpy(host.data(), a, bytes, cudaMemcpyDeviceToHost);  // non-blocking
    } else if (scene == "per-thread") {
        fill<<<16, 256, 0, cudaStreamPerThread>>>(a, 0, n);
        const auto launch = [&] { add<<<16, 256, 0, cudaStreamPerThread>>>(a, b, 0, n); };  // per-thread
        mended ? launch() : std::thread(launch).join();
    } else if (scene == "default-stream") {
        fill<<<16, 256>>>(a, 0, n);
        add<<<16, 256, 0, one>>>(a, b, 0, n);  // default-stream
    } else if (scene == "event-too-soon") {
        cudaEventRecord(start, one);
        fill<<<16, 256, 0, one>>>(a, 0, n);
        cudaEventRecord(stop, one);
        cudaStreamWaitEvent(two, mended ? stop : start);
        add<<<16, 256, 0, two>>>(a, b, 0, n);  // event-too-soon
    } else if (scene == "chunks-overlap") {
        for (int k = 0; k < 2; ++k) {
            const int from = k * n / 2;
            cudaMemcpyAsync(a + from, pinned + from, bytes / 2, cudaMemcpyHostToDevice, k ? two : one);  // chunks-overlap
            add<<<8, 256, 0, k ? two : one>>>(a + (mended || k ? 0 : 1), b, from, from + n / 2);
            cudaMemcpyAsync(pinned + from, b + from, bytes / 2, cudaMemcpyDeviceToHost, k ? two : one);
        }
    } else if (scene == "chunks-unguarded") {
        for (int k = 0; k < 2; ++k) scale<<<mended ? 8 : 9, 256, 0, k ? two : one>>>((float*)a + k * (mended ? 2048 : 1792));  // chunks-unguarded
    } else if (scene == "two-writers") {
        count<<<1, 32, 0, one>>>(a);
        if (mended) count<<<1, 32, 0, two>>>(a);
        if (!mended) fill<<<1, 32, 0, two>>>(a, 0, 1);  // two-writers
    } else if (scene == "freed-in-stream") {
        cudaMallocAsync(&unset, bytes, one);
        fill<<<16, 256, 0, one>>>(unset, 0, n);
        cudaFreeAsync(unset, mended ? one : two);  // freed-in-stream
    } else if (scene == "timed-early") {
        cudaEventRecord(start);
        fill<<<16, 256>>>(a, 0, n);
        cudaEventRecord(stop);
        while (mended && cudaEventQuery(stop) != cudaSuccess) {}
        float ms;
        cudaEventElapsedTime(&ms, start, stop);  // timed-early
    } else if (scene == "stream-destroyed") {
        if (!mended) cudaStreamDestroy(one);
        fill<<<16, 256, 0, one>>>(a, 0, n);  // stream-destroyed
    } else if (scene == "unset-by-copy") {
        cudaMemcpy(unset, host.data(), bytes / 2, cudaMemcpyHostToDevice);
        cudaMemcpy(a + 1, unset, bytes - 4, cudaMemcpyDeviceToDevice);
        add<<<9, 256>>>(a, b, 0, n / 2 + (mended ? 1 : 2));
    } else if (scene == "unset-by-launch") {
        fill<<<16, 256>>>(unset, mended ? 0 : 1, n - 1);
        add<<<16, 256>>>(unset, b, 0, n - 1);
        cudaMemcpy(host.data(), unset, bytes, cudaMemcpyDeviceToHost);
    } else if (scene == "unset-late") {
        for (int k = 0; k < 6; ++k) add<<<16, 256>>>(a, b, 0, n);
        cudaMalloc(&a, bytes);
        if (mended) cudaMemset(a, 0xff, bytes);
        add<<<16, 256>>>(a, b, 0, n);
    } else if (scene == "unset-field") {
        Padded *first, *second;
        for (Padded** each : {&first, &second}) cudaMalloc(each, 32 * sizeof(Padded));
        copy_whole<<<1, 32>>>(first, second, mended);
    } else if (scene == "unset-counter") {
        if (mended) cudaMemset(unset, 0, sizeof(int));
        count<<<2, 32>>>(unset);
    } else if (scene == "unset-managed") {
        if (mended) *managed = 0;
        count<<<2, 32>>>(managed);
    } else if (scene == "never-written") {
        fill<<<16, 256>>>(unset, 0, mended ? n : 0);
        cudaMemcpy(host.data(), unset, bytes, cudaMemcpyDeviceToHost);  // never-written
    } else if (scene == "memset-of-int") {
        cudaMemset(a, mended ? -1 : 1000, bytes);  // memset-of-int
    } else if (scene == "memset-of-floats") {
        scale<<<16, 256>>>((float*)a);
        cudaMemsetAsync(a, mended ? 0 : 1, bytes);  // memset-of-floats
        cudaMemset(b, 0x3f, bytes);
        add<<<16, 256>>>(b, unset, 0, n);
    } else if (scene == "table-of-host-pointers") {
        int *rows[] = {b, mended ? unset : host.data()}, **table;
        cudaMalloc(&table, sizeof rows);
        cudaMemcpy(table, rows, sizeof rows, cudaMemcpyHostToDevice);
        follow<<<16, 256>>>(table);
    } else if (scene == "pitch") {
        float* picture;
        size_t pitch;
        cudaMallocPitch(&picture, &pitch, 20 * sizeof(float), 8);
        walk_rows<<<1, dim3(20, 8)>>>(picture, mended ? pitch / sizeof(float) : 20);
    } else if (scene == "shared-in-elements") {
        uses_shared<<<64, 64, mended ? 64 * sizeof(int) : 64>>>(a);
    } else if (scene == "stack") {
        if (mended) cudaDeviceSetLimit(cudaLimitStackSize, 16384);
        recurse<<<1, 1>>>(a, 300);
    } else if (scene == "endless") {
        fill<<<1, 32>>>(a, 0, 32);
        printf("%d\n", getpid());
        fflush(stdout);
        for (volatile bool on = true; on;) {}
    }
    cudaDeviceSynchronize();
}
