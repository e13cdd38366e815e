#pragma once

#include <string>
#include <vector>

#include "core/files.hpp"
#include "core/json.hpp"
#include "core/system.hpp"
#include "support/errors.hpp"
#include "support/has_gpu.hpp"
#include "support/kernels.hpp"
#include "toolchain/process.hpp"

namespace gridlens::test {

using Words = std::vector<std::string>;

/// Runs the built program.
inline ProcessResult gridlens(Words words) {
    words.insert(words.begin(), executable_path().replace_filename("gridlens"));
    return run_process(words);
}

/// The report of `gridlens run` on the emulator.
inline Json report(Words words) {
    words.insert(words.begin(), {"run", "--json", "--engine", "emulator"});
    const ProcessResult result = gridlens(words);
    EXPECT_LT(result.status, 2) << result.errors;
    return Json::parse(result.output);
}

inline testing::AssertionResult refused(const Words& words, std::initializer_list<std::string_view> phrases) {
    const ProcessResult result = gridlens(words);
    if (result.status != 2) return testing::AssertionFailure() << "status " << result.status << ": " << result.output;
    return mentions(result.errors, phrases);
}

}  // namespace gridlens::test
