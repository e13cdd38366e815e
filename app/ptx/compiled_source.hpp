#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <set>
#include <string>

#include "core/device.hpp"
#include "ptx/signature.hpp"
#include "ptx/source_scan.hpp"

namespace gridlens {

/// A source, compiled both ways for one architecture.
struct CompiledSource {
    std::filesystem::path path;
    std::string name, text;
    std::string instance;  ///< Of a template, added to the text for this compile.
    int architecture = 0;
    std::string ptx, ptx_as_written;                     ///< The second is empty for bare PTX.
    std::shared_ptr<const std::string> kept_as_written;  ///< The second again, for all captures to share.
    std::shared_ptr<const ptx::Module> module, module_as_written;
    std::map<std::string, KernelResources>
        shipped_resources;                   ///< By entry; only what was compiled beforehand has them.
    std::set<std::string> common_variables;  ///< Those that it defines for all of a program's files.
    ptx::Signatures signatures;
    SourceScan scan;
    std::string warnings;  ///< As nvcc printed them.
};

/// Fills in the modules, the signatures and the scan from the texts. Throws an Error for PTX that cannot be read.
void read_ptx(CompiledSource& source);

}  // namespace gridlens
