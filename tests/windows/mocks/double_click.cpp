// double_click COMMAND_LINE: starts it as Explorer does, with no console and no streams, and prints what a user sees.
// It dismisses a message box at once, and closes the window when its own input ends.
#include <windows.h>

#include <array>
#include <cstdio>

namespace {

HWND shown_window(DWORD process) {
    for (HWND window = nullptr; (window = FindWindowExW(nullptr, window, nullptr, nullptr));) {
        DWORD owner = 0;
        GetWindowThreadProcessId(window, &owner);
        if (owner == process && IsWindowVisible(window)) return window;
    }
    return nullptr;
}

void print_text(const char* label, HWND window) {
    std::array<wchar_t, 2048> text{};
    std::array<char, 8192> bytes{};
    SendMessageW(window, WM_GETTEXT, text.size(), reinterpret_cast<LPARAM>(text.data()));
    WideCharToMultiByte(CP_UTF8, 0, text.data(), -1, bytes.data(), bytes.size(), nullptr, nullptr);
    std::printf("%s %s\n", label, bytes.data());
}

}  // namespace

int wmain(int /*argc*/, wchar_t** argv) {
    SetProcessDPIAware();
    FreeConsole();
    STARTUPINFOW how{.cb = sizeof how, .dwFlags = STARTF_USESTDHANDLES};
    PROCESS_INFORMATION child{};
    if (!CreateProcessW(nullptr, argv[1], nullptr, nullptr, FALSE, 0, nullptr, nullptr, &how, &child)) return 100;

    HWND window = nullptr;
    while (!window && WaitForSingleObject(child.hProcess, 50) == WAIT_TIMEOUT) window = shown_window(child.dwProcessId);
    constexpr int message_text = 0xffff;
    if (HWND message = GetDlgItem(window, message_text)) {
        print_text("message", message);
    } else if (window) {
        RECT client{};
        GetClientRect(window, &client);
        MapWindowPoints(window, nullptr, reinterpret_cast<POINT*>(&client), 2);
        std::printf("window %ld %ld %ld %ld %d\n", client.left, client.top, client.right - client.left,
                    client.bottom - client.top, AttachConsole(child.dwProcessId));
        std::fflush(stdout);
        while (std::getchar() != EOF) continue;
        print_text("title", window);
    }
    if (window) PostMessageW(window, WM_CLOSE, 0, 0);

    DWORD status = 0;
    WaitForSingleObject(child.hProcess, INFINITE);
    GetExitCodeProcess(child.hProcess, &status);
    return static_cast<int>(status);
}
