// Copied as nvcc.exe, ptxas.exe and vswhere.exe, it has toolkit.py do their work, through files in MOCK_TOOL_FOLDER.
// Like nvcc, it knows only the system's code page.
#include <windows.h>

#include <fcntl.h>
#include <io.h>
#include <process.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>

namespace {

std::string variable(const char* name) {
    const char* value = std::getenv(name);
    return value ? value : "";
}

/// As Visual Studio's helpers do, it keeps its parent's streams and never ends. Its file grows while it lives.
[[noreturn]] void linger(const std::string& file) {
    for (std::FILE* sign = std::fopen(file.c_str(), "ab");; Sleep(20)) {
        std::fputc('.', sign);
        std::fflush(sign);
    }
}

}  // namespace

int main(int argc, char** argv) {
    const std::string folder = variable("MOCK_TOOL_FOLDER") + "\\";
    if (argc == 2 && std::strcmp(argv[1], "--linger") == 0) linger(folder + "alive");
    if (!variable("MOCK_TOOL_LINGERS").empty()) {
        _spawnl(_P_NOWAIT, argv[0], "helper", "--linger", nullptr);
        while (_access((folder + "alive").c_str(), 0) != 0) Sleep(10);
    }

    const std::string stem = folder + std::to_string(GetCurrentProcessId()) + "-" + std::to_string(GetTickCount64());
    std::FILE* request = std::fopen((stem + ".part").c_str(), "wb");
    std::fprintf(request, "%d\n%s\n", IsWindowVisible(GetConsoleWindow()), variable("TMP").c_str());
    for (int i = 0; i < argc; ++i) std::fprintf(request, "%s\n", argv[i]);
    std::fclose(request);
    std::rename((stem + ".part").c_str(), (stem + ".request").c_str());

    // The reply is the exit status as one byte, then the output.
    std::FILE* reply = nullptr;
    while (!(reply = std::fopen((stem + ".reply").c_str(), "rb"))) Sleep(10);
    const int status = std::fgetc(reply);
    _setmode(_fileno(stdout), _O_BINARY);
    for (int byte = 0; (byte = std::fgetc(reply)) != EOF;) std::putchar(byte);
    return status;
}
