// Times the real window. docs/speed.md has the commands and their results.
#include <cstdio>
#include <string>
#include <vector>

#include "bench.hpp"
#include "core/text.hpp"

namespace gridlens {
namespace {

void run(const std::vector<std::string>& arguments) {
    if (arguments.size() == 1 && arguments[0] == "start") return compare_starts();
    if (arguments.size() == 2 && arguments[0] == "child") return report_start(arguments[1]);
    if (arguments.size() == 2 && arguments[0] == "steps") return compare_steps(parse_dim3(arguments[1], "WINDOW"));
    if (arguments.size() != 3 || (arguments[0] != "frames" && arguments[0] != "change"))
        throw Error(
            "usage: window_benchmark start | steps WINDOW | frames DATA WINDOW | change DATA WINDOW, with sizes such "
            "as 1920x1080");
    const Dim3 data = parse_dim3(arguments[1], "DATA"), window = parse_dim3(arguments[2], "WINDOW");
    arguments[0] == "frames" ? compare_frames(data, window) : compare_changes(data, window);
}

}  // namespace
}  // namespace gridlens

int main(int count, char** arguments) try {
    gridlens::run({arguments + 1, arguments + count});
    return 0;
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    std::fputc('\n', stderr);
    return 2;
}
