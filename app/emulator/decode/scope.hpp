#pragma once

#include <set>
#include <string>
#include <unordered_map>

#include "emulator/decode/builder.hpp"
#include "emulator/decode/type.hpp"
#include "ptx/origins.hpp"

namespace gridlens::emulator {

/// What the decoding of all of a kernel's functions shares.
struct Unit {
    const Job& job;
    const Device& device;
    bool observed, timed;
    Program& program;
    Builder& builder;
    std::vector<Reg> argument_words;

    /// Word `index` of the arguments or results in transit. Each value starts at a word of its own.
    [[nodiscard]] Reg argument_word(std::size_t index);
};

/// What the names in one function stand for.
class FunctionScope {
public:
    /// Where a variable or a function lies.
    struct Symbol {
        ptx::Space space = ptx::Space::global;
        u64 address = 0;  ///< In its own space; for a local one, from the start of the frame.
        u64 size = 0;
    };

    /// Lays out the function's frame in `routine`.
    FunctionScope(Unit& owner, const ptx::Function& source, Routine& routine);

    /// These throw an Error where the name is not declared.
    [[nodiscard]] Reg reg(const std::string& name);
    [[nodiscard]] Symbol symbol(const std::string& name) const;
    [[nodiscard]] u32 label(const std::string& name);
    [[nodiscard]] const ptx::BranchTargets& branch_targets(const std::string& name) const;

    /// The flag of extended-precision arithmetic: a word that is 0 or 1.
    [[nodiscard]] Reg carry() const { return carry_; }

    void assign(const std::string& name, Reg value);
    [[nodiscard]] Width width_of_register(const std::string& name) const;
    [[nodiscard]] bool is_read(const std::string& name) const { return read_.contains(name); }

    /// A parameter or result of a call is held in registers, a word in each. Null for any other name, and for a
    /// parameter whose address is taken, which is copied to the frame.
    [[nodiscard]] const std::vector<Reg>* words_of(const std::string& name) const;

    /// The variable's address in its own space; a word for shared and local ones.
    [[nodiscard]] Reg address_of(const Symbol& symbol);

    Unit& unit;
    const ptx::Function& function;
    const ptx::Origins origins;
    model::AccessPlan access_plan;  ///< Of the instruction in hand.

private:
    void note_uses(const ptx::Operand& operand, bool written);

    Reg carry_;
    std::unordered_multimap<std::string, ptx::Registers> declarations_;
    std::unordered_map<std::string, Reg> registers_;
    std::unordered_map<std::string, u32> writes_;  ///< By register.
    std::set<std::string> read_, address_taken_;
    std::unordered_map<std::string, Symbol> symbols_;
    std::unordered_map<std::string, u32> labels_;
    std::unordered_map<std::string, std::vector<Reg>> words_;
};

}  // namespace gridlens::emulator
