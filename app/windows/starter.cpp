// gridlens.com: runs the gridlens.exe beside it with its own command line and streams, and ends as that does.
#include <windows.h>

#include <array>
#include <cstdio>
#include <cwchar>

int main() {
    static std::array<wchar_t, 32768> program{};
    const DWORD length = GetModuleFileNameW(nullptr, program.data(), program.size());
    std::wmemcpy(program.data() + length - 3, L"exe", 3);

    // Whatever ends this program ends that one too.
    HANDLE job = CreateJobObjectW(nullptr, nullptr);
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
    SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);

    STARTUPINFOW start{.cb = sizeof start,
                       .dwFlags = STARTF_USESTDHANDLES,
                       .hStdInput = GetStdHandle(STD_INPUT_HANDLE),
                       .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
                       .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
    PROCESS_INFORMATION child{};
    if (!CreateProcessW(program.data(), GetCommandLineW(), nullptr, nullptr, TRUE, CREATE_SUSPENDED, nullptr, nullptr,
                        &start, &child)) {
        std::fprintf(stderr,
                     "gridlens: cannot start gridlens.exe (error %lu); keep it in one folder with gridlens.com\n",
                     GetLastError());
        return 2;
    }
    AssignProcessToJobObject(job, child.hProcess);

    // The console reads UTF-8 until the end, whether or not Ctrl+C brings that.
    static const UINT code_page = GetConsoleOutputCP();
    SetConsoleCtrlHandler(
        [](DWORD /*event*/) -> BOOL {
            SetConsoleOutputCP(code_page);
            return FALSE;
        },
        TRUE);
    SetConsoleOutputCP(CP_UTF8);
    ResumeThread(child.hThread);
    WaitForSingleObject(child.hProcess, INFINITE);
    SetConsoleOutputCP(code_page);

    DWORD status = 2;
    GetExitCodeProcess(child.hProcess, &status);
    return static_cast<int>(status);
}
