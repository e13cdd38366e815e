#pragma once

#include <map>
#include <span>

#include "ptx/module.hpp"

namespace gridlens::ptx {

/// An integer in the first thread of the first block, and what the next thread's has more. Either may be unknown.
struct Stepped {
    std::optional<std::uint64_t> first, step;
};

/// Follows an entry's index arithmetic from top to bottom. What it gives is a hint: branches and loops are not
/// followed.
class IndexArithmetic {
public:
    /// A parameter past the end of `parameters` is unknown, but the same in all threads.
    IndexArithmetic(const Function& entry, std::span<const std::byte> parameters)
        : entry_(entry), offsets_(parameter_offsets(entry)), parameters_(parameters) {}

    void execute(const Instruction& instruction);
    [[nodiscard]] Stepped of(const Operand& operand) const;

private:
    [[nodiscard]] Stepped result_of(const Instruction& instruction) const;
    [[nodiscard]] Stepped parameter(const Instruction& load) const;

    const Function& entry_;
    std::vector<std::uint32_t> offsets_;
    std::span<const std::byte> parameters_;
    std::map<std::string_view, Stepped> registers_;
};

}  // namespace gridlens::ptx
