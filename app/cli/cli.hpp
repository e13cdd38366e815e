#pragma once

#include <functional>
#include <string>

namespace gridlens::cli {

/// Carries out a command line and returns the exit status. `on_failure` is given the message, once it has been printed.
int run(int argc, char** argv, const std::function<void(const std::string&)>& on_failure = {});

}  // namespace gridlens::cli
