#include <span>
#include <string>
#include <vector>

#include "cli/cli.hpp"
#include "core/windows/win32.hpp"
#include "streams.hpp"

/// On a laptop with two GPUs, NVIDIA's driver gives OpenGL to its own where it finds this, and interop needs that.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" __declspec(dllexport) const DWORD NvOptimusEnablement = 1;

int wmain(int argc, wchar_t** argv) {
    using namespace gridlens;
    SetErrorMode(SEM_FAILCRITICALERRORS);  // An empty card reader gives an error, and no dialog.
    connect_streams();

    std::vector<std::string> words;
    for (const wchar_t* word : std::span(argv, argc)) words.push_back(win32::narrow(word));
    std::vector<char*> pointers;
    pointers.reserve(words.size() + 1);
    for (std::string& word : words) pointers.push_back(word.data());
    pointers.push_back(nullptr);

    const int status = cli::run(argc, pointers.data());
    if (status != 0) show_unseen_errors();
    return status;
}
