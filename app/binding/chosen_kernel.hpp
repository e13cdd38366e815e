#pragma once

#include <memory>
#include <string>

#include "ptx/compiled_source.hpp"
#include "ptx/usage.hpp"

namespace gridlens {

/// One kernel of a source, with all that can be known of it before a launch.
struct ChosenKernel {
    std::shared_ptr<const CompiledSource> source;
    const ptx::Function* entry = nullptr;
    KernelResources resources;
    ptx::Usage usage;
    std::string remark;  ///< Where template arguments were guessed.
};

}  // namespace gridlens
