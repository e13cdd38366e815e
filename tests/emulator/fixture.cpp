#include "fixture.hpp"

#include <algorithm>

#include "core/files.hpp"
#include "core/presets.hpp"

namespace gridlens::test {
namespace {

std::string source_of(const std::string& file) { return read_file(test_file("emulator/kernels/" + file)); }

}  // namespace

const Device& h200() {
    static const Device device = device_preset("h200");
    return device;
}

Capture emulate(const Job& job, std::uint32_t seed) {
    Progress progress;
    return emulator::make_engine(h200(), seed)->run(job, progress);
}

int line_of(const std::string& file, const std::string& marker) {
    const std::string source = source_of(file);
    const std::size_t at = source.find(marker);
    require(at != std::string::npos);
    return 1 + static_cast<int>(std::ranges::count(std::string_view(source).substr(0, at), '\n'));
}

Job BothBuilds::job_of(const std::string& file, const std::string& kernel, const Launch& launch,
                       const std::vector<Value>& arguments) const {
    return make_job(ptx_of(source_of(file), GetParam()), launch, arguments, kernel);
}

std::vector<int> BothBuilds::output_of(const std::string& file, const std::string& kernel, const Launch& launch,
                                       std::uint32_t count) const {
    const Capture capture = emulate(job_of(file, kernel, launch, {ints("out", count)}));
    for (const Finding& fault : capture.faults) ADD_FAILURE() << "line " << fault.line << ": " << fault.message;
    return values_of<int>(capture, "out");
}

}  // namespace gridlens::test
