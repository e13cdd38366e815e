#pragma once

#include <gtest/gtest.h>

#include <memory>
#include <string>
#include <vector>

#include "engine/gpu_engine.hpp"
#include "support/kernels.hpp"

namespace gridlens::test {

enum class Where { emulator, gpu };
/// Races, and the fused and approximate instructions of a real GPU, change what buffers hold but not who wrote them.
enum class Values { same, may_differ };

/// A launch of a kernel from a file in tests/gpu/kernels.
[[nodiscard]] Job job_of(const std::string& file, const std::string& kernel, const Launch& launch,
                         const std::vector<Value>& arguments, bool as_written = false);

[[nodiscard]] Value ints(const std::string& name, std::uint32_t count);
/// Element i holds i.
[[nodiscard]] Value counting(const std::string& name, std::uint32_t count);

/// Runs each test with the probed PTX in the emulator, and again on the GPU where there is one.
class Probes : public testing::TestWithParam<Where> {
protected:
    void SetUp() override;

    [[nodiscard]] std::unique_ptr<Engine> open(gpu::Risk risk) const;
    [[nodiscard]] Capture run(const Job& job);
    /// Also expects all that the emulator records of the unprobed kernel, SMs and times apart.
    Capture run_and_compare(const Job& job, Values values = Values::same);

private:
    std::unique_ptr<Engine> engine_;
};

/// For what only a real device can show.
class OnGpu : public testing::Test {
protected:
    void SetUp() override;

    std::unique_ptr<gpu::GpuEngine> engine_;
    Progress progress_;
};

/// Expects one right record for each thread, and counts that are those of the host's reductions.
void expect_consistent(const Capture& capture);

}  // namespace gridlens::test
