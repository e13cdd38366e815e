#include "streams.hpp"

#include <fcntl.h>
#include <io.h>

#include <csignal>
#include <cstdio>
#include <string>

#include "core/windows/win32.hpp"

namespace gridlens {
namespace {

constexpr DWORD most_unseen = 16 << 10;
HANDLE unseen = nullptr;  ///< The end of a pipe that standard error leads into.

bool leads_somewhere(DWORD stream) { return GetFileType(GetStdHandle(stream)) != FILE_TYPE_UNKNOWN; }

void keep_errors() {
    HANDLE written = nullptr;
    DWORD mode = PIPE_NOWAIT;  // Nothing empties the pipe before the end.
    if (!CreatePipe(&unseen, &written, nullptr, most_unseen)) return;
    SetNamedPipeHandleState(written, &mode, nullptr, nullptr);
    const int descriptor = _open_osfhandle(reinterpret_cast<intptr_t>(written), _O_WRONLY);
    _dup2(descriptor, _fileno(stderr));
    _close(descriptor);
    std::signal(SIGABRT, [](int) { show_unseen_errors(); });  // NOLINT(bugprone-signal-handler): abort calls it.
}

}  // namespace

void connect_streams() {
    const bool has_output = leads_somewhere(STD_OUTPUT_HANDLE), has_errors = leads_somewhere(STD_ERROR_HANDLE);
    const bool has_console = AttachConsole(ATTACH_PARENT_PROCESS) != 0;
    const char* const otherwise = has_console ? "CONOUT$" : "NUL";
    // A console tells what it is only to those who may also read it.
    if (!has_output) std::freopen(otherwise, "w+", stdout);
    if (!has_errors) std::freopen(otherwise, "w+", stderr);
    if (!has_errors && !has_console) keep_errors();
    for (std::FILE* stream : {stdout, stderr}) _setmode(_fileno(stream), _O_BINARY);
    std::setvbuf(stderr, nullptr, _IONBF, 0);
}

void show_unseen_errors() {
    std::string text(most_unseen, '\0');
    DWORD size = 0;
    if (!unseen || !PeekNamedPipe(unseen, text.data(), most_unseen, &size, nullptr, nullptr) || size == 0) return;
    text.resize(size);
    MessageBoxW(nullptr, win32::wide(text).c_str(), L"gridlens", MB_OK | MB_ICONERROR | MB_SETFOREGROUND);
}

}  // namespace gridlens
