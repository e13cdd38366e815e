#pragma once

#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "core/progress.hpp"
#include "ptx/assemble.hpp"
#include "ptx/signature.hpp"
#include "workspace/setup.hpp"
#include "workspace/source_scan.hpp"

namespace gridlens {

/// A source, compiled both ways for one architecture.
struct CompiledSource {
    std::string name, text;
    int architecture = 0;
    std::string ptx, ptx_as_written;  ///< The second is empty for bare PTX.
    std::shared_ptr<const ptx::Module> module, module_as_written;
    std::map<std::string, KernelResources> resources;  ///< By entry.
    ptx::Signatures signatures;
    SourceScan scan;

    /// Its kernels' names, then those of the templates that have no instance.
    [[nodiscard]] std::vector<std::string> kernel_names() const;
};

struct ChosenKernel {
    std::shared_ptr<const CompiledSource> source;
    const ptx::Function* entry = nullptr;
    std::string remark;  ///< Where template arguments were guessed.
};

/// Finds and compiles a set-up's source. While nothing has changed, the same modules come back.
class Sources {
public:
    [[nodiscard]] std::shared_ptr<const CompiledSource> open(const Setup& setup, int architecture, Progress& progress,
                                                             const std::string& instance = {});

    /// Instantiates a template where the source does not.
    [[nodiscard]] ChosenKernel choose(const Setup& setup, int architecture, Progress& progress);

private:
    std::deque<std::shared_ptr<const CompiledSource>> recent_;
};

[[nodiscard]] bool is_capture_file(const std::string& source);

}  // namespace gridlens
