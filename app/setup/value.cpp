#include "setup/value.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>

#include "core/error.hpp"
#include "core/text.hpp"
#include "data/data_file.hpp"

namespace gridlens {
namespace {

std::vector<std::string> items_of(std::string_view list) {
    std::vector<std::string> items;
    for (const std::string_view item : split(list, ",")) items.emplace_back(trim(item));
    return items;
}

bool is_number(std::string_view text) {
    std::array<std::byte, 8> scratch{};
    return text == "true" || text == "false" || parse_scalar(Scalar::f64, scratch.data(), text) ||
           parse_scalar(Scalar::u64, scratch.data(), text);
}

bool is_between(std::string_view part, char open, char close) {
    return part.starts_with(open) && part.ends_with(close);
}

Error unreadable_part(std::string_view part) {
    return Error(
        fmt::format("'{}' is not a size such as 76x62, a picture, a .npy or .csv file, a fill (zeros, ones, "
                    "iota, shuffled, random, picture), channels (grey, rgb, rgba, planar), a type such as f32, or a "
                    "texture's mode (point, linear, clamp, wrap, mirror, border, normalized)",
                    part));
}

Dim3 read_size(std::string_view part) {
    if (part.empty() || part.find_first_not_of("0123456789xX, ") != std::string_view::npos) throw unreadable_part(part);
    return parse_dim3(part, "the size");
}

/// Of two parts that say the same thing, a list counts before a fill, and numbers before a formula.
void read_part(BufferValue& buffer, std::string_view part) {
    static const std::map<std::string_view, std::uint32_t> channels{{"grey", 1}, {"gray", 1}, {"rgb", 3}, {"rgba", 4}};
    const std::string word = lower_case(part);
    const auto edge = std::ranges::find(Sampling::edge_names, word);
    if (const auto fill = fill_named(word)) {
        if (!std::holds_alternative<Numbers>(buffer.contents)) buffer.contents = *fill;
    } else if (const auto scalar = scalar_named(word)) {
        buffer.scalar = scalar;
    } else if (word == "planar") {
        buffer.planar = true;
    } else if (word == "linear" || word == "point" || word == "normalized" || edge != Sampling::edge_names.end()) {
        Sampling& how = buffer.sampling ? *buffer.sampling : buffer.sampling.emplace();
        how.linear |= word == "linear";
        how.normalized |= word == "normalized";
        if (edge != Sampling::edge_names.end())
            how.edges.fill(static_cast<Sampling::Edge>(edge - Sampling::edge_names.begin()));
    } else if (channels.contains(word)) {
        buffer.channels = channels.at(word);
    } else if (is_between(part, '[', ']')) {
        if (!buffer.extent()) buffer.size = SizeFormula{items_of(part.substr(1, part.size() - 2))};
    } else if (is_between(part, '{', '}')) {
        buffer.contents = Numbers{items_of(part.substr(1, part.size() - 2))};
    } else {
        buffer.size = read_size(part);
    }
}

BufferValue read_buffer(std::string_view text) {
    BufferValue buffer;
    // A file's name may hold colons, so the parts are taken from the end until what is left names one.
    while (!text.empty() && !is_data_file(text)) {
        const std::size_t colon = text.rfind(':');
        read_part(buffer, trim(text.substr(colon + 1)));
        text = text.substr(0, colon == std::string_view::npos ? 0 : colon);
    }
    if (text.empty()) return buffer;
    if (buffer.contents.index() != 0) throw Error(fmt::format("{} gives the contents, so there can be no fill", text));
    buffer.contents = DataFile{std::string(text)};
    return buffer;
}

}  // namespace

BufferValue BufferValue::of(const Layout& layout, const Layout& element) {
    BufferValue value{.size = layout.extent, .planar = layout.planar};
    if (layout.scalar != element.scalar) value.scalar = layout.scalar;
    if (layout.channels != value.layout(element).channels) value.channels = layout.channels;
    return value;
}

Layout BufferValue::layout(const Layout& element) const {
    return {scalar.value_or(element.scalar), extent() ? *extent() : element.extent,
            channels.value_or(planar ? 3 : element.channels), planar || element.planar};
}

std::string BufferValue::size_text() const {
    if (const auto* formula = std::get_if<SizeFormula>(&size))
        return fmt::format("[{}]", fmt::join(formula->terms, ","));
    return extent() ? to_string(*extent(), "x") : "";
}

std::string BufferValue::contents_text() const {
    if (const auto* list = std::get_if<Numbers>(&contents)) return fmt::format("{{{}}}", fmt::join(list->items, ","));
    if (const auto* fill = std::get_if<Fill>(&contents)) return std::string(name_of(*fill));
    return file() ? file()->path : "";
}

std::string BufferValue::text() const {
    std::vector<std::string> parts{size_text(), scalar ? std::string(name_of(*scalar)) : ""};
    if (channels) parts.emplace_back(channels == 1U ? "grey" : channels == 3U ? "rgb" : "rgba");
    if (planar) parts.emplace_back("planar");
    if (sampling) {
        parts.insert(parts.end(), {sampling->linear ? "linear" : "point",
                                   std::string(Sampling::edge_names.at(static_cast<std::size_t>(sampling->edges[0]))),
                                   sampling->normalized ? "normalized" : ""});
    }
    parts.insert(file() ? parts.begin() : parts.end(), contents_text());
    std::erase(parts, "");
    return fmt::to_string(fmt::join(parts, ":"));
}

Value::Value(std::string_view text) : text_(trim(text)) {
    if (text_ == "null") return;
    if (std::vector<std::string> items = items_of(text_); std::ranges::all_of(items, is_number)) {
        meaning_ = Numbers{std::move(items)};
        return;
    }
    try {
        meaning_ = read_buffer(text_);
    } catch (const Error& error) {
        meaning_ = Unreadable{error.what()};
    }
}

std::optional<std::uint32_t> Value::whole() const {
    return numbers() ? parse_number<std::uint32_t>(text_) : std::nullopt;
}

BufferValue Value::buffer() const {
    if (const auto* buffer = std::get_if<BufferValue>(&meaning_)) return *buffer;
    if (const auto* unreadable = std::get_if<Unreadable>(&meaning_)) throw Error(unreadable->why);
    return {.size = read_size(text_)};
}

std::optional<BufferValue> Value::buffer_if_any() const try { return buffer(); } catch (const Error&) {
    return std::nullopt;
}

std::vector<Value> Value::fields() const {
    const std::vector<std::string> items = items_of(text_);
    return {items.begin(), items.end()};
}

}  // namespace gridlens
