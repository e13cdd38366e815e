#include "setup/rivals.hpp"

#include "core/text.hpp"
#include "setup/examples.hpp"

namespace gridlens {

std::vector<Setup> rivals_named(std::string_view word, const Setup& shared) {
    std::vector<Setup> rivals;
    const std::vector<const Example*> rungs = rungs_of(word);
    for (const Example* rung : rungs) {
        Setup& setup = rivals.emplace_back(shared);
        setup.source = rung->name;
        if (shared.arguments.empty()) setup.arguments = rungs.front()->ladder_arguments;
    }
    if (!rungs.empty()) return rivals;

    Setup setup = shared;
    // A folder's name may hold either sign, and a kernel's two colons.
    const std::size_t at = word.rfind('@');
    if (at != std::string_view::npos && word.find_first_not_of("0123456789x,/", at + 1) == std::string_view::npos) {
        const std::string_view launch = word.substr(at + 1);
        const std::size_t slash = launch.find('/');
        if (slash != std::string_view::npos) setup.grid = parse_dim3(launch.substr(0, slash), "grid");
        setup.fit &= slash == std::string_view::npos;
        setup.block = parse_dim3(launch.substr(slash + 1), "block");
        word = word.substr(0, at);
    }
    const std::size_t colon = word.find(':', word.find_last_of("/\\") + 1);
    if (colon != std::string_view::npos) setup.kernel = word.substr(colon + 1);
    setup.source = std::string(word.substr(0, colon));
    return {setup};
}

Setup with_data_of(Setup own, const Setup& other) {
    own.arguments = other.arguments;
    own.seed = other.seed;
    own.engine = other.engine;
    own.device = other.device;
    own.sms = other.sms;
    return own;
}

bool is_same_launch(const Setup& a, const Setup& b) {
    const auto launch_of = [](const Setup& setup) {
        const Setup whole = with_defaults(setup);
        return std::tuple(whole.source, whole.edited_source, whole.kernel, whole.grid, whole.block, whole.per_thread,
                          whole.cluster, whole.cover, whole.shared_bytes, whole.defines);
    };
    return launch_of(a) == launch_of(b);
}

}  // namespace gridlens
