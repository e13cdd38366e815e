#pragma once

namespace gridlens::cli {

/// Carries out a command line and returns the exit status.
int run(int argc, char** argv);

}  // namespace gridlens::cli
