#include "ptx/torch_source.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <span>

#include "core/text.hpp"
#include "ptx/source_scan.hpp"

namespace gridlens {
namespace {

/// A tensor is dense here, so its sizes are all that a kernel needs beside its data.
constexpr std::string_view torch_types = R"(#include <cassert>
#include <cfloat>
#include <cstdint>
#include <cstdio>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <limits>
#include <vector>
#define C10_WARP_SIZE 32
#define C10_HOST_DEVICE __host__ __device__
#define C10_LAUNCH_BOUNDS_1(threads) __launch_bounds__(threads)
#define CUDA_KERNEL_ASSERT(condition) assert(condition)
#define CUDA_KERNEL_LOOP(i, n) for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < (n); i += blockDim.x * gridDim.x)
#define gpuAtomicAdd atomicAdd
namespace at {
using Half = __half;
using BFloat16 = __nv_bfloat16;
template <typename T> struct DefaultPtrTraits {};
template <typename T> struct RestrictPtrTraits {};
template <typename T, size_t N, template <typename> class Traits = DefaultPtrTraits, typename Index = int64_t>
struct GenericPackedTensorAccessor {
    T* tensor;
    int sizes[N];
    __device__ __forceinline__ T* data() const { return tensor; }
    __device__ __forceinline__ Index size(int axis) const { return sizes[axis]; }
    __device__ __forceinline__ Index stride(int axis) const {
        Index step = 1;
        for (int inner = N - 1; inner > axis; --inner) step *= sizes[inner];
        return step;
    }
    __device__ __forceinline__ decltype(auto) operator[](Index i) const {
        if constexpr (N == 1) {
            return tensor[i];
        } else {
            GenericPackedTensorAccessor<T, N - 1, Traits, Index> part{tensor + i * stride(0)};
            for (int axis = 1; axis < N; ++axis) part.sizes[axis - 1] = sizes[axis];
            return part;
        }
    }
};
template <typename T, size_t N, template <typename> class Traits = DefaultPtrTraits>
using PackedTensorAccessor32 = GenericPackedTensorAccessor<T, N, Traits, int32_t>;
template <typename T, size_t N, template <typename> class Traits = DefaultPtrTraits, typename Index = int64_t>
using PackedTensorAccessor = GenericPackedTensorAccessor<T, N, Traits, Index>;
template <typename T, size_t N, template <typename> class Traits = DefaultPtrTraits>
using PackedTensorAccessor64 = GenericPackedTensorAccessor<T, N, Traits, int64_t>;
}
namespace torch { using namespace at; }
namespace c10 { using namespace at; }
)";

using SourceWords = std::span<const std::string_view>;

bool is_torch_header(std::string_view line) {
    line = trim(line);
    const std::size_t name = line.find_first_of("<\"");
    if (!line.starts_with('#') || line.find("include") > name || name == std::string_view::npos) return false;
    return std::ranges::any_of(std::array{"torch/", "ATen/", "c10/", "THC/", "pybind11/", "Python.h"},
                               [&](const char* start) { return line.substr(name + 1).starts_with(start); });
}

bool is_torch_word(std::string_view word) {
    return word == "torch" || word == "at" || word == "c10" || word == "py" || word == "pybind11" || word == "Tensor" ||
           word.starts_with("TORCH_") || word.starts_with("PYBIND11_") || word.starts_with("AT_") ||
           word.starts_with("C10_CUDA_");
}

/// One definition or declaration, from the first of the words to its semicolon or the end of its body.
SourceWords first_definition(SourceWords words) {
    const bool opens_scope = words[0] == "namespace" || (words[0] == "extern" && words.size() > 1 && words[1] == "{");
    int depth = 0;
    for (std::size_t i = 0; i < words.size(); ++i) {
        depth += (words[i] == "{") - (words[i] == "}");
        const bool ends = words[i] == ";" || (words[i] == "}" && (i + 1 == words.size() || words[i + 1] != ";"));
        if ((opens_scope && words[i] == "{") || depth < 0 || (depth == 0 && ends)) return words.first(i + 1);
    }
    return words;
}

void blank(std::string& text, std::size_t first, std::size_t end) {
    std::replace_if(text.data() + first, text.data() + end, [](char letter) { return letter != '\n'; }, ' ');
}

}  // namespace

bool is_torch_extension(std::string_view text) {
    const std::vector<std::string_view> words = source_words(text);
    constexpr std::array<std::string_view, 4> tensor{"torch", ":", ":", "Tensor"};
    return std::ranges::any_of(split(text, "\n"), is_torch_header) || !std::ranges::search(words, tensor).empty();
}

std::string without_torch(std::string_view text) {
    std::string kept(text), code(text);  // The second has no directives, which belong to no definition.
    bool continues = false;
    for (const std::string_view line : split(text, "\n")) {
        const auto first = static_cast<std::size_t>(line.data() - text.data());
        if (is_torch_header(line)) blank(kept, first, first + line.size());
        if (!continues && !trim(line).starts_with('#')) continue;
        blank(code, first, first + line.size());
        continues = trim(line).ends_with('\\');
    }
    const std::vector<std::string_view> all = source_words(code);
    std::set<std::string_view> dropped;
    for (SourceWords words = all; !words.empty();) {
        const SourceWords definition = first_definition(words);
        words = words.subspan(definition.size());
        const auto has = [&](std::string_view word) { return std::ranges::count(definition, word) > 0; };
        const auto needs_torch = [&](std::string_view word) { return is_torch_word(word) || dropped.contains(word); };
        const bool is_function = has("(") && !has("__global__") && !has("__device__") && !has("C10_HOST_DEVICE");
        if (!(is_function || has("Tensor") || (has("using") && has("namespace"))) || has("__global__") ||
            std::ranges::none_of(definition, needs_torch))
            continue;
        if (const auto bracket = std::ranges::find(definition, "(");
            bracket != definition.end() && bracket != definition.begin())
            dropped.insert(bracket[-1]);
        const std::size_t end = definition.back().data() + definition.back().size() - code.data();
        for (std::size_t at = definition.front().data() - code.data(); at < end; ++at) {
            if (code[at] != ' ') blank(kept, at, at + 1);
        }
    }
    return std::string(torch_types) + "#line 1\n" + kept;
}

}  // namespace gridlens
