#pragma once

#include <cstdint>
#include <deque>
#include <filesystem>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string>
#include <vector>

#include "core/bytes.hpp"

struct zip;
struct zip_source;

namespace gridlens {

/// A zip of text and .npy arrays: what numpy.load calls an .npz.
class Archive {
public:
    enum class Mode { read, write };

    /// An array's entry: its name without ".npy", NumPy's name for its type, and its shape.
    struct Entry {
        std::string name, type;
        std::vector<std::uint64_t> shape;
    };

    Archive(std::filesystem::path path, Mode mode);

    /// Names from here on are within this folder, which is empty or ends in a slash.
    void enter(std::string folder) { folder_ = std::move(folder); }
    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

    void add_text(const std::string& name, std::string text);
    /// The bytes must stay alive until commit.
    void add_array(const Entry& entry, std::span<const std::byte> bytes);
    /// Packs it in memory and then writes it, so an interruption while packing leaves nothing on the disk.
    void commit();

    [[nodiscard]] bool has(const std::string& name) const;
    [[nodiscard]] std::string read_text(const std::string& name) const;
    /// Throws the JSON library's exception for text that is not JSON. Its numbers must be whole, unless `with_reals`.
    [[nodiscard]] nlohmann::ordered_json read_json(const std::string& name, bool with_reals = false) const;
    /// Throws unless the array has exactly that type and shape.
    [[nodiscard]] Bytes read_array(const Entry& entry) const;

    /// Throws the Error for a file that is not as it should be.
    [[noreturn]] void damaged(std::string_view how) const;

private:
    struct Discard {
        void operator()(zip* archive) const;
        void operator()(zip_source* source) const;
    };
    class Reader;

    void add(const std::string& name, std::span<const std::byte> head, std::span<const std::byte> body);
    [[noreturn]] void cannot_write() const;

    std::filesystem::path path_;
    std::string folder_;
    std::deque<std::string> texts_;  ///< Kept until commit.
    std::unique_ptr<zip_source, Discard> packed_;
    std::unique_ptr<zip, Discard> zip_;
};

}  // namespace gridlens
