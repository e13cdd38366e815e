#pragma once

#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "setup/setup.hpp"

// The one way between text and a Setup, for the command line, lessons and examples alike.
namespace gridlens {

struct SetupOption {
    enum class Group { launch, compiling, place, checks, reference, drawn };

    std::string_view name;  ///< "--block".
    std::string_view form;  ///< "X[,Y[,Z]]"; empty for a flag.
    Group group;
    std::string_view help;
    /// Throws an Error for a value that cannot be.
    void (*read)(Setup& setup, std::string_view value);
    /// A value for each time that the option must be given to say the same; a flag's is empty.
    std::vector<std::string> (*print)(const Setup& setup);
};

[[nodiscard]] std::span<const SetupOption> setup_options();

/// By its name, which must be one of those.
[[nodiscard]] const SetupOption& setup_option(std::string_view name);

/// The source and the options that repeat the set-up.
[[nodiscard]] std::vector<std::string> setup_words(const Setup& setup);

/// Those as a `gridlens run …` line, quoted for a shell.
[[nodiscard]] std::string launch_command(const Setup& setup);

// Readers for other options too. Each throws an Error that quotes the text.

[[nodiscard]] std::uint32_t read_whole(std::string_view text, std::uint32_t least = 0, std::uint32_t most = UINT32_MAX);
[[nodiscard]] double read_real(std::string_view text, double least = 0);
/// NAME=VALUE.
[[nodiscard]] std::pair<std::string, std::string> read_named(std::string_view text);
/// The position of the text among the names.
[[nodiscard]] std::size_t read_choice(std::string_view text, std::span<const std::string_view> names);

}  // namespace gridlens
