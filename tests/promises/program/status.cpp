#include <cstdlib>

int status_of(const char* argument) { return static_cast<int>(std::strtol(argument, nullptr, 10)); }
