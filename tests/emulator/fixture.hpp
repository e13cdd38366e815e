#pragma once

#include <gtest/gtest.h>

#include "emulator/emulator.hpp"
#include "support/errors.hpp"
#include "support/kernels.hpp"

namespace gridlens::test {

[[nodiscard]] const Device& h200();
[[nodiscard]] Capture emulate(const Job& job, std::uint32_t seed = 0);

[[nodiscard]] inline Value ints(const std::string& name, std::uint32_t count) {
    return buffer(name, {Scalar::i32, {count}});
}

/// value(0) to value(count - 1).
template <typename Value>
[[nodiscard]] auto table_of(int count, Value value) {
    std::vector<decltype(value(0))> values;
    values.reserve(count);
    for (int i = 0; i < count; ++i) values.push_back(value(i));
    return values;
}

/// The number of the line that has `marker`, in a file of kernels/.
[[nodiscard]] int line_of(const std::string& file, const std::string& marker);

/// Runs each test on the optimised PTX and on the PTX as written.
class BothBuilds : public testing::TestWithParam<bool> {
protected:
    [[nodiscard]] Job job_of(const std::string& file, const std::string& kernel, const Launch& launch,
                             const std::vector<Value>& arguments) const;

    /// What a kernel leaves in its one parameter, `count` ints. It must not fault.
    [[nodiscard]] std::vector<int> output_of(const std::string& file, const std::string& kernel, const Launch& launch,
                                             std::uint32_t count) const;
};

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name being declared.
#define GRIDLENS_ON_BOTH_BUILDS(Suite)                         \
    using Suite = BothBuilds;                                  \
    INSTANTIATE_TEST_SUITE_P(Emulator, Suite, testing::Bool(), \
                             [](const auto& build) { return build.param ? "as_written" : "optimised"; })
// NOLINTEND(bugprone-macro-parentheses)

}  // namespace gridlens::test
