#include "ptx/compiled_source.hpp"

#include "ptx/diagnostics.hpp"
#include "ptx/parse.hpp"

namespace gridlens {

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
    source.module = std::make_shared<const ptx::Module>(parsed(source.ptx));
    source.scan = scan_source(source.text);
}

}  // namespace gridlens
