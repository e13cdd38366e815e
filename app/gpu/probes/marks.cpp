#include "gpu/probes/marks.hpp"

#include "gpu/probes/tables.hpp"

namespace gridlens::gpu {
namespace {

using namespace fmt::literals;

constexpr std::size_t most_pending = 4;

void put_own_mark(Emitter& out, Fault::Access access) {
    constexpr std::uint32_t step = 1U << Cell::thread_shift;
    out.put("mad.lo.u32 %gl_mark, %gl_thread, {}, {};", step,
            step + (access == Fault::Access::store ? Cell::plain_bit : 0));
}

}  // namespace

Marks::Marks(Emitter& out) : out_(out) {
    out_.put(".reg .b32 %gl_mark, %gl_due, %gl_extra, %gl_old<{0}>;\n.reg .b64 %gl_cell<{0}>;\n.reg .pred %gl_other;",
             most_pending);
}

void Marks::mark(Fault::Access access, bool always) {
    if (pending_.size() == most_pending) settle();
    put_own_mark(out_, access);
    if (always) out_.put("selp.u32 %gl_mark, %gl_mark, 0, %gl_ok;");
    out_.put(R"(mov.b64 %gl_cell{0}, %gl_d3;
        mov.u32 %gl_old{0}, 0;
        {1}atom.global.max.u32 %gl_old{0}, [%gl_cell{0}], %gl_mark;)",
             pending_.size(), always ? "" : "@%gl_ok ");
    pending_.push_back(access);
}

void Marks::settle() {
    for (std::size_t i = 0; i < pending_.size(); ++i) {
        const std::string done = out_.new_label();
        out_.put("setp.eq{}.u32 %gl_other, %gl_old{}, 0{};", out_.quick() ? ".or" : "", i,
                 out_.quick() ? ", !%gl_ok" : "");
        out_.put("@%gl_other bra {};", done);
        put_own_mark(out_, pending_[i]);
        // A mark that replaces the old value wipes its flags, and must set them again.
        out_.put(R"(and.b32 %gl_extra, %gl_old{i}, %gl_mark;
            setp.ge.u32 %gl_other, %gl_extra, {plain};
            selp.u32 %gl_due, {both}, {several}, %gl_other;
            xor.b32 %gl_extra, %gl_old{i}, %gl_mark;
            and.b32 %gl_extra, %gl_extra, {thread};
            setp.ne.u32 %gl_other, %gl_extra, 0;
            selp.u32 %gl_due, %gl_due, 0, %gl_other;
            and.b32 %gl_extra, %gl_old{i}, {both};
            or.b32 %gl_due, %gl_due, %gl_extra;
            setp.ge.u32 %gl_other, %gl_old{i}, %gl_mark;
            selp.u32 %gl_extra, %gl_extra, 0, %gl_other;
            setp.ne.u32 %gl_other, %gl_due, %gl_extra;
            @%gl_other red.global.or.b32 [%gl_cell{i}], %gl_due;
            {done}:)",
                 "i"_a = i, "done"_a = done, "plain"_a = Cell::plain_bit, "several"_a = Cell::several_bit,
                 "both"_a = Cell::several_bit | Cell::collided_bit,
                 "thread"_a = Writer::thread_mask << Cell::thread_shift);
    }
    pending_.clear();
}

}  // namespace gridlens::gpu
