#pragma once

#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "core/progress.hpp"
#include "engine/toolchain.hpp"
#include "ptx/compiled_source.hpp"
#include "ptx/versions.hpp"
#include "workspace/setup.hpp"

namespace gridlens {

/// Its kernels' names, then those of the templates that have no instance.
[[nodiscard]] std::vector<std::string> kernel_names(const CompiledSource& source);

/// Reads the set-up's source, unless it has been edited.
[[nodiscard]] toolchain::CompileRequest compile_request(const Setup& setup, int architecture);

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
    struct Opened {
        std::string name, instance;
        std::vector<std::string> defines;
        bool self_contained;  ///< It includes none of the user's headers, so the same text gives the same code.
        std::shared_ptr<const CompiledSource> source;
    };

    std::deque<Opened> recent_;
};

[[nodiscard]] bool is_capture_file(const std::string& source);

}  // namespace gridlens
