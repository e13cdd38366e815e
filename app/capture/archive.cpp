#include "capture/archive.hpp"

#include <fmt/format.h>
#include <zip.h>

#include <array>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/json.hpp"
#include "data/npy.hpp"

namespace gridlens {

/// One entry being read. Its checksum is verified by finish.
class Archive::Reader {
public:
    Reader(const Archive& archive, const std::string& name)
        : archive_(archive),
          name_(archive.folder_ + name),
          file_(zip_fopen(archive.zip_.get(), name_.c_str(), 0), zip_fclose) {
        zip_stat_t stat{};
        if (!file_ || zip_stat(archive.zip_.get(), name_.c_str(), 0, &stat) != 0)
            archive.damaged(name_ + " is missing");
        size_ = stat.size;
    }

    [[nodiscard]] std::uint64_t size() const { return size_; }

    void read(void* into, std::uint64_t size) {
        if (size > 0 && zip_fread(file_.get(), into, size) != static_cast<zip_int64_t>(size)) fail();
    }
    void finish() {
        char beyond = 0;
        if (zip_fread(file_.get(), &beyond, 1) != 0) fail();
    }
    [[noreturn]] void fail() const { archive_.damaged(name_ + " cannot be read whole"); }

private:
    const Archive& archive_;
    std::string name_;
    std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file_;
    std::uint64_t size_ = 0;
};

void Archive::Discard::operator()(zip* archive) const { zip_discard(archive); }

void Archive::Discard::operator()(zip_source* source) const { zip_source_free(source); }

Archive::Archive(std::filesystem::path path, Mode mode) : path_(std::move(path)) {
    if (mode == Mode::write) {
        packed_.reset(zip_source_buffer_create(nullptr, 0, 0, nullptr));
        if (packed_) zip_.reset(zip_open_from_source(packed_.get(), ZIP_TRUNCATE, nullptr));
        if (!zip_) throw std::bad_alloc();
        zip_source_keep(packed_.get());
        return;
    }
    int code = 0;
    zip_.reset(zip_open(path_.string().c_str(), ZIP_RDONLY, &code));
    if (zip_) return;
    zip_error_t error;
    zip_error_init_with_code(&error, code);
    const std::string cause = zip_error_strerror(&error);
    zip_error_fini(&error);
    if (code == ZIP_ER_NOENT || code == ZIP_ER_OPEN)
        throw Error(fmt::format("cannot read {}: {}", path_.string(), cause), "source");
    damaged(cause);
}

void Archive::damaged(std::string_view how) const {
    throw Error(
        fmt::format("{} is damaged, or is not a gridlens capture: {}. Copy or save it again", path_.string(), how),
        "source");
}

void Archive::cannot_write() const {
    throw Error(fmt::format("cannot write {}: {}", path_.string(), zip_strerror(zip_.get())));
}

void Archive::add(const std::string& name, std::span<const std::byte> head, std::span<const std::byte> body) {
    const auto fragment = [](std::span<const std::byte> bytes) {
        return zip_buffer_fragment_t{reinterpret_cast<zip_uint8_t*>(const_cast<std::byte*>(bytes.data())),
                                     bytes.size()};
    };
    const std::array fragments{fragment(head), fragment(body)};
    zip_source_t* source = zip_source_buffer_fragment(zip_.get(), fragments.data(), !head.empty() + !body.empty(), 0);
    const zip_int64_t index =
        source ? zip_file_add(zip_.get(), (folder_ + name).c_str(), source, ZIP_FL_ENC_UTF_8) : -1;
    if (index < 0) {
        zip_source_free(source);
        cannot_write();
    }
    zip_set_file_compression(zip_.get(), index, ZIP_CM_DEFLATE, body.size() > 16U << 20 ? 1 : 6);
}

void Archive::add_text(const std::string& name, std::string text) {
    add(name, std::as_bytes(std::span(texts_.emplace_back(std::move(text)))), {});
}

void Archive::add_array(const Entry& entry, std::span<const std::byte> bytes) {
    add(entry.name + ".npy", std::as_bytes(std::span(texts_.emplace_back(npy_header(entry.type, entry.shape)))), bytes);
}

void Archive::commit() {
    if (zip_close(zip_.get()) != 0) cannot_write();
    [[maybe_unused]] const zip* closed = zip_.release();
    require(zip_source_open(packed_.get()) == 0);
    write_file(path_, [&](std::ostream& out) {
        std::vector<char> piece(1 << 20);
        for (zip_int64_t size = 0; out && (size = zip_source_read(packed_.get(), piece.data(), piece.size())) > 0;)
            out.write(piece.data(), static_cast<std::streamsize>(size));
    });
}

bool Archive::has(const std::string& name) const {
    return zip_name_locate(zip_.get(), (folder_ + name).c_str(), 0) >= 0;
}

Json Archive::read_json(const std::string& name, bool with_reals) const {
    return Json::parse(read_text(name), [&](int depth, Json::parse_event_t /*event*/, Json& value) {
        if (depth > 16) damaged(name + " is nested too deeply");
        // Turning one into an integer that cannot hold it would be undefined.
        if (value.is_number_float() && !with_reals)
            damaged(fmt::format("{} has {} in place of a whole number", name, value.dump()));
        return true;
    });
}

std::string Archive::read_text(const std::string& name) const {
    Reader reader(*this, name);
    if (reader.size() > 256U << 20) damaged(name + " is larger than 256 MiB");
    std::string text(reader.size(), '\0');
    reader.read(text.data(), text.size());
    reader.finish();
    return text;
}

Bytes Archive::read_array(const Entry& entry) const {
    Reader reader(*this, entry.name + ".npy");
    std::uint64_t size = entry.type.back() - '0';
    for (const std::uint64_t length : entry.shape) size *= length;
    const auto mismatch = [&] {
        damaged(entry.name + ".npy does not have the type and shape that the manifest gives");
    };
    if (reader.size() < size || reader.size() - size > 65536) mismatch();

    std::string start(reader.size() - size, '\0');
    reader.read(start.data(), start.size());
    const NpyHeader header = parse_npy_header(start, fmt::format("{}: {}", path_.string(), entry.name));
    if (header.size != start.size() || header.type != entry.type || header.shape != entry.shape || header.fortran_order)
        mismatch();
    Bytes bytes(size);
    reader.read(bytes.data(), size);
    reader.finish();
    return bytes;
}

}  // namespace gridlens
