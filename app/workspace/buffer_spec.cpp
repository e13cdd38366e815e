#include "workspace/buffer_spec.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

#include "core/error.hpp"
#include "core/text.hpp"
#include "data/data_file.hpp"
#include "data/shape_text.hpp"

namespace gridlens {
namespace {

bool apply_option(BufferSpec& spec, std::string_view word) {
    const std::map<std::string_view, std::uint32_t> channels{{"grey", 1}, {"gray", 1}, {"rgb", 3}, {"rgba", 4}};
    if (const auto fill = fill_named(word)) {
        spec.fill = fill;
    } else if (const auto scalar = scalar_named(word)) {
        spec.layout.scalar = *scalar;
    } else if (word == "planar") {
        spec.layout.planar = true;
        if (!std::exchange(spec.has_channels, true)) spec.layout.channels = 3;
    } else if (channels.contains(word)) {
        spec.has_channels = true;
        spec.layout.channels = channels.at(word);
    } else {
        return false;
    }
    return true;
}

std::vector<std::string> items(std::string_view list) {
    std::vector<std::string> found;
    for (const std::string_view item : split(list.substr(1, list.size() - 2), ",")) found.emplace_back(trim(item));
    return found;
}

Buffer listed_buffer(const BufferSpec& spec) {
    Buffer buffer(spec.layout);
    if (spec.values.size() > spec.layout.scalars()) {
        throw Error(fmt::format("{} are given, and there is room for {}", counted(spec.values.size(), "number"),
                                spec.layout.scalars()));
    }
    for (std::size_t i = 0; i < spec.values.size(); ++i) {
        if (!parse_scalar(spec.layout.scalar, buffer.bytes.data() + i * size_of(spec.layout.scalar), spec.values[i])) {
            throw Error(
                fmt::format("'{}' is not a number that {} can hold", spec.values[i], name_of(spec.layout.scalar)));
        }
    }
    return buffer;
}

Buffer make_buffer(const BufferSpec& spec, std::uint64_t stream) {
    if (spec.file.empty()) {
        check_layout(spec.layout, "the buffer");
        return spec.values.empty() ? filled_buffer(spec.layout, spec.fill.value_or(Fill::zeros), stream)
                                   : listed_buffer(spec);
    }
    Buffer buffer = read_data_file(spec.file, spec.layout);
    if (spec.has_extent && spec.layout.elements() != buffer.layout.elements()) {
        throw Error(fmt::format("{} has {}, which cannot be shaped as {}", spec.file,
                                counted(buffer.layout.elements(), "element"), to_string(spec.layout.extent)));
    }
    if (spec.has_extent) buffer.layout.extent = spec.layout.extent;
    return buffer;
}

}  // namespace

BufferSpec BufferSpec::parse(std::string_view text, const Layout& element) {
    BufferSpec spec{.layout = element};
    // A file's name may hold colons, so the parts are taken from the end until what is left names one.
    while (!text.empty() && !is_data_file(text)) {
        const std::size_t colon = text.rfind(':');
        const std::string_view part = trim(text.substr(colon + 1));
        text = text.substr(0, colon == std::string_view::npos ? 0 : colon);
        if (apply_option(spec, lower_case(part))) continue;
        if (part.starts_with('[') && part.ends_with(']')) {
            spec.formula = items(part);
        } else if (part.starts_with('{') && part.ends_with('}')) {
            spec.values = items(part);
        } else if (!part.empty() && part.find_first_not_of("0123456789xX, ") == std::string_view::npos) {
            spec.layout.extent = parse_dim3(part, "the size");
            spec.has_extent = true;
        } else {
            throw Error(
                fmt::format("'{}' is not a size such as 76x62, a .png, .jpg, .npy or .csv file, a fill (zeros, ones, "
                            "iota, random, picture), channels (grey, rgb, rgba, planar) or a type such as f32",
                            part));
        }
    }
    spec.file = text;
    if (spec.fill && !spec.file.empty())
        throw Error(fmt::format("{} gives the contents, so there can be no fill", spec.file));
    if (!spec.values.empty() && !spec.has_extent && spec.layout.elements() == 1) {
        spec.layout.extent = {ceil_div<std::uint32_t>(spec.values.size(), spec.layout.channels)};
        spec.has_extent = true;
    }
    return spec;
}

std::string BufferSpec::text(const Layout& element) const {
    std::string text = file.empty() ? shape_text(layout, element)
                       : has_extent ? file + ":" + shape_text(layout, element)
                                    : file + element_options(layout, element);
    if (!values.empty()) text += fmt::format(":{{{}}}", fmt::join(values, ","));
    if (fill && fill != Fill::zeros) text.append(":").append(name_of(*fill));
    return text;
}

Allocation BufferStore::get(const BufferSpec& spec, std::uint64_t stream) {
    std::error_code absent;
    const std::string key = fmt::format("{} {} {} {}", spec.text({}), spec.layout.channels, stream,
                                        std::filesystem::last_write_time(spec.file, absent).time_since_epoch().count());
    current_.insert(previous_.extract(key));
    if (const auto kept = current_.find(key); kept != current_.end()) return kept->second;
    Buffer buffer = make_buffer(spec, stream);
    const bool zeros = spec.file.empty() && spec.values.empty() && spec.fill.value_or(Fill::zeros) == Fill::zeros;
    const ValueRange range = zeros ? ValueRange{} : value_range(buffer.view());
    return current_[key] = {
               .layout = buffer.layout, .contents = Array<std::byte>(std::move(buffer.bytes)), .range = range};
}

void BufferStore::sweep() { previous_ = std::exchange(current_, {}); }

}  // namespace gridlens
