#include "emulator/machine/insides.hpp"

#include <cstring>

#include "emulator/machine/block.hpp"

namespace gridlens::emulator {
namespace {

u32 function_of(const Warp& warp, const Frame& frame) { return frame.routine - warp.program().routines.data(); }

template <typename T>
const Op* tell_assigned(const Op* op, Warp& warp) {
    Row<u64> values;
    std::copy_n(warp.row<T>(op->in[0]), warp_size, values.begin());
    warp.block().observer()->assigned(warp.step(op, warp.active()), function_of(warp, warp.frame()), op->immediate,
                                      values.data());
    return op + 1;
}

}  // namespace

const Op* tell_reached(const Op* op, Warp& warp) {
    Observer& observer = *warp.block().observer();
    const WarpStep step = warp.step(op, warp.active());
    const auto instructions = static_cast<u32>(op->immediate);
    observer.executed(step, instructions);
    observer.reached(step, {function_of(warp, warp.frame()), op->site - 1, instructions, warp.frame().depth});
    return op + 1;
}

Handler assignment_teller(Width width) {
    if (width == Width::predicate) return nullptr;
    return width == Width::word ? tell_assigned<u32> : tell_assigned<u64>;
}

void tell_local_access(const Op* op, Warp& warp, LaneMask lanes, Row<u32> offsets) {
    Observer& observer = *warp.block().observer();
    const u32 size = op->access->size, stride = warp.local_stride();
    for (u32 lane = 0; lane < warp_size; ++lane) offsets[lane] -= lane * stride;
    observer.local_access(warp.step(op, lanes), op->access->kind, size, offsets.data());
    if (op->access->kind == Fault::Access::load) return;

    // Through a pointer, a function may set its callers' locals too.
    for (const Frame* frame = &warp.frame();; frame = &warp.caller_of(*frame)) {
        for (const Routine::FrameLocal& slot : frame->routine->frame_locals) {
            const u32 start = frame->local_base + slot.offset;
            const LaneMask hit = lanes & lanes_where([&](u32 lane) {
                                     return offsets[lane] < start + slot.size && start < offsets[lane] + size;
                                 });
            if (hit == 0) continue;
            Row<u64> values{};
            for_each_lane(hit, [&](u32 lane) {
                std::memcpy(&values[lane], warp.local_memory() + lane * stride + start, slot.size);
            });
            observer.assigned(warp.step(op, hit), function_of(warp, *frame), slot.local, values.data());
        }
        if (frame->depth == 0) return;
    }
}

}  // namespace gridlens::emulator
