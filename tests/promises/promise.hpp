#pragma once

#include <map>

#include "cli/command.hpp"
#include "toolchain/process.hpp"

// What a release has promised to scripts, lessons and saved files. Later versions may add to it, so these tests ask
// for what must be there and never for the absence of more. Wording, modelled times and modelled SMs are not promised.
namespace gridlens::test {

using Numbers = std::vector<double>;

/// Whether `value` has all that `pattern` has. An object may have further fields. "#int", "#text" and "#bool" stand
/// for any value of that type, and ["#each", P] for an array, not empty, whose items all hold P.
[[nodiscard]] testing::AssertionResult holds_json(const Json& value, const Json& pattern, const std::string& path = "");
[[nodiscard]] testing::AssertionResult holds(const Json& value, std::string_view pattern);

/// The words between spaces and line ends.
[[nodiscard]] Words words_of(std::string_view text);
[[nodiscard]] Words joined(Words first, const Words& second);

[[nodiscard]] Numbers numbers_in(const std::filesystem::path& npy);
/// `formula` of 0, 1, 2…
[[nodiscard]] Numbers tabulated(int count, const std::function<double(int)>& formula);

/// A file that release 0.1.0 saved or read.
[[nodiscard]] std::string released(const std::string& name);

/// The built program, for a user with no settings, presets or lessons and an empty folder to work in.
class Promise : public testing::Test {
protected:
    [[nodiscard]] ProcessResult command(const Words& words) const;
    /// What a command prints; it must end with status 0.
    [[nodiscard]] std::string output(const Words& words) const;
    /// The report of `gridlens run` on the emulator.
    Json run(const Words& words) const;
    /// The same for a kernel of promises/kernels.cu, as one thread.
    Json run_kernel(const std::string& name, const Words& words = {}) const;
    /// The bytes of a small PNG from `gridlens run`.
    [[nodiscard]] std::string drawn(const Words& words) const;

    [[nodiscard]] std::string file(const std::string& name) const { return folder_.path() / name; }
    /// Writes a file, and the folders above it. Returns its path.
    std::string put(const std::string& name, std::string_view contents) const;

private:
    TemporaryDirectory folder_;

protected:
    std::map<std::string, std::string> variables{{"XDG_CONFIG_HOME", file("config")}};
};

}  // namespace gridlens::test
