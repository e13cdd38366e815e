#pragma once

#include <deque>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "binding/chosen_kernel.hpp"
#include "engine/engine.hpp"
#include "engine/toolchain.hpp"
#include "setup/setup.hpp"

namespace gridlens {

/// Reads the set-up's source, unless it has been edited.
[[nodiscard]] toolchain::CompileRequest compile_request(const Setup& setup, int architecture);

/// Finds and compiles a set-up's source. While nothing has changed, the same modules come back.
class Sources {
public:
    [[nodiscard]] std::shared_ptr<const CompiledSource> open(const Setup& setup, int architecture, Progress& progress,
                                                             const std::string& instance = {});
    /// The files of a program, each with the device code that it needs of the others.
    [[nodiscard]] std::vector<std::shared_ptr<const CompiledSource>> open_together(std::vector<Setup> files,
                                                                                   int architecture,
                                                                                   Progress& progress);
    /// Instantiates a template where the source does not. Only the chosen kernel is assembled.
    [[nodiscard]] ChosenKernel choose(const Setup& setup, Engine& engine, Progress& progress);

private:
    struct Opened {
        Source source;
        std::vector<std::string> defines;
        bool self_contained;  ///< It includes none of the user's headers, so the same text gives the same code.
        std::shared_ptr<const CompiledSource> compiled;
        /// By entry and by whether it runs on a GPU, so that a change to the launch alone waits for no pass over code.
        std::map<std::pair<const ptx::Function*, bool>, ChosenKernel> kernels;
    };

    [[nodiscard]] ChosenKernel described(const std::shared_ptr<const CompiledSource>& source,
                                         const ptx::Function& entry, Engine& engine, Progress& progress);

    std::deque<Opened> recent_;
};

}  // namespace gridlens
