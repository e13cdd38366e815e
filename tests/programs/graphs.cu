// Graphs, captured and built by hand, and the ways in which a capture fails.
#include <initializer_list>

#include "check.h"

__global__ void add(int* data, int amount) { data[threadIdx.x] += amount; }
__global__ void join(const int* a, const int* b, int* sum) { sum[threadIdx.x] = 1000 * a[threadIdx.x] + b[threadIdx.x]; }

void CUDART_CB announce(void* data) { printf("the host node sees %d\n", *(int*)data); }

const int n = 8, bytes = n * sizeof(int);
int *a, *b, *sum, *host;
cudaStream_t first, second;
cudaEvent_t forked, joined;

cudaGraph_t diamond(int amount, bool longer) {
    cudaGraph_t graph;
    CHECK(cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal));
    int* scratch;
    if (longer) CHECK(cudaMallocAsync(&scratch, bytes, first));
    CHECK(cudaMemsetAsync(a, 0, bytes, first));
    CHECK(cudaEventRecord(forked, first));
    CHECK(cudaStreamWaitEvent(second, forked));
    add<<<1, n, 0, first>>>(a, amount);
    add<<<1, n, 0, second>>>(b, 1);
    amount = -1;  // The launch has its own copy.
    CHECK(cudaEventRecord(joined, second));
    CHECK(cudaStreamWaitEvent(first, joined));
    join<<<1, n, 0, first>>>(a, b, longer ? scratch : sum);
    CHECK(cudaMemcpyAsync(host, longer ? scratch : sum, bytes, cudaMemcpyDeviceToHost, first));
    CHECK(cudaLaunchHostFunc(first, announce, host));
    if (longer) CHECK(cudaFreeAsync(scratch, first));
    CHECK(cudaStreamEndCapture(first, &graph));
    return graph;
}

void run(cudaGraphExec_t ready, int times) {
    for (int i = 0; i < times; ++i) CHECK(cudaGraphLaunch(ready, first));
    CHECK(cudaStreamSynchronize(first));
}

void captured() {
    cudaGraph_t graph = diamond(5, false);
    printf("nothing has run: %d\n", host[0]);
    cudaGraphNode_t nodes[16];
    size_t count = 16;
    CHECK(cudaGraphGetNodes(graph, nodes, &count));
    int kernels = 0;
    for (size_t i = 0; i < count; ++i) {
        cudaGraphNodeType type;
        CHECK(cudaGraphNodeGetType(nodes[i], &type));
        kernels += type == cudaGraphNodeTypeKernel;
    }
    printf("%zu nodes, %d kernels\n", count, kernels);
    cudaGraphExec_t ready;
    CHECK(cudaGraphInstantiate(&ready, graph, nullptr, nullptr, 0));
    CHECK(cudaGraphDestroy(graph));
    run(ready, 2);
    cudaGraphExecUpdateResultInfo info;
    SHOW(cudaGraphExecUpdate(ready, diamond(7, false), &info));
    run(ready, 1);
    CHECK(cudaGraphExecDestroy(ready));
    CHECK(cudaGraphInstantiateWithFlags(&ready, diamond(9, true), 0));
    run(ready, 2);
}

void by_hand() {
    cudaGraph_t graph, inner;
    CHECK(cudaGraphCreate(&graph, 0));
    CHECK(cudaGraphCreate(&inner, 0));
    cudaGraphNode_t set, kernel, inside, child, empty, copy, call;
    int amount = 3;
    void* arguments[] = {&a, &amount};
    cudaKernelNodeParams launch{(void*)add, 1, n, 0, arguments};
    CHECK(cudaGraphAddKernelNode(&kernel, graph, nullptr, 0, &launch));
    cudaMemsetParams fill{a, 0, 70000, sizeof(int), n, 1};
    CHECK(cudaGraphAddMemsetNode(&set, graph, nullptr, 0, &fill));
#if CUDART_VERSION >= 13000
    CHECK(cudaGraphAddDependencies(graph, &set, &kernel, nullptr, 1));
#else
    CHECK(cudaGraphAddDependencies(graph, &set, &kernel, 1));
#endif
    amount = 20;
    CHECK(cudaGraphAddKernelNode(&inside, inner, nullptr, 0, &launch));
    CHECK(cudaGraphAddChildGraphNode(&child, graph, &kernel, 1, inner));
    CHECK(cudaGraphAddEmptyNode(&empty, graph, &child, 1));
    CHECK(cudaGraphAddMemcpyNode1D(&copy, graph, &empty, 1, host, a, bytes, cudaMemcpyDeviceToHost));
    cudaHostNodeParams function{announce, host + n - 1};
    CHECK(cudaGraphAddHostNode(&call, graph, &copy, 1, &function));
    cudaGraphExec_t ready;
    CHECK(cudaGraphInstantiate(&ready, graph));
    run(ready, 1);
    amount = 400;
    CHECK(cudaGraphExecKernelNodeSetParams(ready, kernel, &launch));
    CHECK(cudaGraphLaunch(ready, 0));
    CHECK(cudaDeviceSynchronize());
    cudaGraphExecUpdateResultInfo info;
    SHOW(cudaGraphExecUpdate(ready, inner, &info));
    printf("because %d\n", info.result);
}

void failing() {
    cudaGraph_t graph;
    cudaStreamCaptureStatus state;
    int* more;
    SHOW(cudaStreamBeginCapture(0, cudaStreamCaptureModeGlobal));
    SHOW(cudaStreamEndCapture(first, &graph));
    for (int mistake = 0; mistake < 6; ++mistake) {
        CHECK(cudaStreamBeginCapture(first, mistake == 5 ? cudaStreamCaptureModeRelaxed : cudaStreamCaptureModeGlobal));
        if (mistake == 0) SHOW(cudaStreamSynchronize(first));
        if (mistake == 1) SHOW(cudaDeviceSynchronize());
        if (mistake == 2 || mistake == 5) SHOW(cudaMalloc(&more, bytes));
        if (mistake == 3) SHOW(cudaMemcpy(host, a, bytes, cudaMemcpyDeviceToHost));
        if (mistake == 4) {
            CHECK(cudaEventRecord(forked, first));
            CHECK(cudaStreamWaitEvent(second, forked));
            add<<<1, n, 0, second>>>(b, 1);
        }
        CHECK(cudaStreamIsCapturing(first, &state));
        printf("status %d, ", state);
        SHOW(cudaMemsetAsync(a, 0, bytes, first));
        SHOW(cudaStreamEndCapture(first, &graph));
    }
}

void abandoned() {
    CHECK(cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal));
    add<<<1, n, 0, first>>>(a, 1);
    SHOW(cudaStreamDestroy(first));
    SHOW(cudaMemset(a, 0, bytes));
    CHECK(cudaStreamBeginCapture(second, cudaStreamCaptureModeGlobal));
    SHOW(cudaDeviceReset());
    SHOW(cudaMalloc(&a, bytes));
}

int main() {
    for (int** each : {&a, &b, &sum}) CHECK(cudaMalloc(each, bytes));
    CHECK(cudaMemset(b, 0, bytes));
    CHECK(cudaMallocHost(&host, bytes));
    host[0] = -1;
    CHECK(cudaStreamCreate(&first));
    CHECK(cudaStreamCreate(&second));
    CHECK(cudaEventCreate(&forked));
    CHECK(cudaEventCreate(&joined));
    captured();
    by_hand();
    failing();
    abandoned();
}
