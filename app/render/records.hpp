#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "capture/interop.hpp"

namespace gridlens::render {

/// One of a capture's arrays as a shader reads it. It does not keep the array alive.
struct ArrayInput {
    std::string name;  ///< The shader calls fetch_NAME.
    std::weak_ptr<const Storage> storage;
    std::size_t item_bytes = 4;  ///< 1, 2, 4, 8 or 16.

    bool operator==(const ArrayInput& other) const;
};

/// How arrays in a GPU's memory last reached OpenGL.
enum class Transfer { none, interop, host_copy };

/// The arrays of one capture at a time, as OpenGL textures. Their buffers stay, shared with the GPU, for the next.
/// GRIDLENS_HOST_COPY=1 turns interop off.
class Records {
public:
    /// Some drivers stall on a single buffer of 1 GiB, so arrays are split.
    static constexpr std::size_t default_part_bytes = std::size_t{512} << 20;

    Records() : Records(default_part_bytes) {}
    explicit Records(std::size_t part_bytes);
    ~Records();

    struct Parts {
        std::vector<unsigned> textures;
        std::size_t items_each = 0;
    };
    /// Copies each array unless it is the one already held under its name. Together they cost less than one by one.
    void load_all(std::span<const ArrayInput> inputs);
    /// The same for one array.
    [[nodiscard]] const Parts& load(const ArrayInput& input);

    /// Gives the memory back.
    void clear();

    [[nodiscard]] Transfer transfer() const { return transfer_; }
    [[nodiscard]] std::size_t bytes_copied() const { return bytes_copied_; }

private:
    struct Part;
    struct Copy;
    struct Slot {
        std::optional<ArrayInput> held;
        std::vector<std::unique_ptr<Part>> parts;
        Parts loaded;
    };

    /// Gives the array's slot buffers that are large enough, and adds the copies that fill them.
    void make_room(const ArrayInput& input, std::vector<Copy>& copies);
    /// Makes and removes those that interop can make.
    void copy_on_device(std::vector<Copy>& copies);

    std::map<std::string, Slot> slots_;
    std::unique_ptr<Interop::Copying> copying_;  ///< The latest, which must end before a buffer goes.
    std::size_t part_bytes_, bytes_copied_ = 0;
    std::optional<bool> interop_;  ///< Unknown until an array on a GPU comes.
    Transfer transfer_ = Transfer::none;
};

}  // namespace gridlens::render
