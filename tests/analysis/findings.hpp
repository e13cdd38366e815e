#pragma once

#include "capture/verdict.hpp"
#include "core/text.hpp"
#include "run/runner.hpp"
#include "support/errors.hpp"
#include "support/kernels.hpp"

namespace gridlens {

class Findings : public testing::Test {
protected:
    /// The kinds of the errors and warnings of a kernel in `file`, run in blocks of 64.
    std::string kinds(const std::string& kernel, std::uint32_t blocks, std::string_view arguments,
                      std::optional<std::uint32_t> shared = {}) {
        gridlens::Setup setup{
            .source = test::test_file(file), .kernel = kernel, .grid = Dim3{blocks}, .block = Dim3{64}};
        setup.shared_bytes = shared;
        setup.engine = EngineChoice::emulator;
        for (const std::string_view argument : split(arguments, " ")) {
            setup.arguments.emplace(split(argument, "=")[0], split(argument, "=")[1]);
        }
        return kinds(setup);
    }

    std::string kinds(const gridlens::Setup& setup) {
        Progress progress;
        const Outcome outcome = runner_.run(setup, progress);
        analysis = analyze(setup, outcome, progress);
        EXPECT_TRUE(analysis->memory) << testing::PrintToString(analysis->remarks);
        found = all_findings(*outcome.capture, *analysis);
        std::string text;
        for (const Finding& finding : found) {
            if (severity_of(finding.kind) != Severity::note)
                text.append(text.empty() ? "" : " ").append(name_of(finding.kind));
        }
        return text;
    }

    [[nodiscard]] testing::AssertionResult says(std::initializer_list<std::string_view> words) const {
        return test::mentions(found.empty() ? "" : found[0].message, words);
    }

    std::string file = "analysis/kernels.cu";
    std::shared_ptr<const Analysis> analysis;
    std::vector<Finding> found;

private:
    Runner runner_;
};

}  // namespace gridlens
