#pragma once

#include <string>
#include <vector>

#include "ptx/compiled_source.hpp"

namespace gridlens {

/// The kernels that go by a name exactly, or else with their namespace or template arguments left out; all of them for
/// an empty name.
[[nodiscard]] std::vector<const ptx::Function*> kernels_named(const ptx::Module& module, const std::string& name);

/// Its kernels' names, then those of the templates that have no instance.
[[nodiscard]] std::vector<std::string> kernel_names(const CompiledSource& source);

}  // namespace gridlens
