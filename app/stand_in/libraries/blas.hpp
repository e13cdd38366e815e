#pragma once

#include <Eigen/Core>
#include <thread>
#include <vector>

#include "stand_in/include/cublas_v2.h"
#include "stand_in/libraries/library_call.hpp"

struct cublasContext {  // NOLINT(readability-identifier-naming)
    cudaStream_t stream = nullptr;
    cublasPointerMode_t pointers = CUBLAS_POINTER_MODE_HOST;
    cublasMath_t math = CUBLAS_DEFAULT_MATH;
};

namespace gridlens::stand_in {

template <typename T>
using Matrix = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic>;

/// A matrix in the device's memory, by columns. A vector is one row, with its increment as the stride.
template <typename T>
struct Operand {
    T* data;
    int rows, columns, stride;  ///< The sizes are those after turning.
    bool turned = false;
    bool is_vector = false;  ///< It runs backwards if the stride is negative; with 0, an input repeats one number.

    [[nodiscard]] bool is_possible() const {
        return rows >= 0 && columns >= 0 &&
               (is_vector ? stride != 0 || std::is_const_v<T> : stride >= std::max(turned ? columns : rows, 1));
    }
};

/// One call of cuBLAS, whose arithmetic is in `Real`.
template <typename Real>
class BlasCall : public LibraryCall {
public:
    BlasCall(const char* name, const cublasContext& context, double flops, double items, bool on_tensor_cores = false)
        : LibraryCall(name, context.stream, flops, items * sizeof(Real), on_tensor_cores), context_(context) {}

    template <typename T>
    [[nodiscard]] Real number(const T* pointer) const {
        return static_cast<Real>(context_.pointers == CUBLAS_POINTER_MODE_HOST ? *pointer : read(pointer, 1)[0]);
    }

    template <typename T>
    void give(T* pointer, T result) const {
        if (context_.pointers == CUBLAS_POINTER_MODE_DEVICE) return write(pointer, &result, 1);
        cudaStreamSynchronize(context_.stream);
        *pointer = result;
    }

    template <typename T>
    [[nodiscard]] Matrix<Real> fetch(const Operand<T>& from) const {
        const int rows = from.turned ? from.columns : from.rows, columns = from.turned ? from.rows : from.columns;
        auto items = read<std::remove_const_t<T>>(from.data, rows, from.stride == 0 ? std::min(columns, 1) : columns,
                                                  std::abs(from.stride));
        if (from.stride == 0 && columns > 0) items.resize(columns, items[0]);
        if (from.stride < 0) std::reverse(items.begin(), items.end());
        Matrix<Real> matrix(rows, columns);
        std::transform(items.begin(), items.end(), matrix.data(), [](auto item) { return static_cast<Real>(item); });
        if (from.turned) matrix.transposeInPlace();
        return matrix;
    }

    /// A factor of 0 leaves the operand unread.
    template <typename T>
    [[nodiscard]] Matrix<Real> scaled(Real factor, const Operand<T>& from) const {
        return factor == 0 ? Matrix<Real>(Matrix<Real>::Zero(from.rows, from.columns))
                           : Matrix<Real>(factor * fetch(from));
    }

    template <typename T>
    void store(const Operand<T>& to, const Matrix<Real>& matrix) const {
        std::vector<T> items(matrix.size());
        std::transform(matrix.data(), matrix.data() + matrix.size(), items.begin(),
                       [](Real item) { return static_cast<T>(item); });
        if (to.stride < 0) std::reverse(items.begin(), items.end());
        write(to.data, items.data(), to.rows, to.columns, std::abs(to.stride));
    }

private:
    const cublasContext& context_;
};

/// sums += a × b, on all cores where that pays.
template <typename Real>
void add_product(Matrix<Real>& sums, const Matrix<Real>& a, const Matrix<Real>& b) {
    const Eigen::Index cores = std::max(std::thread::hardware_concurrency(), 1U);
    const Eigen::Index width = std::max<Eigen::Index>((b.cols() + cores - 1) / cores, 64);
    std::vector<std::thread> workers;
    for (Eigen::Index first = 0; first < b.cols(); first += width) {
        workers.emplace_back([&, first, count = std::min(width, b.cols() - first)] {
            sums.middleCols(first, count).noalias() += a * b.middleCols(first, count);
        });
    }
    for (std::thread& worker : workers) worker.join();
}

}  // namespace gridlens::stand_in
