#include "ptx/launch_bounds.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"

namespace gridlens::ptx {
namespace {

std::optional<Dim3> sizes_after(const Function& entry, std::string_view directive) {
    for (const std::string_view attribute : entry.attributes) {
        if (attribute.starts_with(directive)) return parse_dim3(attribute.substr(directive.size()), "block");
    }
    return std::nullopt;
}

}  // namespace

std::uint32_t thread_limit(const Function& entry) {
    const auto most = sizes_after(entry, ".maxntid");
    return most ? std::clamp<std::uint64_t>(most->count(), 1, UINT32_MAX) : UINT32_MAX;
}

std::optional<Dim3> required_block(const Function& entry) { return sizes_after(entry, ".reqntid"); }

std::optional<Dim3> required_cluster(const Function& entry) { return sizes_after(entry, ".reqnctapercluster"); }

void check_launch_bounds(const Function& entry, Dim3 block) {
    if (block.count() > thread_limit(entry)) {
        throw Error(fmt::format("the block is {} threads; the kernel's __launch_bounds__ allow at most {}",
                                block.count(), thread_limit(entry)),
                    "block");
    }
    if (const auto required = required_block(entry); required && block != *required) {
        throw Error(fmt::format("the block is {}; the kernel accepts only {}", to_string(block), to_string(*required)),
                    "block");
    }
}

}  // namespace gridlens::ptx
