// Branches, calls and waiting.

__global__ void collatz(int* out) {
    int steps = 0;
    for (unsigned n = threadIdx.x + 1; n != 1; ++steps) {
        if (n % 2 == 0) {
            n /= 2;
            continue;
        }
        n = 3 * n + 1;
    }
    out[threadIdx.x] = __activemask() == 0xffffffff ? steps : -1;
}

__device__ __noinline__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
__global__ void recurse(int* out) { out[threadIdx.x] = fibonacci(threadIdx.x % 13); }

struct Link { const Link* outer; long long value; };
__device__ __noinline__ long long chain(const Link* outer, int depth) {
    const Link own{outer, depth};
    if (depth > 0) return chain(&own, depth - 1) + own.value;
    long long sum = 0;
    for (; outer; outer = outer->outer) sum += outer->value;
    return sum;
}
__global__ void frames(int* out) { out[threadIdx.x] = chain(nullptr, threadIdx.x); }

struct Shape { __device__ virtual int area(int x) const = 0; };
struct Square : Shape { __device__ int area(int x) const override { return x * x; } };
struct Strip : Shape { int width = 3; __device__ int area(int x) const override { return x * width; } };
__device__ int negated(int x) { return -x; }
__device__ int doubled(int x) { return 2 * x; }
__device__ int (*operations[2])(int) = {negated, doubled};
__global__ void indirect(int* out) {
    Square square;
    Strip strip;
    const Shape* volatile shape = threadIdx.x % 3 ? static_cast<Shape*>(&square) : &strip;
    out[threadIdx.x] = operations[threadIdx.x % 2](shape->area(threadIdx.x));
}

struct Mixed { char tag; short part; double scale; int items[5]; };
__device__ __noinline__ Mixed changed(Mixed m, int at) {
    m.items[at] += m.tag * m.part;
    m.scale *= 2;
    m.tag = -m.tag;
    return m;
}
__global__ void by_value(int* out) {
    const int t = threadIdx.x;
    const Mixed m = changed({-3, short(t), 1.5, {10, 20, 30, 40, 50}}, t % 5);
    out[t] = m.items[t % 5] + int(m.scale) + m.tag;
}

__device__ int counter;
__global__ void choose(int* out) {
    const int t = threadIdx.x;
    switch (t % 10) {
        case 0: out[t] = 7; break;
        case 1: atomicAdd(&out[t], 11);
        case 2: atomicAdd(&out[t], 100); break;
        case 3: return;
        case 4: atomicMax(&out[t], t); break;
        case 5: atomicSub(&out[t], t); break;
        case 6: atomicOr(&out[t], 64); break;
        case 7: atomicExch(&out[t], 5); break;
        case 8: atomicXor(&out[t], 9); break;
        default: out[t] = -1;
    }
}

__global__ void locked(int* out) {
    while (atomicCAS(&out[1], 0, 1) != 0) {}
    __threadfence();
    *static_cast<volatile int*>(out) = *static_cast<volatile int*>(out) + 1;
    __threadfence();
    atomicExch(&out[1], 0);
}

// Each thread waits for the one above it.
__global__ void relay(int* out) {
    __shared__ volatile int turn;
    if (threadIdx.x == 0) turn = blockDim.x - 1;
    __syncthreads();
    while (turn != threadIdx.x) {}
    out[threadIdx.x] = atomicAdd(&counter, 1);
    turn = threadIdx.x - 1;
}

__global__ void whole_grid(int* out) {
    if (threadIdx.x == 0) {
        atomicAdd(&counter, 1);
        while (atomicAdd(&counter, 0) < gridDim.x) {}
    }
    __syncthreads();
    out[blockIdx.x] = *static_cast<volatile int*>(&counter);
}

__global__ void early_exit(int* out) {
    __shared__ int cells[64];
    if (threadIdx.x % 4 == 3) return;
    cells[threadIdx.x] = threadIdx.x;
    __syncthreads();
    out[threadIdx.x] = cells[(threadIdx.x + 32) % 64];
}

__global__ void two_barriers(int* out) {
    __shared__ int word;
    if (threadIdx.x >= 32) {
        word = 9;
        __syncthreads();
    } else {
        __syncthreads();
        out[threadIdx.x] = word;
    }
}

// The first warp produces and the second consumes; the third takes no part.
__global__ void named_barrier(int* out) {
    __shared__ int cells[32];
    if (threadIdx.x / 32 == 1) {
        cells[threadIdx.x % 32] = threadIdx.x;
        asm volatile("bar.arrive 1, 64;");
    } else if (threadIdx.x < 32) {
        asm volatile("bar.sync 1, 64;" ::: "memory");
        out[threadIdx.x] = cells[threadIdx.x];
    }
    __syncthreads();
}

__global__ void timed(int* out) {
    const long long start = clock64();
    while (clock64() - start < 10000) {}
    unsigned sm;
    asm("mov.u32 %0, %%smid;" : "=r"(sm));
    out[blockIdx.x] = sm;
}

__global__ void allocating(int* out) {
    int* own = static_cast<int*>(malloc((threadIdx.x + 1) * sizeof(int)));
    for (int i = 0; i <= threadIdx.x; ++i) own[i] = i;
    __syncthreads();
    for (int i = 0; i <= threadIdx.x; ++i) out[threadIdx.x] += own[i];
    free(own);
}

__global__ void on_the_stack(int* out) {
    int* own = static_cast<int*>(alloca((threadIdx.x + 1) * sizeof(int)));
    for (int i = 0; i <= threadIdx.x; ++i) own[i] = i;
    out[threadIdx.x] = fibonacci(5) + chain(nullptr, 2);
    for (int i = 0; i <= threadIdx.x; ++i) out[threadIdx.x] += own[i];
}
