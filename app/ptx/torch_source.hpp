#pragma once

#include <string>
#include <string_view>

// The kernels of a PyTorch extension, for a machine without PyTorch's headers.
namespace gridlens {

[[nodiscard]] bool is_torch_extension(std::string_view text);

/// Blanks out PyTorch's headers and all host code that needs them, and defines the few of its types that kernels use.
/// Every line keeps its number.
[[nodiscard]] std::string without_torch(std::string_view text);

}  // namespace gridlens
