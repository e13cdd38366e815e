#include "run/carried.hpp"

#include <fmt/format.h>

#include "capture/capture_file.hpp"
#include "core/files.hpp"
#include "core/json.hpp"
#include "core/text.hpp"
#include "engine/job_file.hpp"
#include "engine/wording.hpp"
#include "setup/value.hpp"

namespace gridlens::carried {
namespace {

/// The name is worked out only in a page, since that reads all the data.
template <typename Name>
std::optional<std::filesystem::path> carried_file(const Name& name) {
    if (!exists(data_directory() / start_name)) return std::nullopt;
    std::filesystem::path file = data_directory() / name();
    return exists(file) ? std::optional(std::move(file)) : std::nullopt;
}

std::string digest_of(std::span<const std::byte> bytes) {
    return digest({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

std::string call_words(const KernelCall& kernel, const Launch& launch) {
    std::string words = fmt::format("{} {} {}", digest(kernel.ptx), kernel.entry, launch_words(launch));
    for (const Argument& argument : kernel.arguments) {
        std::optional<BufferValue> buffer = Value(argument.value).buffer_if_any();
        const bool from_file = buffer && buffer->file();
        if (from_file) buffer->contents = DataFile{digest(read_file(buffer->file()->path))};
        words += ' ' + (from_file ? buffer->text() : argument.value);
    }
    return words;
}

}  // namespace

std::string code_name(const CompiledSource& source) { return "page/" + digest(source.text + '\0' + source.instance); }

std::string capture_name(const Job& job, std::uint32_t seed) {
    const std::string words =
        fmt::format("{} {} {}", call_words(job.kernel, job.launch), digest_of(job.parameters), seed);
    return fmt::format("page/{}.gridlens", digest(words));
}

std::string job_name(const Capture& capture) {
    std::string words = json_text({{"launch", capture.launch}, {"entry", capture.kernel.entry}}) + capture.kernel.ptx;
    for (const Argument& argument : capture.kernel.arguments) words += ' ' + argument.value;
    for (const CapturedBuffer& buffer : capture.buffers) words += ' ' + digest_of(buffer.before.all());
    return fmt::format("page/{}.job", digest(words));
}

std::optional<Device> device() {
    const auto file = carried_file([] { return device_name; });
    return file ? std::optional(Json::parse(read_file(*file)).get<Device>()) : std::nullopt;
}

std::optional<Capture> capture_of(const Job& job, std::uint32_t seed) {
    const auto file = carried_file([&] { return capture_name(job, seed); });
    if (!file) return std::nullopt;
    Capture capture = *load_capture(*file).capture;
    const KernelResources measured = capture.kernel.resources;
    capture.kernel = job.kernel;
    capture.kernel.resources = measured;
    return capture;
}

std::optional<Job> job_of(const Capture& capture) {
    const auto file = carried_file([&] { return job_name(capture); });
    return file ? std::optional(load_job(*file)) : std::nullopt;
}

}  // namespace gridlens::carried
