#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "engine/program_record.hpp"
#include "runtime/use.hpp"
#include "stand_in/protocol.hpp"

namespace gridlens::runtime {

/// One allocation or variable of a program's.
class Region {
public:
    enum class Kind { device, managed, pinned, registered, variable };

    Region(Kind of_kind, Allocation described) : kind(of_kind), allocation(std::move(described)) {}

    [[nodiscard]] bool holds(std::uint64_t address, std::uint64_t length) const {
        return address - allocation.address <= bytes && length <= bytes - (address - allocation.address);
    }

    /// Whether it is mapped in the program, and is up to date only there.
    [[nodiscard]] bool on_host() const { return host_address != 0; }
    [[nodiscard]] bool is_host_memory() const { return kind == Kind::pinned || kind == Kind::registered; }
    [[nodiscard]] HostFinding::Data data_at(std::uint64_t byte) const { return {seen_as.launch, seen_as.buffer, byte}; }

    /// The contents are copied when first changed after a launch, since captures share them.
    [[nodiscard]] std::span<std::byte> writable();
    [[nodiscard]] std::span<const std::byte> readable();
    /// The contents as a launch takes them, and as it leaves them.
    [[nodiscard]] const Array<std::byte>& snapshot();
    void replace(Array<std::byte> contents);

    Kind kind;
    Allocation allocation;
    std::uint64_t bytes = 0;
    std::uint64_t host_address = 0;  ///< The allocation's own, except for registered memory.
    std::size_t module = 0;          ///< Of a variable.
    Array<std::byte> initial;        ///< Likewise.
    bool is_common = false;          ///< A variable that other modules name too.
    /// Of a cudaArray: how its texels lie, row after row with no gaps. Its handle is its address.
    std::optional<Texture> array;
    std::uint64_t pool = 0;
    stand_in::Frames made_at{};
    std::optional<stand_in::Frames> freed_at;

    /// For finding copies that forgot a sizeof: the element size, once a kernel has shown it, and each direction's
    /// traffic so far.
    struct Traffic {
        std::uint64_t bytes = 0, copies = 0;
        stand_in::Frames first_at{};
    };
    std::uint64_t element_size = 0;
    Traffic in, out;

    /// For finding a memset of floats: its byte, until a kernel has shown the type.
    struct Memset {
        std::uint8_t byte = 0;
        stand_in::Frames where{};
    };
    std::optional<Memset> memset;
    std::optional<Scalar> scalar;

    /// In the latest launch that was kept, or else in the first.
    struct Name {
        std::uint64_t launch = 0;
        std::string buffer;
    };
    Name seen_as;

    std::map<std::string, ByteRanges> last_written;  ///< By kernel.
    std::vector<Use> uses;                           ///< Oldest first.
    /// The protection of its pages in the program, by host address.
    struct Watch {
        ByteRanges closed, read_only, left_open;
        std::uint32_t steps = 0;
    };
    Watch watch;

private:
    std::optional<Bytes> changed_;
};

/// A program's allocations, each in a slot of the address space. Slots are used in turn, and a freed one is
/// remembered until its turn comes again, so that a stale pointer is recognised.
class DeviceMemory {
public:
    /// What a program may allocate, whatever the device: gridlens keeps it all in host memory too.
    static constexpr std::uint64_t capacity = 8ULL << 30;

    /// Null where there is no room. Throws an Error past gridlens's own limits.
    [[nodiscard]] Region* allocate(Region::Kind kind, std::uint64_t size);
    /// Gives a module's variables their slots and initial values. Those that are `common` get them only once.
    void add_variables(std::size_t module_index, const std::shared_ptr<const ptx::Module>& module,
                       const std::set<std::string>& common);
    void release(Region& region, const stand_in::Frames& where);

    /// The region whose slot holds the address, even a freed one; null for a host address.
    [[nodiscard]] Region* near(std::uint64_t address);
    /// The address by which a kernel reaches registered host memory; any other stays as it is.
    [[nodiscard]] std::uint64_t on_device(std::uint64_t address) const;
    /// False if some of it is registered already.
    [[nodiscard]] bool can_register(std::uint64_t address, std::uint64_t size) const;
    void register_at(Region& region, std::uint64_t host_address);
    [[nodiscard]] std::map<std::uint32_t, Region>& regions() { return regions_; }
    [[nodiscard]] std::uint64_t used() const { return used_; }

private:
    std::map<std::uint32_t, Region> regions_;            ///< By slot.
    std::map<std::uint64_t, const Region*> registered_;  ///< By the host address of their ends.
    std::uint32_t next_slot_ = 0;
    std::uint64_t used_ = 0;
};

}  // namespace gridlens::runtime
