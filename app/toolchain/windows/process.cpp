#include "toolchain/process.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "core/windows/win32.hpp"
#include "toolchain/host.hpp"

namespace gridlens {
namespace {

using Variables = std::map<std::string, std::string>;

[[noreturn]] void cannot_start(const std::string& program) {
    const std::error_code cause = win32::last_error();
    throw Error(fmt::format("cannot start {}: {}", program, cause.message()));
}

/// Ours with these on top, as Windows takes it: sorted by names, whose case does not count.
std::wstring environment_block(const Variables& variables) {
    const auto before = [](const std::wstring& a, const std::wstring& b) {
        return CompareStringOrdinal(a.c_str(), -1, b.c_str(), -1, TRUE) == CSTR_LESS_THAN;
    };
    std::map<std::wstring, std::wstring, decltype(before)> entries;
    for (const auto& [name, value] : variables) entries.emplace(win32::wide(name), L'=' + win32::wide(value));
    const std::unique_ptr<wchar_t, decltype(&FreeEnvironmentStringsW)> ours(GetEnvironmentStringsW(),
                                                                            FreeEnvironmentStringsW);
    for (std::wstring_view entry = ours.get(); !entry.empty(); entry = entry.data() + entry.size() + 1) {
        if (const std::size_t equals = entry.find(L'=', 1); equals != std::wstring_view::npos)
            entries.emplace(entry.substr(0, equals), entry.substr(equals));
    }
    std::wstring block;
    for (const auto& [name, rest] : entries) block.append(name).append(rest) += L'\0';
    return block;
}

/// A program and all that it starts, with no console to be seen. None of them outlives this, or gridlens.
class ProcessTree {
public:
    /// It starts in `folder`, and writes to the files `output` and `errors` there.
    ProcessTree(const std::vector<std::string>& command, const Variables& variables,
                const std::filesystem::path& folder)
        : job_(CreateJobObjectW(nullptr, nullptr)) {
        JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
        limits.BasicLimitInformation.LimitFlags =
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
        SetInformationJobObject(job_.get(), JobObjectExtendedLimitInformation, &limits, sizeof limits);

        const auto open = [&](const std::filesystem::path& file, DWORD access, DWORD how) {
            SECURITY_ATTRIBUTES inherited{sizeof inherited, nullptr, TRUE};
            win32::Handle handle =
                win32::own(CreateFileW(file.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                                       &inherited, how, 0, nullptr));
            if (!handle) cannot_start(command[0]);
            return handle;
        };
        const win32::Handle input = open("NUL", GENERIC_READ, OPEN_EXISTING),
                            output = open(folder / "output", GENERIC_WRITE, CREATE_NEW),
                            errors = open(folder / "errors", GENERIC_WRITE, CREATE_NEW);
        start(command, variables, folder, {input.get(), output.get(), errors.get()});
    }

    /// Their files can be removed only once they are gone.
    ~ProcessTree() {
        TerminateJobObject(job_.get(), 1);
        JOBOBJECT_BASIC_ACCOUNTING_INFORMATION left{};
        for (int tries = 0; tries < 200; ++tries) {
            if (!QueryInformationJobObject(job_.get(), JobObjectBasicAccountingInformation, &left, sizeof left,
                                           nullptr) ||
                left.ActiveProcesses == 0)
                break;
            Sleep(10);
        }
    }
    ProcessTree(const ProcessTree&) = delete;
    ProcessTree& operator=(const ProcessTree&) = delete;

    /// The first program's exit status, if it ends within a moment.
    [[nodiscard]] std::optional<int> status() const {
        constexpr DWORD moment_ms = 20;
        if (WaitForSingleObject(process_.get(), moment_ms) == WAIT_TIMEOUT) return std::nullopt;
        DWORD code = 1;
        GetExitCodeProcess(process_.get(), &code);
        return static_cast<int>(code);
    }

private:
    void start(const std::vector<std::string>& command, const Variables& variables, const std::filesystem::path& folder,
               std::array<HANDLE, 3> streams) {
        // Without a list it would also inherit the streams of a program that another thread is starting.
        SIZE_T size = 0;
        InitializeProcThreadAttributeList(nullptr, 1, 0, &size);
        std::vector<std::byte> room(size);
        auto* const list = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(room.data());
        if (!InitializeProcThreadAttributeList(list, 1, 0, &size)) cannot_start(command[0]);
        const std::shared_ptr<void> listed(nullptr, [&](void*) { DeleteProcThreadAttributeList(list); });
        UpdateProcThreadAttribute(list, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, static_cast<void*>(streams.data()),
                                  sizeof streams, nullptr, nullptr);
        STARTUPINFOEXW how{{.cb = sizeof how,
                            .dwFlags = STARTF_USESTDHANDLES | STARTF_FORCEOFFFEEDBACK,
                            .hStdInput = streams[0],
                            .hStdOutput = streams[1],
                            .hStdError = streams[2]},
                           list};

        std::wstring line, environment = environment_block(variables);
        for (const std::string& word : command) {
            const bool bare = !word.empty() && word.find_first_of(" \t\"") == std::string::npos;
            line += (line.empty() ? L"" : L" ") + win32::wide(bare ? word : win32::quoted(word));
        }
        PROCESS_INFORMATION child{};
        if (!CreateProcessW(
                win32::wide(command[0]).c_str(), line.data(), nullptr, nullptr, TRUE,
                CREATE_SUSPENDED | CREATE_NO_WINDOW | CREATE_UNICODE_ENVIRONMENT | EXTENDED_STARTUPINFO_PRESENT,
                environment.data(), folder.c_str(), &how.StartupInfo, &child))
            cannot_start(command[0]);
        process_.reset(child.hProcess);
        AssignProcessToJobObject(job_.get(), child.hProcess);
        ResumeThread(win32::Handle(child.hThread).get());
    }

    win32::Handle job_, process_;
};

}  // namespace

// It starts in an empty folder, since cmd.exe takes programs from the current one, and refuses one on the network.
ProcessResult run_process(const std::vector<std::string>& command, const std::stop_token& stop,
                          std::chrono::duration<double> limit, const Variables& variables) {
    const TemporaryDirectory folder;
    ProcessResult result;
    {
        const ProcessTree tree(command, variables, folder.path());
        const auto deadline = std::chrono::steady_clock::now() + limit;
        std::optional<int> status;
        while (!result.timed_out && !(status = tree.status())) {
            if (stop.stop_requested()) throw Cancelled();
            result.timed_out = std::chrono::steady_clock::now() > deadline;
        }
        result.status = status.value_or(1);
    }
    result.output = toolchain::host::plain_text(read_file(folder.path() / "output"));
    result.errors = toolchain::host::plain_text(read_file(folder.path() / "errors"));
    return result;
}

}  // namespace gridlens
