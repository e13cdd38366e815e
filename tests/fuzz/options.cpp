#include "cli/options.hpp"

#include "core/error.hpp"
#include "core/text.hpp"
#include "fuzz/targets.hpp"

namespace gridlens::fuzz {

void options(std::string_view input) {
    std::vector<std::string> words{"gridlens"};
    for (const std::string_view word : split(trim(input), " ")) words.emplace_back(word);
    std::vector<char*> pointers;
    pointers.reserve(words.size());
    for (std::string& word : words) pointers.push_back(word.data());

    const cli::Request request = cli::parse_command_line(static_cast<int>(pointers.size()), pointers.data());
    if (request.status.value_or(0) != 0) throw Error("the command line was refused");
    const Setup& setup = request.options.setup;
    require(setup.time_limit_s.value_or(1) > 0 && setup.tolerance.value_or(0) >= 0 && setup.sms != 0U);
    require(setup.engine <= EngineChoice::emulator);
    require(!name_of(request.options.colouring.value_or(Colouring::block)).empty());
}

}  // namespace gridlens::fuzz
