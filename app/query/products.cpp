#include "query/products.hpp"

#include "core/error.hpp"
#include "ptx/parse.hpp"

namespace gridlens {

std::vector<std::pair<ptx::TileInstruction, int>> tensor_products(const KernelCall& kernel) try {
    if (kernel.ptx.find("mma.") == std::string::npos) return {};
    const ptx::Module module = ptx::parse(kernel.ptx);
    const ptx::Function* entry = module.find(kernel.entry);
    if (!entry) return {};
    return ptx::products_of(module, *entry);
} catch (const Error&) {
    return {};  // A capture opens whatever its PTX holds.
}

}  // namespace gridlens
