#include <algorithm>

#include "emulator/instructions/families.hpp"
#include "emulator/machine/region.hpp"
#include "engine/device_printf.hpp"

// The functions that the driver provides to device code.
namespace gridlens::emulator {
namespace {

u32& word(const Warp& warp, std::size_t index, u32 lane) {
    return warp.row<u32>(warp.program().argument_rows[index])[lane];
}

u64 doubleword(const Warp& warp, std::size_t index, u32 lane) {
    return word(warp, index, lane) | u64{word(warp, index + 1, lane)} << 32;
}

std::string_view string_at(Warp& warp, u32 lane, u64 address) {
    const std::span<const std::byte> bytes = bytes_at(warp, lane, address);
    if (bytes.empty()) return address == 0 ? "(null)" : "(bad pointer)";
    const std::string_view rest(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    return rest.substr(0, rest.find('\0'));
}

const Op* print(const Op* op, Warp& warp) {
    Log& log = warp.block().log();
    warp.working |= warp.active();
    for_each_lane(warp.active(), [&](u32 lane) {
        const std::string_view format = string_at(warp, lane, doubleword(warp, 0, lane));
        if (log.can_print()) {
            const auto read_string = [&](u64 address) { return std::string(string_at(warp, lane, address)); };
            log.print(warp.block().number(),
                      format_printf(format, bytes_at(warp, lane, doubleword(warp, 2, lane)), read_string));
        } else {
            log.drop_print();
        }
        word(warp, 0, lane) = printf_needs(format).arguments;
    });
    return op + 1;
}

const Op* fail(const Op* op, Warp& warp, std::string_view condition) {
    warp.block().log().add({.kind = FindingKind::assertion,
                            .line = warp.line_of(op),
                            .count = static_cast<u64>(std::popcount(warp.active())),
                            .thread = warp.block().thread(warp, first_lane(warp.active())),
                            .condition = std::string(condition)});
    return warp.exit(op);
}

const Op* fail_assertion(const Op* op, Warp& warp) {
    const u32 lane = first_lane(warp.active());
    return fail(op, warp, string_at(warp, lane, doubleword(warp, 0, lane)));
}

const Op* allocate(const Op* op, Warp& warp) {
    for_each_lane(warp.active(), [&](u32 lane) {
        const std::optional<u32> offset = warp.block().machine().heap.allocate(doubleword(warp, 0, lane));
        const u64 pointer = offset ? window::heap + *offset : 0;
        word(warp, 0, lane) = pointer;
        word(warp, 1, lane) = pointer >> 32;
    });
    return op + 1;
}

const Op* release(const Op* op, Warp& warp) {
    Block& block = warp.block();
    for_each_lane(warp.active(), [&](u32 lane) {
        const u64 pointer = doubleword(warp, 0, lane);
        if (pointer == 0 || block.machine().heap.release(pointer - window::heap)) return;
        block.log().add({.kind = FindingKind::assertion,
                         .line = warp.line_of(op),
                         .thread = block.thread(warp, lane),
                         .condition = "free() is given a pointer from malloc(), once"});
    });
    return op + 1;
}

}  // namespace

const Op* trap_handler(const Op* op, Warp& warp) { return fail(op, warp, ""); }

SystemCall system_call(std::string_view name) {
    if (name == "vprintf") return {print, 4};
    if (name == "__assertfail") return {fail_assertion, 2};
    if (name == "malloc") return {allocate, 2};
    if (name == "free") return {release, 2};
    return {};
}

}  // namespace gridlens::emulator
