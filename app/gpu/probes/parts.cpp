#include "gpu/probes/parts.hpp"

#include "gpu/probes/guard.hpp"
#include "gpu/probes/translate.hpp"
#include "ptx/print.hpp"
#include "ptx/tiles.hpp"

namespace gridlens::gpu {
namespace {

class Parts {
public:
    Parts(Emitter& out, Marks& marks, const ptx::Instruction& instruction, const Access& access)
        : out_(out), marks_(marks), instruction_(instruction), access_(access) {
        out_.put("setp.eq.u32 %gl_whole, %gl_order, %gl_order;");
        put_address(out_, instruction.operands[access.operand]);
        out_.put("mov.b64 %gl_base, %gl_address;\nmov.b64 %gl_part, %gl_address;");
    }

    /// A load is checked at its two ends, in the pieces that the hardware takes. A store is marked element by element.
    void check_tile(const ptx::TileInstruction& tile) {
        const ptx::Fragment& fragment = tile.fragments[0];
        const std::uint32_t bytes = fragment.element_bytes();
        const auto ordered = [&](std::uint32_t row, std::uint32_t column) {
            return tile.by_columns ? std::pair(column, row) : std::pair(row, column);
        };
        const auto [lines, length] = ordered(fragment.rows(), fragment.columns());
        const std::string stride =
            instruction_.operands.size() > 2 ? ptx::print(instruction_.operands[2]) : std::to_string(length);
        const auto put_place = [&] {  // From the line in %gl_r0 and the element in %gl_r1.
            out_.put("mad.lo.u32 %gl_r0, %gl_r0, {}, %gl_r1;\nmad.wide.u32 %gl_part, %gl_r0, {}, %gl_base;", stride,
                     bytes);
        };
        if (tile.kind == ptx::TileInstruction::Kind::load) {
            Access end = access_;
            end.size = std::max(bytes, 4U);
            check(end, instruction_.space());
            out_.put("mov.u32 %gl_r0, {};\nmov.u32 %gl_r1, {};", lines - 1, length - end.size / bytes);
            put_place();
            return check(end, instruction_.space());
        }
        for (std::uint32_t element = 0; element < fragment.per_lane(); ++element) {
            const auto of_lane = [&](std::uint32_t lane) {
                return ordered(fragment.cell(lane, element).row, fragment.cell(lane, element).column);
            };
            const auto [line, at] = of_lane(0);
            out_.put(R"(mov.u32 %gl_r2, %laneid; and.b32 %gl_r3, %gl_r2, 3; shr.u32 %gl_r2, %gl_r2, 2;
                mad.lo.u32 %gl_r0, %gl_r2, {}, {}; mad.lo.u32 %gl_r0, %gl_r3, {}, %gl_r0;
                mad.lo.u32 %gl_r1, %gl_r2, {}, {}; mad.lo.u32 %gl_r1, %gl_r3, {}, %gl_r1;)",
                     of_lane(4).first - line, line, of_lane(1).first - line, of_lane(4).second - at, at,
                     of_lane(1).second - at);
            put_place();
            check(access_, instruction_.space());
        }
    }

    void check_rows(std::uint32_t rows) {
        out_.put("mov.u32 %gl_r0, %laneid;\nsetp.ge.u32 %gl_p0, %gl_r0, {};", rows);
        check_unless("%gl_p0", access_, instruction_.space());
    }

    /// Of a source that is copied only in part, the first byte is checked.
    void check_copy(const ptx::Origins& origins) {
        Access source = access_;
        if (instruction_.operands.size() == (instruction_.has("L2::cache_hint") ? 4 : 3)) {
            check(source, ptx::Space::global);
        } else {
            const ptx::Operand& wanted = instruction_.operands[3];
            const bool is_flag = wanted.kind == ptx::Operand::Kind::reg && out_.register_size(wanted.name) == 1;
            if (!is_flag) out_.put("mov.u32 %gl_r0, {};\nsetp.eq.u32 %gl_p0, %gl_r0, 0;", ptx::print(wanted));
            source.size = is_flag ? source.size : 1;
            check_unless(is_flag ? ptx::print(wanted) : "%gl_p0", source, ptx::Space::global);
        }
        Access target{
            Fault::Access::store, access_.size, 0, ptx::Space::shared, origins.of(instruction_.operands[0]), true};
        if (target.origin && target.origin->variable->space != ptx::Space::shared) target.origin.reset();
        put_address(out_, instruction_.operands[0]);
        out_.put("mov.b64 %gl_part, %gl_address;");
        check(target, ptx::Space::shared);
    }

    void finish(bool by_warp) {
        const std::string failed = out_.new_label(), done = out_.new_label();
        marks_.settle();
        if (by_warp) out_.put("vote.sync.all.pred %gl_whole, %gl_whole, 0xffffffff;");
        out_.put("@!%gl_whole bra {};", failed);
        put_translated(out_, instruction_);
        out_.put("bra {};\n{}:", done, failed);
        if (!instruction_.results().empty()) put_zeros(out_, instruction_.operands[0], "");
        out_.put("{}:", done);
    }

private:
    /// At the address in %gl_part, which is one of that space.
    void check(Access part, ptx::Space space) {
        ptx::Instruction plain{.operands = {address_in("%gl_part")}, .line = instruction_.line};
        if (space != ptx::Space::generic) plain.modifiers.emplace_back(ptx::name_of(space));
        part.operand = 0;
        put_guarded(out_, marks_, plain, part);
        out_.put("and.pred %gl_whole, %gl_whole, %gl_ok;");
    }

    void check_unless(const std::string& predicate, const Access& part, ptx::Space space) {
        const std::string after = out_.new_label();
        out_.put("@{} bra {};", predicate, after);
        check(part, space);
        marks_.settle();
        out_.put("{}:", after);
    }

    Emitter& out_;
    Marks& marks_;
    const ptx::Instruction& instruction_;
    const Access& access_;
};

}  // namespace

void put_in_parts(Emitter& out, Marks& marks, const ptx::Instruction& instruction, const Access& access,
                  const ptx::Origins& origins) {
    marks.settle();
    Parts parts(out, marks, instruction, access);
    if (const auto tile = ptx::tile_instruction(instruction)) {
        parts.check_tile(*tile);
    } else if (const std::uint32_t matrices = ptx::matrices_moved(instruction)) {
        parts.check_rows(8 * matrices);
    } else {
        parts.check_copy(origins);
    }
    parts.finish(instruction.opcode != "cp");
}

}  // namespace gridlens::gpu
