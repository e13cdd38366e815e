#include "cli/cli.hpp"

int main(int argc, char** argv) { return gridlens::cli::run(argc, argv); }
