#pragma once

#include <fmt/format.h>

#include <span>
#include <string>
#include <vector>

#include "gpu/probes/plan.hpp"

namespace gridlens::gpu {

/// Writes the probed body of one function.
///
/// Probes keep these registers: %gl_thread and %gl_warp (their numbers), %gl_flags (for the thread's record),
/// %gl_fuel (work until the next look at the deadline), %gl_order (faults so far), %gl_ok (whether the
/// last guard passed; with quick guards, all so far), %gl_caller (an index into Survey::call_lines), %gl_frames (a list
/// of the live local variables), %gl_state (where those are kept across a call), and %gl_shared and %gl_shared_size.
/// %gl_stack is what the plain kernel's frames would take. %gl_base, %gl_part and %gl_whole serve an access of parts.
/// %gl_site and %gl_detail describe a fault. %gl_rN, %gl_dN and %gl_pN are scratch.
class Emitter {
public:
    Emitter(const Survey& surveyed, const Variant& chosen, const ptx::Function& original, std::vector<Fault>& sites);

    const Survey& survey;
    const Variant& variant;
    const ptx::Function& function;

    [[nodiscard]] bool quick() const { return variant.guards == Guards::quick; }

    template <typename... Values>
    void put(fmt::format_string<Values...> code, Values&&... values) {
        keep(ptx::Directive{fmt::format(code, std::forward<Values>(values)...)});
    }
    void keep(ptx::Statement statement) { probed_.body.push_back(std::move(statement)); }
    [[nodiscard]] std::string new_label() { return fmt::format("$gl_{}", labels_++); }

    /// Adds a FaultRecord for each of `faults`, and sets %gl_site to the first. On line 0, there is a set of records
    /// for each caller.
    void select_site(int line, std::span<const Fault> faults);
    /// Records the fault in %gl_site and %gl_detail.
    void record_fault(bool is_timeout);

    /// The operand, with a .global or .const variable replaced by the address that the kernel knows it by.
    [[nodiscard]] ptx::Operand located(ptx::Operand operand) const;
    /// The bytes of one of the function's own registers.
    [[nodiscard]] std::uint32_t register_size(const std::string& name) const;

    [[nodiscard]] ptx::Function& probed() { return probed_; }

private:
    std::vector<Fault>& sites_;
    ptx::Function probed_;
    int labels_ = 0;
};

}  // namespace gridlens::gpu
