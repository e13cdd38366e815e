#pragma once

#include <cstddef>
#include <exception>
#include <vector>

#include "stand_in/forward.hpp"

// cuBLAS, cuRAND and cuFFT are worked out here, in the program, on copies of the device's memory.
namespace gridlens::stand_in {

/// gridlens has refused something that a call asked for, and has reported why.
struct Refused : std::exception {};

/// One piece of work in a stream. Everything here throws Refused.
class LibraryCall {
public:
    LibraryCall(const char* name, cudaStream_t stream, double flops, double bytes, bool on_tensor_cores = false) {
        check(call("begin_library_call", name, stream, flops, bytes, on_tensor_cores));
    }

    /// `lines` runs of `length` items, which start `stride` items apart.
    template <typename T>
    [[nodiscard]] std::vector<T> read(const T* device, std::size_t length, std::size_t lines = 1,
                                      std::size_t stride = 0) const {
        std::vector<T> items(length * lines);
        check(call("move_for_library", device, (lines == 1 ? length : stride) * sizeof(T), items.data(),
                   length * sizeof(T), lines, false));
        return items;
    }

    template <typename T>
    void write(T* device, const T* items, std::size_t length, std::size_t lines = 1, std::size_t stride = 0) const {
        check(call("move_for_library", device, (lines == 1 ? length : stride) * sizeof(T), items, length * sizeof(T),
                   lines, true));
    }

private:
    static void check(cudaError_t error) {
        if (error != cudaSuccess) throw Refused();
    }
};

/// A library's status: that of success, or `failure` if the work is refused.
template <typename Status, typename Work>
Status status_of(Status failure, const Work& work) {
    try {
        work();
        return Status{};
    } catch (const Refused&) {
        return failure;
    }
}

}  // namespace gridlens::stand_in
