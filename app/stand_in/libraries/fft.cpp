#include <complex>
#include <deque>
#include <mutex>
#include <numeric>
#include <optional>
#include <unsupported/Eigen/FFT>

#include "stand_in/include/cufft.h"
#include "stand_in/libraries/library_call.hpp"

namespace {

using Complex = std::complex<double>;

struct FftPlan {
    /// Where the items of one side lie; with no sizes, one after another.
    struct Layout {
        std::vector<int> sizes;
        std::size_t stride = 1, distance = 0;
    };
    std::vector<int> sizes;  ///< The slowest first.
    cufftType type;
    std::size_t batch;
    Layout in, out;
    cudaStream_t stream = nullptr;
};

std::mutex plans_mutex;
std::deque<std::optional<FftPlan>> plans;

FftPlan* plan_at(cufftHandle handle) {
    const std::lock_guard lock(plans_mutex);
    return handle >= 1 && handle <= std::ssize(plans) && plans[handle - 1] ? &*plans[handle - 1] : nullptr;
}

cufftResult add_plan(cufftHandle* handle, FftPlan plan) {
    if (plan.sizes.empty() || plan.batch - 1 > INT32_MAX || *std::ranges::min_element(plan.sizes) < 1)
        return CUFFT_INVALID_SIZE;
    const std::lock_guard lock(plans_mutex);
    plans.emplace_back(std::move(plan));
    *handle = static_cast<int>(plans.size());
    return CUFFT_SUCCESS;
}

/// Of each item of the batch, in order. Rows have `length` items, and room for `room` unless the layout says otherwise.
std::vector<std::size_t> places_in(const FftPlan& plan, FftPlan::Layout layout, int length, int room) {
    if (layout.sizes.empty()) {
        layout = {plan.sizes};
        layout.sizes.back() = room;
        layout.distance = std::reduce(layout.sizes.begin(), layout.sizes.end(), std::size_t{1}, std::multiplies());
    }
    std::vector<std::size_t> one{0}, all;
    for (std::size_t axis = 0; axis < plan.sizes.size(); ++axis) {
        for (const std::size_t outer : std::exchange(one, {})) {
            for (int i = 0; i < (axis + 1 == plan.sizes.size() ? length : plan.sizes[axis]); ++i)
                one.push_back(outer * layout.sizes[axis] + i);
        }
    }
    for (std::size_t each = 0; each < plan.batch; ++each) {
        for (const std::size_t place : one) all.push_back(each * layout.distance + place * layout.stride);
    }
    return all;
}

/// Transforms every line of `length` items, which lie `step` apart.
void transform_lines(std::vector<Complex>& items, std::size_t length, std::size_t step, bool inverse) {
    Eigen::FFT<double> fft;
    fft.SetFlag(Eigen::FFT<double>::Unscaled);
    std::vector<Complex> line(length), result(length);
    for (std::size_t number = 0; length > 1 && number < items.size() / length; ++number) {
        Complex* const first = &items[number / step * step * length + number % step];
        for (std::size_t i = 0; i < length; ++i) line[i] = first[i * step];
        const auto count = static_cast<Eigen::Index>(length);
        inverse ? fft.inv(result.data(), line.data(), count) : fft.fwd(result.data(), line.data(), count);
        for (std::size_t i = 0; i < length; ++i) first[i * step] = result[i];
    }
}

/// Cuts the rows, or completes them as those of the spectrum of real numbers.
std::vector<Complex> with_rows_of(const std::vector<Complex>& items, std::size_t from, std::size_t to) {
    std::vector<Complex> rows;
    for (std::size_t first = 0; first < items.size(); first += from) {
        for (std::size_t i = 0; i < to; ++i)
            rows.push_back(i < from ? items[first + i] : std::conj(items[first + to - i]));
    }
    return rows;
}

template <typename In, typename Out>
cufftResult execute(const char* name, cufftHandle handle, cufftType type, const In* in, Out* out, bool inverse) {
    constexpr bool from_real = std::is_floating_point_v<In>, to_real = std::is_floating_point_v<Out>;
    const FftPlan* plan = plan_at(handle);
    if (!plan) return CUFFT_INVALID_PLAN;
    if (plan->type != type) return CUFFT_INVALID_VALUE;
    const int length = plan->sizes.back(), kept = from_real || to_real ? length / 2 + 1 : length;
    const int real_room = static_cast<const void*>(in) == out ? 2 * kept : length;
    const auto sources = places_in(*plan, plan->in, from_real ? length : kept, from_real ? real_room : kept);
    const auto targets = places_in(*plan, plan->out, to_real ? length : kept, to_real ? real_room : kept);
    return gridlens::stand_in::status_of(CUFFT_EXEC_FAILED, [&] {
        const auto count = static_cast<double>(sources.size());
        const gridlens::stand_in::LibraryCall library(name, plan->stream, 5 * count * std::log2(count / plan->batch),
                                                      count * (sizeof(In) + sizeof(Out)));
        const std::vector<In> given = library.read(in, std::ranges::max(sources) + 1);
        std::vector<Complex> items(sources.size());
        for (std::size_t i = 0; i < items.size(); ++i) {
            if constexpr (from_real) {
                items[i] = given[sources[i]];
            } else {
                items[i] = {given[sources[i]].x, given[sources[i]].y};
            }
        }
        std::size_t step = from_real ? length : kept;
        for (std::size_t axis = plan->sizes.size() - 1; axis-- > 0; step *= plan->sizes[axis])
            transform_lines(items, plan->sizes[axis], step, inverse);
        if (to_real) items = with_rows_of(items, kept, length);
        transform_lines(items, length, 1, inverse);
        if (from_real) items = with_rows_of(items, length, kept);

        const std::size_t span = std::ranges::max(targets) + 1;
        std::vector<Out> results = span > targets.size() ? library.read(out, span) : std::vector<Out>(span);
        for (std::size_t i = 0; i < items.size(); ++i) {
            if constexpr (to_real) {
                results[targets[i]] = static_cast<Out>(items[i].real());
            } else {
                results[targets[i]].x = items[i].real();
                results[targets[i]].y = items[i].imag();
            }
        }
        library.write(out, results.data(), span);
    });
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

cufftResult cufftPlan1d(cufftHandle* plan, int x, cufftType type, int batch) {
    return add_plan(plan, {{x}, type, static_cast<std::size_t>(batch)});
}
cufftResult cufftPlan2d(cufftHandle* plan, int x, int y, cufftType type) { return add_plan(plan, {{x, y}, type, 1}); }
cufftResult cufftPlan3d(cufftHandle* plan, int x, int y, int z, cufftType type) {
    return add_plan(plan, {{x, y, z}, type, 1});
}
cufftResult cufftPlanMany(cufftHandle* plan, int rank, int* sizes, int* in_sizes, int in_stride, int in_distance,
                          int* out_sizes, int out_stride, int out_distance, cufftType type, int batch) {
    if (rank < 1 || rank > 3) return CUFFT_INVALID_SIZE;
    const auto layout = [&](const int* room, std::size_t stride, std::size_t distance) {
        return room ? FftPlan::Layout{{room, room + rank}, stride, distance} : FftPlan::Layout{};
    };
    return add_plan(plan, {{sizes, sizes + rank},
                           type,
                           static_cast<std::size_t>(batch),
                           layout(in_sizes, in_stride, in_distance),
                           layout(out_sizes, out_stride, out_distance)});
}
cufftResult cufftSetStream(cufftHandle plan, cudaStream_t stream) {
    if (!plan_at(plan)) return CUFFT_INVALID_PLAN;
    plan_at(plan)->stream = stream;
    return CUFFT_SUCCESS;
}
cufftResult cufftDestroy(cufftHandle plan) {
    if (!plan_at(plan)) return CUFFT_INVALID_PLAN;
    const std::lock_guard lock(plans_mutex);
    plans[plan - 1].reset();
    return CUFFT_SUCCESS;
}

cufftResult cufftExecC2C(cufftHandle plan, cufftComplex* in, cufftComplex* out, int direction) {
    return execute(__func__, plan, CUFFT_C2C, in, out, direction == CUFFT_INVERSE);
}
cufftResult cufftExecR2C(cufftHandle plan, cufftReal* in, cufftComplex* out) {
    return execute(__func__, plan, CUFFT_R2C, in, out, false);
}
cufftResult cufftExecC2R(cufftHandle plan, cufftComplex* in, cufftReal* out) {
    return execute(__func__, plan, CUFFT_C2R, in, out, true);
}
cufftResult cufftExecZ2Z(cufftHandle plan, cufftDoubleComplex* in, cufftDoubleComplex* out, int direction) {
    return execute(__func__, plan, CUFFT_Z2Z, in, out, direction == CUFFT_INVERSE);
}
cufftResult cufftExecD2Z(cufftHandle plan, cufftDoubleReal* in, cufftDoubleComplex* out) {
    return execute(__func__, plan, CUFFT_D2Z, in, out, false);
}
cufftResult cufftExecZ2D(cufftHandle plan, cufftDoubleComplex* in, cufftDoubleReal* out) {
    return execute(__func__, plan, CUFFT_Z2D, in, out, true);
}
}
// NOLINTEND(readability-identifier-naming)
