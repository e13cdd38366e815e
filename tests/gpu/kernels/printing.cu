#include <cstdio>

#define KERNEL extern "C" __global__ void

KERNEL values() {
    if (threadIdx.x == 1) printf("block %u: %5.2f %lld %c %*d%%\n", blockIdx.x, 0.5f * blockIdx.x, -1LL << 40, 'x', 4, 7);
    __syncthreads();
    if (threadIdx.x == 40) printf("done\n");
}

KERNEL strings(char* text) {
    __shared__ char common[3];
    char own[3] = {char('a' + blockIdx.x), 'b', 0};
    common[0] = 's', common[1] = 'h', common[2] = 0;
    text[2 * blockIdx.x] = 'g';
    printf("%s %d %s %s %s\n", blockIdx.x ? "odd" : "even", 1, own, common, text + 2 * blockIdx.x);
    text[2 * blockIdx.x] = 'h';
}

KERNEL chosen_format() { printf(blockIdx.x ? "%d is %s\n" : "%x %s\n", 10 + blockIdx.x, "more"); }

KERNEL flood() { printf("%1000d\n", blockIdx.x); }

KERNEL endless_chatter() {
    while (true) printf("%d of %s\n", threadIdx.x, "many");
}
