#include "core/error.hpp"

#include <cstdio>
#include <cstdlib>

namespace gridlens {

void broken_invariant(std::source_location where) {
    std::fprintf(stderr, "gridlens: internal error at %s:%u; please report it\n", where.file_name(), where.line());
    std::abort();
}

}  // namespace gridlens
