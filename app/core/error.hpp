#pragma once

#include <source_location>
#include <stdexcept>
#include <string>
#include <utility>

namespace gridlens {

/// Bad input, or something the machine lacks. The message names the cause and, where there is one, the next step.
/// A bug in the user's kernel is not an Error but a Finding.
class Error : public std::runtime_error {
public:
    explicit Error(const std::string& message, std::string subject = {})
        : std::runtime_error(message), subject_(std::move(subject)) {}

    /// The setting at fault, so that the window can put the message beside its control:
    /// "grid", "block", "shared", "kernel", "source", "engine", "device", "arg NAME", or empty.
    [[nodiscard]] const std::string& subject() const { return subject_; }

private:
    std::string subject_;
};

/// Thrown out of work that was asked to stop.
class Cancelled : public std::runtime_error {
public:
    Cancelled() : std::runtime_error("cancelled") {}
};

[[noreturn]] void broken_invariant(std::source_location where = std::source_location::current());

/// Asserts one of our own invariants, in every build type.
inline void require(bool holds, std::source_location where = std::source_location::current()) {
    if (!holds) broken_invariant(where);
}

}  // namespace gridlens
