#pragma once

#include <fmt/format.h>

#include "cli/command.hpp"
#include "lesson/exercises/exercise_file.hpp"
#include "run/judge.hpp"

namespace gridlens::test {

/// The lines of this file are part of the tests.
inline const std::string doubling = R"(# Double it
> kernel twice
> size n=1
> size n=100
> arg in=[n]:random
> arg out=[n]
> budget load-sectors <= 2 * reference

Store twice each number.

## Hint
Multiply.

## Starter
```cuda
__global__ void twice(const int* in, int* out, int n) {
}
//! block: 32
```

## Reference
```cuda
__global__ void twice(const int* in, int* out, int n) {
    int secret_index = blockIdx.x * blockDim.x + threadIdx.x;
    if (secret_index < n) out[secret_index] = 2 * in[secret_index];
}
//! block: 32
```
)";

/// A solution to that, with more to do before its store.
inline std::string doubler(const std::string& before = "") {
    return "__global__ void twice(const int* in, int* out, int n) {\n"
           "    int i = blockIdx.x * blockDim.x + threadIdx.x;\n    " +
           before + "\n    if (i < n) out[i] = in[i] + in[i];\n}\n//! block: 64\n";
}

inline std::string replaced(std::string text, const std::string& old, const std::string& with) {
    const std::size_t at = text.find(old);
    EXPECT_NE(at, std::string::npos) << old;
    return at == std::string::npos ? text : text.replace(at, old.size(), with);
}

inline testing::AssertionResult passes(const Json& row) {
    return row.at("passed") && row.at("reasons").empty() && row.at("score") == 100 ? testing::AssertionSuccess()
                                                                                   : testing::AssertionFailure() << row;
}

inline testing::AssertionResult fails_for(const Json& row, const std::string& kind,
                                          std::initializer_list<std::string_view> words = {}) {
    for (const std::string reason : row.at("reasons")) {
        if (!row.at("passed") && row.at("score") < 100 && reason.starts_with(kind)) return mentions(reason, words);
    }
    return testing::AssertionFailure() << "not for " << kind << ": " << row;
}

/// A teacher's folder, and the built program.
class ClassFolder {
public:
    [[nodiscard]] std::string file(const std::string& name) const { return folder_.path() / name; }

    std::string put(const std::string& name, std::string_view contents) const {
        create_directories(std::filesystem::path(file(name)).parent_path());
        write_file(file(name), contents);
        return file(name);
    }

    [[nodiscard]] ProcessResult command(Words words) const {
        words.insert(words.begin(), executable_path().replace_filename("gridlens"));
        return run_process(words, {}, std::chrono::minutes(9), variables);
    }

    /// The rows. The exit status must agree with them.
    [[nodiscard]] Json grade(const std::string& exercise, Words more) const {
        more.insert(more.begin(), {"grade", exercise, "--json"});
        const ProcessResult result = command(more);
        if (result.status > 1) throw Error(result.errors);
        Json rows = Json::parse(result.output).at("submissions");
        EXPECT_EQ(result.status == 0, std::all_of(rows.begin(), rows.end(), passes));
        return rows;
    }

private:
    TemporaryDirectory folder_;

public:
    std::map<std::string, std::string> variables{{"XDG_CONFIG_HOME", file("config")}};
};

}  // namespace gridlens::test
