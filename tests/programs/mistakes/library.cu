// Uses a call that the stand-in runtime does not have.
__global__ void nothing() {}
int main() {
    cudaGraph_t graph;
    return cudaGraphCreate(&graph, 0);
}
