#pragma once

#include <gtest/gtest.h>

#include <initializer_list>
#include <string>
#include <string_view>

#include "core/error.hpp"

namespace gridlens::test {

[[nodiscard]] inline testing::AssertionResult mentions(std::string_view text,
                                                       std::initializer_list<std::string_view> words) {
    for (const std::string_view word : words) {
        if (text.find(word) == std::string_view::npos) {
            return testing::AssertionFailure() << "no '" << word << "' in: " << text;
        }
    }
    return testing::AssertionSuccess();
}

/// Whether `action` throws an Error whose message has all the words.
template <typename Action>
[[nodiscard]] testing::AssertionResult refuses(const Action& action, std::initializer_list<std::string_view> words) {
    try {
        static_cast<void>(action());
    } catch (const Error& error) {
        return mentions(error.what(), words);
    }
    return testing::AssertionFailure() << "nothing was refused";
}

}  // namespace gridlens::test
