#pragma once

#include "analysis/trace/trace.hpp"

namespace gridlens::analysis {

/// The job's buffers, then its shared arrays. One whose type the source does not give is taken for bytes.
[[nodiscard]] std::vector<TracedArray> arrays_of(const Job& job);

/// Dynamic shared memory is often declared as bytes and used as something else, and bare PTX declares all so.
void retype_bytes(TracedArray& array, const ptx::Instruction& first_access);

}  // namespace gridlens::analysis
