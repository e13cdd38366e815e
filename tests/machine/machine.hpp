#pragma once

#include <sys/resource.h>

#include <map>

#include "core/files.hpp"
#include "core/system.hpp"
#include "support/errors.hpp"
#include "toolchain/process.hpp"

namespace gridlens::test {

namespace fs = std::filesystem;

/// A user's machine, described by variables, with a folder to work in.
class Machine : public testing::Test {
protected:
    [[nodiscard]] ProcessResult gridlens(std::vector<std::string> words) const {
        words.insert(words.begin(), executable_path().replace_filename("gridlens"));
        return run_process(words, {}, std::chrono::minutes(5), variables);
    }

    [[nodiscard]] testing::AssertionResult refused(const std::vector<std::string>& words,
                                                   std::initializer_list<std::string_view> phrases) const {
        const ProcessResult result = gridlens(words);
        if (result.status != 2)
            return testing::AssertionFailure() << "status " << result.status << ": " << result.errors;
        return mentions(result.errors, phrases);
    }

    /// The 76 × 62 example gets its report.
    [[nodiscard]] testing::AssertionResult emulates_example() const {
        return mentions(gridlens({"run", "scale"}).output, {"modelled", "4,712 working"});
    }

    [[nodiscard]] std::string file(const std::string& name) const { return folder.path() / name; }

    [[nodiscard]] std::string own_kernel(const std::string& name = "mine.cu") const {
        write_file(file(name), "__global__ void mine(int* out) { out[threadIdx.x] = 1; }\nint main() {}\n");
        return file(name);
    }

    /// Has `libcuda` report that CUDA version, and that result of cuInit.
    void use_mock_driver(const char* version, const char* init) {
        variables["LD_LIBRARY_PATH"] = executable_path().replace_filename("mock-driver");
        variables["MOCK_CUDA_VERSION"] = version;
        variables["MOCK_CUDA_INIT"] = init;
    }

    /// Nothing can be made under it, even by root, whom permissions do not stop.
    [[nodiscard]] std::string unwritable_folder() const {
        write_file(file("a file"), "");
        return file("a file");
    }

    TemporaryDirectory folder;
    std::map<std::string, std::string> variables;
};

/// While it lives, no file of this process or its children can grow past that size.
class NearlyFullDisk {
public:
    explicit NearlyFullDisk(rlim_t bytes) {
        getrlimit(RLIMIT_FSIZE, &before_);
        const rlimit limit{bytes, before_.rlim_max};
        setrlimit(RLIMIT_FSIZE, &limit);
    }
    ~NearlyFullDisk() { setrlimit(RLIMIT_FSIZE, &before_); }
    NearlyFullDisk(const NearlyFullDisk&) = delete;
    NearlyFullDisk& operator=(const NearlyFullDisk&) = delete;

private:
    rlimit before_{};
};

[[nodiscard]] inline auto entries_in(const fs::path& folder) {
    return std::distance(fs::directory_iterator(folder), {});
}

}  // namespace gridlens::test
