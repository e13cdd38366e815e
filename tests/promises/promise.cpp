#include "promises/promise.hpp"

#include "core/text.hpp"
#include "data/npy.hpp"

namespace gridlens::test {

testing::AssertionResult holds_json(const Json& value, const Json& pattern, const std::string& path) {
    const auto unless = [&](bool right) {
        if (right) return testing::AssertionSuccess();
        return testing::AssertionFailure() << path << " is " << value.dump().substr(0, 400) << ", not " << pattern;
    };
    if (pattern == "#int") return unless(value.is_number_integer());
    if (pattern == "#text") return unless(value.is_string());
    if (pattern == "#bool") return unless(value.is_boolean());
    if (pattern.is_primitive()) return unless(value == pattern && value.is_number_float() == pattern.is_number_float());
    if (value.type() != pattern.type()) return unless(false);
    if (pattern.is_object()) {
        for (const auto& [key, part] : pattern.items()) {
            const std::string inner = std::string(path).append("/").append(key);
            if (!value.contains(key)) return testing::AssertionFailure() << inner << " is missing";
            if (auto result = holds_json(value[key], part, inner); !result) return result;
        }
        return unless(true);
    }
    const bool each = !pattern.empty() && pattern[0] == "#each";
    if (each ? value.empty() : value.size() != pattern.size()) return unless(false);
    for (std::size_t i = 0; i < value.size(); ++i) {
        if (auto result = holds_json(value[i], pattern[each ? 1 : i], path + "/" + std::to_string(i)); !result)
            return result;
    }
    return unless(true);
}

testing::AssertionResult holds(const Json& value, std::string_view pattern) {
    return holds_json(value, Json::parse(pattern));
}

Words words_of(std::string_view text) {
    Words words;
    for (const std::string_view word : split(text, " \n")) {
        if (!word.empty()) words.emplace_back(word);
    }
    return words;
}

Words joined(Words first, const Words& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

Numbers numbers_in(const std::filesystem::path& npy) {
    const Tensor tensor = read_npy(npy);
    Numbers numbers;
    for (std::size_t at = 0; at < tensor.bytes.size(); at += size_of(tensor.scalar))
        numbers.push_back(load_scalar(tensor.scalar, tensor.bytes.data() + at));
    return numbers;
}

Numbers tabulated(int count, const std::function<double(int)>& formula) {
    Numbers numbers(count);
    for (int i = 0; i < count; ++i) numbers[i] = formula(i);
    return numbers;
}

std::string released(const std::string& name) { return test_file("promises/0.1.0/" + name); }

ProcessResult Promise::command(const Words& words) const {
    return run_process(joined({executable_path().replace_filename("gridlens")}, words), {}, std::chrono::minutes(3),
                       variables);
}

std::string Promise::output(const Words& words) const {
    const ProcessResult result = command(words);
    EXPECT_EQ(result.status, 0) << Json(words) << result.errors;
    return result.output;
}

Json Promise::run(const Words& words) const {
    const ProcessResult result = command(joined({"run", "--json", "--engine", "emulator"}, words));
    EXPECT_LT(result.status, 2) << Json(words) << result.errors;
    return Json::parse(result.output);
}

Json Promise::run_kernel(const std::string& name, const Words& words) const {
    return run(joined({test_file("promises/kernels.cu"), "--kernel", name, "--grid", "1", "--block", "1"}, words));
}

std::string Promise::drawn(const Words& words) const {
    std::filesystem::remove(file("drawn.png"));
    run(joined(words, {"--size", "640x400", "--png", file("drawn.png")}));
    return read_file(file("drawn.png"));
}

std::string Promise::put(const std::string& name, std::string_view contents) const {
    create_directories((folder_.path() / name).parent_path());
    write_file(file(name), contents);
    return file(name);
}

}  // namespace gridlens::test
