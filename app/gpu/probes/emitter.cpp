#include "gpu/probes/emitter.hpp"

#include "core/text.hpp"
#include "gpu/probes/helpers.hpp"

namespace gridlens::gpu {

Emitter::Emitter(const Survey& surveyed, const Variant& chosen, const ptx::Function& original,
                 std::vector<Fault>& sites)
    : survey(surveyed), variant(chosen), function(original), sites_(sites), probed_(original) {
    probed_.body.clear();
    put(R"(.reg .b32 %gl_r<8>, %gl_thread, %gl_warp, %gl_flags, %gl_fuel, %gl_order, %gl_caller, %gl_site;
        .reg .b32 %gl_shared, %gl_shared_size, %gl_stack;
        .reg .b64 %gl_d<8>, %gl_state, %gl_frames, %gl_detail, %gl_address, %gl_base, %gl_part;
        .reg .pred %gl_p<4>, %gl_ok, %gl_found, %gl_whole;)");
}

void Emitter::select_site(int line, std::span<const Fault> faults) {
    if (line == 0) {
        put("mad.lo.u32 %gl_site, %gl_caller, {}, {};", faults.size(), sites_.size());
    } else {
        put("mov.u32 %gl_site, {};", sites_.size());
    }
    for (const int blamed : line == 0 ? survey.call_lines : std::vector{line}) {
        for (const Fault& fault : faults) sites_.emplace_back(fault).line = blamed;
    }
}

void Emitter::record_fault(bool is_timeout) {
    put(R"({{
        .param .b32 site, thread, order, timeout;
        .param .b64 detail;
        st.param.b32 [site], %gl_site;
        st.param.b64 [detail], %gl_detail;
        st.param.b32 [thread], %gl_thread;
        st.param.b32 [order], %gl_order;
        st.param.b32 [timeout], {:d};
        call {}, (site, detail, thread, order, timeout);
        }}
        add.u32 %gl_order, %gl_order, 1;)",
        is_timeout, fault_helper);
}

ptx::Operand Emitter::located(ptx::Operand operand) const {
    if (is_helper(function)) return operand;  // Its own names may hide the user's.
    for (ptx::Operand& item : operand.items) item = located(item);
    if (operand.name == "%envreg1" || operand.name == "%envreg2") {
        const std::uint64_t half = variant.grid_counter >> (operand.name == "%envreg1" ? 32 : 0) & UINT32_MAX;
        return {.kind = ptx::Operand::Kind::integer, .value = static_cast<std::int64_t>(half)};
    }
    const auto found = variant.variables.find(operand.name);
    if (operand.kind != ptx::Operand::Kind::symbol || found == variant.variables.end()) return operand;
    return {.kind = ptx::Operand::Kind::integer, .value = static_cast<std::int64_t>(found->second + operand.value)};
}

std::uint32_t Emitter::register_size(const std::string& name) const {
    if (const ptx::Registers* declared = function.declaration_of(name)) return ptx::type_size(declared->type);
    for (const auto* list : {&function.parameters, &function.returns}) {
        for (const ptx::Variable& parameter : *list) {
            if (parameter.name == name) return parameter.size();
        }
    }
    return sizeof(std::uint64_t);
}

}  // namespace gridlens::gpu
