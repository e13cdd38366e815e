// Uses a call that the stand-in runtime does not have.
__global__ void nothing() {}
int main() {
    cudaIpcMemHandle_t handle;
    return cudaIpcGetMemHandle(&handle, nullptr);
}
