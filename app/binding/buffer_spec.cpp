#include "binding/buffer_spec.hpp"

#include <fmt/format.h>

#include <utility>

#include "core/error.hpp"
#include "core/text.hpp"
#include "data/data_file.hpp"

namespace gridlens {
namespace {

Buffer listed_buffer(const BufferSpec& spec, const std::vector<std::string>& items) {
    Buffer buffer(spec.layout);
    if (items.size() > spec.layout.scalars()) {
        throw Error(fmt::format("{} are given, and there is room for {}", counted(items.size(), "number"),
                                spec.layout.scalars()));
    }
    for (std::size_t i = 0; i < items.size(); ++i) {
        if (!parse_scalar(spec.layout.scalar, buffer.bytes.data() + i * size_of(spec.layout.scalar), items[i])) {
            throw Error(fmt::format("'{}' is not a number that {} can hold", items[i], name_of(spec.layout.scalar)));
        }
    }
    return buffer;
}

Fill fill_of(const BufferValue& value) {
    const auto* fill = std::get_if<Fill>(&value.contents);
    return fill ? *fill : Fill::zeros;
}

bool is_zeros(const BufferValue& value) {
    return !value.file() && !std::holds_alternative<Numbers>(value.contents) && fill_of(value) == Fill::zeros;
}

Buffer make_buffer(const BufferSpec& spec, std::uint64_t stream) {
    const DataFile* file = spec.value.file();
    if (!file) {
        check_layout(spec.layout, "the buffer");
        const auto* list = std::get_if<Numbers>(&spec.value.contents);
        return list ? listed_buffer(spec, list->items) : filled_buffer(spec.layout, fill_of(spec.value), stream);
    }
    Buffer buffer = read_data_file(file->path, spec.layout);
    if (spec.has_extent && spec.layout.elements() != buffer.layout.elements()) {
        throw Error(fmt::format("{} has {}, which cannot be shaped as {}", file->path,
                                counted(buffer.layout.elements(), "element"), to_string(spec.layout.extent)));
    }
    if (spec.has_extent) buffer.layout.extent = spec.layout.extent;
    return buffer;
}

}  // namespace

BufferSpec::BufferSpec(BufferValue given, const Layout& element)
    : value(std::move(given)), layout(value.layout(element)), has_extent(value.extent() != nullptr) {
    const auto* list = std::get_if<Numbers>(&value.contents);
    if (!list || has_extent || layout.elements() != 1) return;
    layout.extent = {ceil_div<std::uint32_t>(list->items.size(), layout.channels)};
    has_extent = true;
}

std::string BufferSpec::text(const Layout& element) const {
    BufferValue settled = BufferValue::of(layout, element);
    if (value.file() && !has_extent) settled.size = {};
    if (!is_zeros(value)) settled.contents = value.contents;
    settled.sampling = value.sampling;
    return settled.text();
}

Allocation BufferStore::get(const BufferSpec& spec, std::uint64_t stream) {
    std::error_code absent;
    const DataFile* file = spec.value.file();
    const std::string key =
        fmt::format("{} {} {} {}", spec.text({}), spec.layout.channels, stream,
                    file ? std::filesystem::last_write_time(file->path, absent).time_since_epoch().count() : 0);
    current_.insert(previous_.extract(key));
    if (const auto kept = current_.find(key); kept != current_.end()) return kept->second;
    Buffer buffer = make_buffer(spec, stream);
    const ValueRange range = is_zeros(spec.value) ? ValueRange{} : value_range(buffer.view());
    return current_[key] = {
               .layout = buffer.layout, .contents = Array<std::byte>(std::move(buffer.bytes)), .range = range};
}

void BufferStore::sweep() { previous_ = std::exchange(current_, {}); }

}  // namespace gridlens
