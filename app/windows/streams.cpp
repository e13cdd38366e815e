#include "streams.hpp"

#include <fcntl.h>
#include <io.h>

#include <cstdio>

#include "core/windows/win32.hpp"

namespace gridlens {
namespace {

bool leads_somewhere(DWORD stream) { return GetFileType(GetStdHandle(stream)) != FILE_TYPE_UNKNOWN; }

}  // namespace

bool connect_streams() {
    const bool has_output = leads_somewhere(STD_OUTPUT_HANDLE), has_errors = leads_somewhere(STD_ERROR_HANDLE);
    const bool has_console = AttachConsole(ATTACH_PARENT_PROCESS) != 0;
    const char* const otherwise = has_console ? "CONOUT$" : "NUL";
    // A console tells what it is only to those who may also read it.
    if (!has_output) std::freopen(otherwise, "w+", stdout);
    if (!has_errors) std::freopen(otherwise, "w+", stderr);
    for (std::FILE* stream : {stdout, stderr}) _setmode(_fileno(stream), _O_BINARY);
    std::setvbuf(stderr, nullptr, _IONBF, 0);
    return has_errors || has_console;
}

}  // namespace gridlens
