// Graphs, priorities and memory pools.
#include "stand_in/forward.hpp"

using gridlens::stand_in::call;

// NOLINTBEGIN(readability-identifier-naming, bugprone-multi-level-implicit-pointer-conversion)
extern "C" {

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
    return call(__func__, stream, mode);
}
cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) { return call(__func__, stream, graph); }
cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
    return call(__func__, stream, status);
}
cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned flags) { return call(__func__, graph, flags); }
cudaError_t cudaGraphDestroy(cudaGraph_t graph) { return call(__func__, graph); }
cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after, size_t count,
                                   const cudaKernelNodeParams* what) {
    return call(__func__, node, graph, after, count, what);
}
cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after, size_t count,
                                   const cudaMemcpy3DParms* what) {
    return call(__func__, node, graph, after, count, what);
}
cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after, size_t count,
                                   const cudaMemsetParams* what) {
    return call(__func__, node, graph, after, count, what);
}
cudaError_t cudaGraphAddHostNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after, size_t count,
                                 const cudaHostNodeParams* what) {
    return call(__func__, node, graph, after, count, what);
}
cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                       size_t count, cudaGraph_t child) {
    return call(__func__, node, graph, after, count, child);
}
cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                  size_t count) {
    return call(__func__, node, graph, after, count);
}
cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                                     const cudaGraphEdgeData* edges, size_t count) {
    return call(__func__, graph, from, to, edges, count);
}
cudaError_t cudaGraphAddDependencies_v2(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                                        const cudaGraphEdgeData* edges, size_t count) {
    return call(__func__, graph, from, to, edges, count);
}
cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
    return call(__func__, graph, nodes, count);
}
cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType* type) { return call(__func__, node, type); }
cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node, const cudaKernelNodeParams* what) {
    return call(__func__, node, what);
}
cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t ready, cudaGraphNode_t node,
                                             const cudaKernelNodeParams* what) {
    return call(__func__, ready, node, what);
}
cudaError_t cudaGraphInstantiate(cudaGraphExec_t* ready, cudaGraph_t graph, unsigned long long flags) {
    return call(__func__, ready, graph, flags);
}
cudaError_t cudaGraphExecUpdate(cudaGraphExec_t ready, cudaGraph_t graph, cudaGraphExecUpdateResultInfo* result) {
    return call(__func__, ready, graph, result);
}
cudaError_t cudaGraphUpload(cudaGraphExec_t ready, cudaStream_t stream) { return call(__func__, ready, stream); }
cudaError_t cudaGraphLaunch(cudaGraphExec_t ready, cudaStream_t stream) { return call(__func__, ready, stream); }
cudaError_t cudaGraphExecDestroy(cudaGraphExec_t ready) { return call(__func__, ready); }
cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                     size_t count, void* to, const void* from, size_t size, cudaMemcpyKind kind) {
    cudaMemcpy3DParms copy{};
    copy.srcPtr = {const_cast<void*>(from), size, size, 1};
    copy.dstPtr = {to, size, size, 1};
    copy.extent = {size, 1, 1};
    copy.kind = kind;
    return cudaGraphAddMemcpyNode(node, graph, after, count, &copy);
}
cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* ready, cudaGraph_t graph, unsigned long long flags) {
    return cudaGraphInstantiate(ready, graph, flags);
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) { return call(__func__, least, greatest); }
cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) { return call(__func__, stream, priority); }
cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) { return call(__func__, stream, flags); }
cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) { return call(__func__, pool, device); }
cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device) { return call(__func__, pool, device); }
cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool) { return call(__func__, device, pool); }
cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
    return call(__func__, pool, properties);
}
cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) { return call(__func__, pool); }
cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t bytes) { return call(__func__, pool, bytes); }
cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
    return call(__func__, pool, attribute, value);
}
cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
    return call(__func__, pool, attribute, value);
}
cudaError_t cudaMallocFromPoolAsync(void** pointer, size_t size, cudaMemPool_t pool, cudaStream_t stream) {
    return call(__func__, pointer, size, pool, stream);
}

// With CUDA_API_PER_THREAD_DEFAULT_STREAM.
GRIDLENS_ALIAS(cudaStreamBeginCapture_ptsz, cudaStreamBeginCapture);
GRIDLENS_ALIAS(cudaStreamEndCapture_ptsz, cudaStreamEndCapture);
GRIDLENS_ALIAS(cudaStreamIsCapturing_ptsz, cudaStreamIsCapturing);
GRIDLENS_ALIAS(cudaGraphUpload_ptsz, cudaGraphUpload);
GRIDLENS_ALIAS(cudaGraphLaunch_ptsz, cudaGraphLaunch);
GRIDLENS_ALIAS(cudaStreamGetPriority_ptsz, cudaStreamGetPriority);
GRIDLENS_ALIAS(cudaStreamGetFlags_ptsz, cudaStreamGetFlags);
GRIDLENS_ALIAS(cudaMallocFromPoolAsync_ptsz, cudaMallocFromPoolAsync);
}
// NOLINTEND(readability-identifier-naming, bugprone-multi-level-implicit-pointer-conversion)
