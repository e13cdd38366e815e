#include "ptx/compiled_source.hpp"

#include <algorithm>

#include "ptx/diagnostics.hpp"
#include "ptx/names.hpp"
#include "ptx/parse.hpp"

namespace gridlens {
namespace {

/// Only the code as written has debug information.
ptx::Module with_shared_types(ptx::Module optimised, const ptx::Module& as_written) {
    std::vector<ptx::Variable> typed;
    const auto collect = [&](const std::vector<ptx::Variable>& variables) {
        std::ranges::copy_if(variables, std::back_inserter(typed),
                             [](const auto& each) { return each.element.has_value(); });
    };
    const auto give = [&](std::vector<ptx::Variable>& variables) {
        for (ptx::Variable& each : variables) {
            const ptx::Variable* twin = each.space == ptx::Space::shared ? ptx::find_twin(typed, each.name) : nullptr;
            if (!twin || twin->size() != each.size()) continue;
            each.element = twin->element;
            each.shape = twin->shape;
        }
    };
    collect(as_written.variables);
    for (const ptx::Function& function : as_written.functions) collect(function.variables);
    give(optimised.variables);
    for (ptx::Function& function : optimised.functions) give(function.variables);
    return optimised;
}

}  // namespace

void read_ptx(CompiledSource& source) {
    const bool bare = source.ptx_as_written.empty();
    const auto parsed = [&](const std::string& text) {
        try {
            return ptx::parse(text, bare ? source.name : "PTX");
        } catch (const Error& error) {
            throw Error(ptx::in_source_lines(error.what(), text, source.name), error.subject());
        }
    };
    const std::string& with_names = bare ? source.ptx : source.ptx_as_written;
    ptx::Module described = parsed(with_names);
    source.signatures = ptx::Signatures(with_names);
    source.signatures.describe(described);
    (bare ? source.module : source.module_as_written) = std::make_shared<const ptx::Module>(std::move(described));
    if (bare) return;
    source.kept_as_written = std::make_shared<const std::string>(source.ptx_as_written);
    source.module =
        std::make_shared<const ptx::Module>(with_shared_types(parsed(source.ptx), *source.module_as_written));
    source.scan = scan_source(source.text);
}

}  // namespace gridlens
