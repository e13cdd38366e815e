#pragma once

#include <optional>
#include <span>
#include <string>

#include "capture/analysis.hpp"
#include "capture/capture.hpp"

namespace gridlens {

/// One of several kernels that ran on the same data, without its records.
struct Contender {
    std::string name;
    std::string problem;  ///< Why it did not run; nothing below is set then.
    Launch launch;
    std::string device;
    std::optional<Cost> cost;
    std::optional<std::uint64_t> plain_ns;
    std::string error;       ///< The kind of its gravest finding, if that is an error.
    std::string difference;  ///< Of its result from the first kernel's; empty where they agree.
};

[[nodiscard]] Contender contender_of(std::string name, const Capture& capture, const Analysis& analysis);

/// Which times the kernels are held against each other by: never some of one kind and some of the other.
enum class TimeKind { modelled, measured };

/// The measured ones, if there are any, unless a kernel without an error has only a modelled time.
[[nodiscard]] TimeKind time_kind_of(std::span<const Contender> all);
[[nodiscard]] constexpr std::string_view name_of(TimeKind kind) {
    return kind == TimeKind::measured ? "measured" : "modelled";
}
[[nodiscard]] std::optional<double> time_of(const Contender& contender, TimeKind kind);
/// How many times as fast as the first the second is; empty where either has no time.
[[nodiscard]] std::optional<double> speed_up(const Contender& from, const Contender& to, TimeKind kind);

/// "4.1× as fast, modelled; 8.0× fewer bytes through L1"; empty for the first.
[[nodiscard]] std::string step_words(std::span<const Contender> all, std::size_t index);
/// "same result", "other result", "race"; for the first, which the others are held against, "reference".
[[nodiscard]] std::string result_word(std::span<const Contender> all, std::size_t index);

}  // namespace gridlens
