#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <span>

#include "core/error.hpp"
#include "fuzz/targets.hpp"
#include "ptx/launch_bounds.hpp"
#include "ptx/link.hpp"
#include "ptx/names.hpp"
#include "ptx/parse.hpp"
#include "ptx/print.hpp"
#include "ptx/signature.hpp"
#include "ptx/source_scan.hpp"
#include "ptx/torch_source.hpp"
#include "ptx/usage.hpp"

namespace gridlens::fuzz {
namespace {

/// Values are stored by these descriptions without a further check.
void check_signatures(const ptx::Module& module, const ptx::Signatures& signatures) {
    const auto fits = [](const Layout& layout, std::uint64_t room) {
        return layout.elements() > 0 && layout.channels > 0 && layout.elements() <= room && layout.bytes() <= room;
    };
    for (const ptx::Variable& variable : module.variables) {
        const auto type = signatures.variable(variable);
        require(!type || fits(type->layout, variable.size() == 0 ? UINT32_MAX : variable.size()));
    }
    for (const ptx::Function& entry : module.functions) {
        if (!entry.is_entry) continue;
        const std::uint64_t size = ptx::parameter_offsets(entry).back();
        for (const ptx::Parameter& each : signatures.parameters(module, entry)) {
            require(each.is_pointer ? each.offset + std::uint64_t{8} <= size && fits(each.layout, UINT32_MAX)
                                    : each.offset < size && fits(each.layout, size - each.offset));
        }
    }
}

std::string section(std::string_view name, std::string_view bytes) {
    const std::span numbers(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
    return fmt::format(".section {} {{ .b8 {} }}\n", name, fmt::join(numbers, ","));
}

}  // namespace

void ptx(std::string_view input) {
    static_cast<void>(scan_source(input));
    if (is_torch_extension(input)) static_cast<void>(without_torch(input));
    const ptx::Module module = ptx::parse(input);
    static_cast<void>(ptx::linked(std::string(input), std::array{&module}));
    require(!ptx::print(module).empty());
    check_signatures(module, ptx::Signatures(input));
    for (const ptx::Function& function : module.functions) {
        static_cast<void>(ptx::is_internal(function.name));
        if (!function.is_entry) continue;
        static_cast<void>(ptx::usage_of(module, function));
        ptx::check_launch_bounds(function, {});
    }
}

void debug_info(std::string_view input) {
    // What nvcc makes of the source at the top of inputs/ptx/debug.ptx, less the code.
    static const ptx::Module module = ptx::parse(R"(.version 9.0
        .const .align 4 .b8 table[24];
        .extern .shared .align 4 .b8 tile[];
        .entry k(.param .align 8 .b8 a[32], .param .u64 b, .param .u32 c) { ret; })");
    const std::size_t mark = input.find("INFO");
    if (mark == std::string_view::npos) throw Error("there is no INFO");
    check_signatures(module, ptx::Signatures(section(".debug_abbrev", input.substr(0, mark)) +
                                             section(".debug_info", input.substr(mark + 4))));
}

}  // namespace gridlens::fuzz
