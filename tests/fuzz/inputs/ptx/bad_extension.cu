// The file of a PyTorch extension, whose headers are not installed.
#include <torch/extension.h>

__global__ void square_kernel(const float* in, float* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = in[i] * in[i];
}

torch::Tensor square(torch::Tensor in) {
    TORCH_CHECK(in.is_cuda(), "not on the device");
    auto out = torch::empty_like(in);
    square_kernel<<<(in.numel() + 255) / 256, 256>>>(in.data_ptr<float>(), out.data_ptr<float>(), in.numel());
    return out;
}

PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) { m.def("square", &square); }
