#include "ptx/versions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <climits>

#include "core/text.hpp"

namespace gridlens::ptx {
namespace {

struct Architecture {
    int number, first_release;
};

constexpr auto architectures = std::to_array<Architecture>({{75, 10000},
                                                            {80, 11000},
                                                            {86, 11010},
                                                            {87, 11040},
                                                            {89, 11080},
                                                            {90, 11080},
                                                            {100, 12080},
                                                            {103, 12090},
                                                            {110, 13000},
                                                            {120, 12080},
                                                            {121, 12090}});

/// PTX is four major versions behind CUDA. CUDA 12.6 brought none, so the rest of that line is one minor behind too.
std::pair<int, int> newest_version(int cuda_version) {
    const int major = cuda_version / 1000, minor = cuda_version % 1000 / 10;
    return {major - 4, major == 12 && minor > 5 ? minor - 1 : minor};
}

int newest_up_to(int architecture, int cuda_version) {
    int newest = architectures.front().number;
    for (const auto& [number, first_release] : architectures) {
        if (number <= architecture && first_release <= cuda_version) newest = number;
    }
    return newest;
}

}  // namespace

int architecture_for(const Device& device) { return newest_up_to(device.capability(), INT_MAX); }

int architecture_of(std::string_view target) {
    target.remove_prefix(target.find('_') + 1);
    return parse_number<int>(target.substr(0, target.find_first_not_of("0123456789"))).value_or(0);
}

int architecture_within(int architecture, int cuda_version) {
    const bool listed = std::ranges::count(architectures, architecture, &Architecture::number) > 0;
    return listed ? newest_up_to(architecture, cuda_version) : architecture;
}

int release_in(std::string_view text) {
    constexpr std::string_view mark = "release ";
    const std::size_t at = text.find(mark);
    if (at == std::string_view::npos) return 0;
    const auto numbers = split(text.substr(at + mark.size(), 16), ".,");
    if (numbers.size() < 2) return 0;
    return parse_number<int>(numbers[0]).value_or(0) * 1000 + parse_number<int>(numbers[1]).value_or(0) * 10;
}

std::string cuda_version_text(int version) { return fmt::format("{}.{}", version / 1000, version % 1000 / 10); }

std::string within_cuda(std::string_view ptx, int cuda_version) {
    constexpr std::string_view directive = ".version";
    const std::pair newest = newest_version(cuda_version);
    std::string text(ptx);
    for (std::size_t start = 0, end = 0; start < ptx.size(); start = end + 1) {
        end = std::min(ptx.find('\n', start), ptx.size());
        const std::string_view line = trim(ptx.substr(start, end - start));
        if (!line.starts_with(directive)) continue;
        const std::string_view stated = split(trim(line.substr(directive.size())), " \t/").front();
        const auto parts = split(stated, ".");
        if (std::pair(parse_number<int>(parts.front()).value_or(0), parse_number<int>(parts.back()).value_or(0)) >
            newest)
            text.replace(stated.data() - ptx.data(), stated.size(), fmt::format("{}.{}", newest.first, newest.second));
        break;
    }
    return text;
}

}  // namespace gridlens::ptx
