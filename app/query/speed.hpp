#pragma once

#include <optional>
#include <string>
#include <vector>

#include "capture/analysis.hpp"
#include "capture/capture.hpp"
#include "core/text.hpp"

// A launch's cost, in figures and words.
namespace gridlens {

/// The capture's own, or else that which the emulator worked out for it; null if neither.
[[nodiscard]] const Cost* cost_of(const Capture& capture, const Analysis* analysis);

/// Each time that is known, with its kind: "12.1 µs measured without probes; 11.0 µs modelled".
[[nodiscard]] std::string times_words(const Capture& capture, const Analysis& analysis);

/// "DRAM", "L1 and L2", "instructions".
[[nodiscard]] std::string_view title_of(Bound bound);
/// What bounds the launch and why, in a sentence.
[[nodiscard]] std::string bound_words(const Cost& cost, const Capture& capture);
/// "line 12 (71%), line 9 (20%)"; empty where no line is to blame.
[[nodiscard]] std::string costly_lines_words(const Cost& cost);

/// A launch against its device's peaks. Rates are in GFLOP/s and GB/s.
struct Roofline {
    Roofline(const Cost& cost, const Device& device);

    /// The most that a kernel with so many FLOP for each byte of DRAM can reach.
    [[nodiscard]] double roof_at(double flop_per_byte) const { return std::min(peak, flop_per_byte * bandwidth); }

    double peak, bandwidth;
    double intensity, asked_intensity;  ///< FLOP for each byte of DRAM, and for each that threads ask for.
    bool is_double, is_tensor;          ///< Most of its arithmetic, and so the peak.
};

/// What differs most from one kernel to the next, such as "8.0× fewer bytes through L1"; at most three things.
[[nodiscard]] std::string change_words(const Cost& before, const Cost& after);

}  // namespace gridlens
