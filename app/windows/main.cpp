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
    const bool errors_seen = connect_streams();

    std::vector<std::string> words;
    for (const wchar_t* word : std::span(argv, argc)) words.push_back(win32::narrow(word));
    std::vector<char*> pointers;
    pointers.reserve(words.size() + 1);
    for (std::string& word : words) pointers.push_back(word.data());
    pointers.push_back(nullptr);

    return cli::run(argc, pointers.data(), [=](const std::string& message) {
        if (!errors_seen)
            MessageBoxW(nullptr, win32::wide(message).c_str(), L"gridlens", MB_OK | MB_ICONERROR | MB_SETFOREGROUND);
    });
}
