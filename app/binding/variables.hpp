#pragma once

#include <map>
#include <string>
#include <vector>

#include "binding/buffer_spec.hpp"
#include "ptx/compiled_source.hpp"

namespace gridlens {

/// A __constant__ or __device__ variable of the user's.
struct UserVariable {
    const ptx::Variable* variable = nullptr;
    ptx::Parameter type;  ///< Its name starts with :: where a parameter has the same one.
};

[[nodiscard]] std::vector<UserVariable> user_variables(const CompiledSource& source,
                                                       const std::vector<ptx::Parameter>& parameters);

/// Adds the module's variables to the job, with their types and the values given for them.
void set_variables(Job& job, const std::vector<UserVariable>& variables, const std::map<std::string, Value>& values,
                   std::uint32_t seed, BufferStore& store);

/// The same launch, buffers and variables in another compile of the same source; null if that lacks the kernel.
[[nodiscard]] std::shared_ptr<const Job> with_module(const Job& job, std::shared_ptr<const ptx::Module> module);

}  // namespace gridlens
