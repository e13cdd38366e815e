#include "stand_in/libraries/blas.hpp"

namespace {

using namespace gridlens::stand_in;

/// Checks the arguments as cuBLAS does, and then does the work.
template <typename Real, typename Work, typename... T>
cublasStatus_t in_blas(const char* name, cublasHandle_t handle, double flops, const Work& work,
                       const Operand<T>&... operands) {
    if (handle == nullptr) return CUBLAS_STATUS_NOT_INITIALIZED;
    if (!(operands.is_possible() && ...)) return CUBLAS_STATUS_INVALID_VALUE;
    const double items = ((static_cast<double>(operands.rows) * operands.columns) + ...);
    return status_of(CUBLAS_STATUS_EXECUTION_FAILED,
                     [&] { work(BlasCall<Real>(name, *handle, flops, items, ((sizeof(T) < 4) || ...))); });
}

template <typename T>
Operand<T> vector_of(T* data, int count, int increment) {
    return {data, 1, std::max(count, 0), increment, false, true};
}

/// The calls on a single vector take it as empty unless its increment is positive.
template <typename T>
Operand<T> rising(T* data, int count, int increment) {
    return vector_of(data, increment > 0 ? count : 0, std::max(increment, 1));
}

/// c = alpha × a × b + beta × c. A null beta is 1.
template <typename Real, typename Factor, typename In, typename Out>
cublasStatus_t multiply(const char* name, cublasHandle_t handle, const Factor* alpha, const Operand<const In>& a,
                        const Operand<const In>& b, const Factor* beta, const Operand<Out>& c) {
    const auto work = [&](const BlasCall<Real>& blas) {
        Matrix<Real> sums = blas.scaled(beta ? blas.number(beta) : 1, c);
        add_product(sums, blas.scaled(blas.number(alpha), a), blas.fetch(b));
        blas.store(c, sums);
    };
    return in_blas<Real>(name, handle, 2.0 * c.rows * c.columns * a.columns, work, a, b, c);
}

template <typename Real, typename Factor, typename In, typename Out>
cublasStatus_t gemm(const char* name, GRIDLENS_PRODUCT, const Factor* alpha, const In* a, int lda, const In* b, int ldb,
                    const Factor* beta, Out* c, int ldc) {
    return multiply<Real, Factor, In, Out>(name, handle, alpha, {a, m, k, lda, turn_a != CUBLAS_OP_N},
                                           {b, k, n, ldb, turn_b != CUBLAS_OP_N}, beta, {c, m, n, ldc});
}

/// c = alpha × a + beta × b. A null factor is 1.
template <typename T>
cublasStatus_t combine(const char* name, cublasHandle_t handle, const T* alpha, const Operand<const T>& a,
                       const T* beta, const Operand<const T>* b, const Operand<T>& c) {
    const auto work = [&](const BlasCall<T>& blas) {
        Matrix<T> sums = blas.scaled(alpha ? blas.number(alpha) : 1, a);
        if (b) sums += blas.scaled(beta ? blas.number(beta) : 1, *b);
        blas.store(c, sums);
    };
    return in_blas<T>(name, handle, 0, work, a, b ? *b : a, c);
}

/// `reduce` makes the result of two vectors.
template <typename T, typename Result, typename Reduce>
cublasStatus_t reduce_to(const char* name, cublasHandle_t handle, Result* result, const Operand<const T>& x,
                         const Operand<const T>& y, Reduce reduce) {
    const auto work = [&](const BlasCall<double>& blas) {
        blas.give(result, x.columns == 0 ? Result{} : static_cast<Result>(reduce(blas.fetch(x), blas.fetch(y))));
    };
    return in_blas<double>(name, handle, 0, work, x, y);
}

double dot_of(const Matrix<double>& x, const Matrix<double>& y) { return x.cwiseProduct(y).sum(); }
double norm_of(const Matrix<double>& x, const Matrix<double>& /*y*/) { return x.norm(); }
double magnitude_of(const Matrix<double>& x, const Matrix<double>& /*y*/) { return x.cwiseAbs().sum(); }

/// Counted from 1.
Eigen::Index largest_of(const Matrix<double>& x, const Matrix<double>& /*y*/) {
    const auto smaller = [](double one, double other) { return std::abs(one) < std::abs(other); };
    return std::max_element(x.data(), x.data() + x.size(), smaller) - x.data() + 1;
}

/// `one` does a product of the batch.
template <typename One>
cublasStatus_t for_batch(int count, const One& one) try {
    cublasStatus_t status = CUBLAS_STATUS_SUCCESS;
    for (int i = 0; i < count && status == CUBLAS_STATUS_SUCCESS; ++i) status = one(i);
    return status;
} catch (const Refused&) {
    return CUBLAS_STATUS_EXECUTION_FAILED;
}

template <typename T>
T* listed_at(T* const* list, int index) {
    T* pointer = nullptr;
    if (cudaMemcpy(static_cast<void*>(&pointer), static_cast<const void*>(list + index), sizeof(T*),
                   cudaMemcpyDeviceToHost) != cudaSuccess)
        throw Refused();
    return pointer;
}

cublasStatus_t copy_matrix(int rows, int columns, size_t size, const void* from, int from_step, void* to, int to_step,
                           cudaMemcpyKind kind) {
    if (rows < 0 || columns < 0 || from_step < 1 || to_step < 1) return CUBLAS_STATUS_INVALID_VALUE;
    const cudaError_t error =
        from_step == rows && to_step == rows
            ? cudaMemcpy(to, from, size * rows * columns, kind)
            : cudaMemcpy2D(to, size * to_step, from, size * from_step, size * rows, columns, kind);
    return error == cudaSuccess ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_MAPPING_ERROR;
}

template <typename Change>
cublasStatus_t with_context(cublasHandle_t handle, const Change& change) {
    if (handle != nullptr) change();
    return handle != nullptr ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_NOT_INITIALIZED;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, bugprone-macro-parentheses)
#define GRIDLENS_DEFINE_BLAS(P, p, T)                                                                                \
    cublasStatus_t cublas##P##gemm_v2(GRIDLENS_PRODUCT, const T* alpha, const T* a, int lda, const T* b, int ldb,    \
                                      const T* beta, T* c, int ldc) {                                                \
        return gemm<T>("cublas" #P "gemm", handle, turn_a, turn_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);    \
    }                                                                                                                \
    cublasStatus_t cublas##P##gemmStridedBatched(GRIDLENS_PRODUCT, const T* alpha, const T* a, int lda,              \
                                                 long long step_a, const T* b, int ldb, long long step_b,            \
                                                 const T* beta, T* c, int ldc, long long step_c, int count) {        \
        return for_batch(count, [&](int i) {                                                                         \
            return gemm<T>("cublas" #P "gemmStridedBatched", handle, turn_a, turn_b, m, n, k, alpha, a + i * step_a, \
                           lda, b + i * step_b, ldb, beta, c + i * step_c, ldc);                                     \
        });                                                                                                          \
    }                                                                                                                \
    cublasStatus_t cublas##P##gemmBatched(GRIDLENS_PRODUCT, const T* alpha, const T* const* a, int lda,              \
                                          const T* const* b, int ldb, const T* beta, T* const* c, int ldc,           \
                                          int count) {                                                               \
        return for_batch(count, [&](int i) {                                                                         \
            return gemm<T>("cublas" #P "gemmBatched", handle, turn_a, turn_b, m, n, k, alpha, listed_at(a, i), lda,  \
                           listed_at(b, i), ldb, beta, listed_at(c, i), ldc);                                        \
        });                                                                                                          \
    }                                                                                                                \
    cublasStatus_t cublas##P##geam(cublasHandle_t handle, cublasOperation_t turn_a, cublasOperation_t turn_b, int m, \
                                   int n, const T* alpha, const T* a, int lda, const T* beta, const T* b, int ldb,   \
                                   T* c, int ldc) {                                                                  \
        const Operand<const T> second{b, m, n, ldb, turn_b != CUBLAS_OP_N};                                          \
        return combine<T>(__func__, handle, alpha, {a, m, n, lda, turn_a != CUBLAS_OP_N}, beta, &second,             \
                          {c, m, n, ldc});                                                                           \
    }                                                                                                                \
    cublasStatus_t cublas##P##gemv_v2(cublasHandle_t handle, cublasOperation_t turn, int m, int n, const T* alpha,   \
                                      const T* a, int lda, const T* x, int incx, const T* beta, T* y, int incy) {    \
        if (turn == CUBLAS_OP_N) std::swap(m, n);                                                                    \
        return multiply<T, T, T, T>("cublas" #P "gemv", handle, alpha, vector_of(x, m, incx),                        \
                                    {a, m, n, lda, turn == CUBLAS_OP_N}, beta, vector_of(y, n, incy));               \
    }                                                                                                                \
    cublasStatus_t cublas##P##ger_v2(cublasHandle_t handle, int m, int n, const T* alpha, const T* x, int incx,      \
                                     const T* y, int incy, T* a, int lda) {                                          \
        return multiply<T, T, T, T>("cublas" #P "ger", handle, alpha, {x, m, 1, incx, true, true},                   \
                                    vector_of(y, n, incy), nullptr, {a, m, n, lda});                                 \
    }                                                                                                                \
    cublasStatus_t cublas##P##axpy_v2(cublasHandle_t handle, int n, const T* alpha, const T* x, int incx, T* y,      \
                                      int incy) {                                                                    \
        const auto second = vector_of<const T>(y, n, incy);                                                          \
        return combine<T>("cublas" #P "axpy", handle, alpha, vector_of(x, n, incx), nullptr, &second,                \
                          vector_of(y, n, incy));                                                                    \
    }                                                                                                                \
    cublasStatus_t cublas##P##scal_v2(cublasHandle_t handle, int n, const T* alpha, T* x, int incx) {                \
        return combine<T>("cublas" #P "scal", handle, alpha, rising<const T>(x, n, incx), nullptr, nullptr,          \
                          rising(x, n, incx));                                                                       \
    }                                                                                                                \
    cublasStatus_t cublas##P##copy_v2(cublasHandle_t handle, int n, const T* x, int incx, T* y, int incy) {          \
        return combine<T>("cublas" #P "copy", handle, nullptr, vector_of(x, n, incx), nullptr, nullptr,              \
                          vector_of(y, n, incy));                                                                    \
    }                                                                                                                \
    cublasStatus_t cublas##P##dot_v2(cublasHandle_t handle, int n, const T* x, int incx, const T* y, int incy,       \
                                     T* result) {                                                                    \
        return reduce_to("cublas" #P "dot", handle, result, vector_of(x, n, incx), vector_of(y, n, incy), dot_of);   \
    }                                                                                                                \
    cublasStatus_t cublas##P##nrm2_v2(cublasHandle_t handle, int n, const T* x, int incx, T* result) {               \
        return reduce_to("cublas" #P "nrm2", handle, result, rising(x, n, incx), vector_of(x, 0, 1), norm_of);       \
    }                                                                                                                \
    cublasStatus_t cublas##P##asum_v2(cublasHandle_t handle, int n, const T* x, int incx, T* result) {               \
        return reduce_to("cublas" #P "asum", handle, result, rising(x, n, incx), vector_of(x, 0, 1), magnitude_of);  \
    }                                                                                                                \
    cublasStatus_t cublasI##p##amax_v2(cublasHandle_t handle, int n, const T* x, int incx, int* result) {            \
        return reduce_to("cublasI" #p "amax", handle, result, rising(x, n, incx), vector_of(x, 0, 1), largest_of);   \
    }

extern "C" {

GRIDLENS_DEFINE_BLAS(S, s, float)
GRIDLENS_DEFINE_BLAS(D, d, double)

cublasStatus_t cublasHgemm(GRIDLENS_PRODUCT, const __half* alpha, const __half* a, int lda, const __half* b, int ldb,
                           const __half* beta, __half* c, int ldc) {
    return gemm<float>(__func__, handle, turn_a, turn_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
}

cublasStatus_t cublasGemmEx(GRIDLENS_PRODUCT, const void* alpha, const void* a, cudaDataType type_a, int lda,
                            const void* b, cudaDataType type_b, int ldb, const void* beta, void* c, cudaDataType type_c,
                            int ldc, cublasComputeType_t compute, cublasGemmAlgo_t /*algorithm*/) {
    const auto as = [&]<typename Real, typename Factor, typename In, typename Out>(Real, Factor, In, Out) {
        return gemm<Real>("cublasGemmEx", handle, turn_a, turn_b, m, n, k, static_cast<const Factor*>(alpha),
                          static_cast<const In*>(a), lda, static_cast<const In*>(b), ldb,
                          static_cast<const Factor*>(beta), static_cast<Out*>(c), ldc);
    };
    const auto is = [&](cudaDataType in, cudaDataType out) { return type_a == in && type_b == in && type_c == out; };
    const bool in_halves = compute == CUBLAS_COMPUTE_16F || compute == CUBLAS_COMPUTE_16F_PEDANTIC;
    const __half narrow{};
    const __nv_bfloat16 brain{};
    if (is(CUDA_R_16F, CUDA_R_16F)) return in_halves ? as(0.F, narrow, narrow, narrow) : as(0.F, 0.F, narrow, narrow);
    if (is(CUDA_R_16F, CUDA_R_32F)) return as(0.F, 0.F, narrow, 0.F);
    if (is(CUDA_R_16BF, CUDA_R_16BF)) return as(0.F, 0.F, brain, brain);
    if (is(CUDA_R_16BF, CUDA_R_32F)) return as(0.F, 0.F, brain, 0.F);
    if (is(CUDA_R_32F, CUDA_R_32F)) return as(0.F, 0.F, 0.F, 0.F);
    if (is(CUDA_R_64F, CUDA_R_64F)) return as(0.0, 0.0, 0.0, 0.0);
    return is(CUDA_R_8I, CUDA_R_32I) ? as(0.0, 0, std::int8_t{}, 0) : CUBLAS_STATUS_NOT_SUPPORTED;
}

cublasStatus_t cublasCreate(cublasHandle_t* handle) {
    *handle = new cublasContext;
    return CUBLAS_STATUS_SUCCESS;
}
cublasStatus_t cublasDestroy(cublasHandle_t handle) {
    return with_context(handle, [&] { delete handle; });
}
cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream) {
    return with_context(handle, [&] { handle->stream = stream; });
}
cublasStatus_t cublasGetStream(cublasHandle_t handle, cudaStream_t* stream) {
    return with_context(handle, [&] { *stream = handle->stream; });
}
cublasStatus_t cublasSetPointerMode(cublasHandle_t handle, cublasPointerMode_t mode) {
    return with_context(handle, [&] { handle->pointers = mode; });
}
cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void* /*memory*/, size_t /*bytes*/) {
    return with_context(handle, [] {});
}
cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode) {
    return with_context(handle, [&] { handle->math = mode; });
}
cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t* mode) {
    return with_context(handle, [&] { *mode = handle->math; });
}

const char* cublasGetStatusName(cublasStatus_t status) {
    switch (status) {
        case CUBLAS_STATUS_SUCCESS: return "CUBLAS_STATUS_SUCCESS";
        case CUBLAS_STATUS_NOT_INITIALIZED: return "CUBLAS_STATUS_NOT_INITIALIZED";
        case CUBLAS_STATUS_INVALID_VALUE: return "CUBLAS_STATUS_INVALID_VALUE";
        case CUBLAS_STATUS_MAPPING_ERROR: return "CUBLAS_STATUS_MAPPING_ERROR";
        case CUBLAS_STATUS_EXECUTION_FAILED: return "CUBLAS_STATUS_EXECUTION_FAILED";
        case CUBLAS_STATUS_NOT_SUPPORTED: return "CUBLAS_STATUS_NOT_SUPPORTED";
        default: return "CUBLAS_STATUS_INTERNAL_ERROR";
    }
}
const char* cublasGetStatusString(cublasStatus_t status) { return cublasGetStatusName(status); }

cublasStatus_t cublasSetVector(int n, int size, const void* from, int from_step, void* to, int to_step) {
    return copy_matrix(1, n, size, from, from_step, to, to_step, cudaMemcpyHostToDevice);
}
cublasStatus_t cublasGetVector(int n, int size, const void* from, int from_step, void* to, int to_step) {
    return copy_matrix(1, n, size, from, from_step, to, to_step, cudaMemcpyDeviceToHost);
}
cublasStatus_t cublasSetMatrix(int rows, int columns, int size, const void* from, int from_step, void* to,
                               int to_step) {
    return copy_matrix(rows, columns, size, from, from_step, to, to_step, cudaMemcpyHostToDevice);
}
cublasStatus_t cublasGetMatrix(int rows, int columns, int size, const void* from, int from_step, void* to,
                               int to_step) {
    return copy_matrix(rows, columns, size, from, from_step, to, to_step, cudaMemcpyDeviceToHost);
}
}
// NOLINTEND(readability-identifier-naming, bugprone-macro-parentheses)
