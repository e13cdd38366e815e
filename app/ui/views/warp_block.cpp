#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "analysis/check.hpp"
#include "core/text.hpp"
#include "ui/editor/source_marks.hpp"
#include "ui/editor/syntax.hpp"
#include "ui/views/warp_pictures.hpp"
#include "ui/widgets/fields.hpp"

namespace gridlens::ui {
namespace {

using analysis::bank_bytes;
using analysis::banks;

void draw_title(Rect& rect, std::string_view title, const std::string& detail, Colour colour) {
    const Rect head = rect.cut_top(px(24));
    const Pen pen(head);
    const Rect taken = pen.text({head.min.x, head.centre().y}, title, theme().text, small_bold_font, left_middle);
    pen.text({taken.max.x + px(8), head.centre().y}, shortened(detail, small_font, head.max.x - taken.max.x - px(8)),
             colour, small_font, left_middle);
    landmark(fmt::format("{}: {}", title, detail), head);
}

std::string warp_words(const analysis::WarpState& warp) {
    if (warp.live == 0) return "It has finished.";
    if (warp.waiting != 0) return fmt::format("It waits at the barrier on line {}.", warp.line);
    return warp.line == 0 ? "It has not had a turn yet." : fmt::format("Its last line was {}.", warp.line);
}

/// At spaces where there are any, into at most `most` parts.
std::vector<std::string> broken(std::string_view line, std::size_t columns, std::size_t most) {
    const std::string indent(std::min(line.find_first_not_of(' '), columns / 4) + 4, ' ');
    std::vector<std::string> parts{std::string(line.substr(0, columns * most))};
    while (parts.back().size() > columns && parts.size() < most) {
        const std::size_t space = parts.back().rfind(' ', columns),
                          cut = space > columns / 2 && space <= columns ? space : columns;
        std::string rest = indent + std::string(trim(std::string_view(parts.back()).substr(cut)));
        parts.back().resize(cut);
        parts.push_back(std::move(rest));
    }
    return parts;
}

/// The words of shared memory as numbers.
class SharedWords {
public:
    explicit SharedWords(const Moment& moment) : moment_(moment) {}

    [[nodiscard]] std::uint32_t count() const {
        return ceil_div<std::uint32_t>(moment_.state.shared.size(), bank_bytes);
    }
    [[nodiscard]] bool written(std::uint32_t word) const {
        const auto& bytes = moment_.state.written;
        const auto end = bytes.begin() + std::min<std::size_t>((word + 1) * bank_bytes, bytes.size());
        return std::find(bytes.begin() + word * bank_bytes, end, true) != end;
    }
    /// The scalar that starts in the word or covers it.
    [[nodiscard]] std::pair<Scalar, const std::byte*> scalar(std::uint32_t word) const {
        const std::uint32_t offset = word * bank_bytes;
        const Scalar type = shared_scalar(moment_.trace, moment_.shared_types, offset).value_or(Scalar::u32);
        const std::uint32_t start = offset - offset % size_of(type);
        if (start + size_of(type) > moment_.state.shared.size()) return {Scalar::u8, &moment_.state.shared[offset]};
        return {type, &moment_.state.shared[start]};
    }
    [[nodiscard]] double value(std::uint32_t word) const {
        const auto [type, bytes] = scalar(word);
        const double number = load_scalar(type, bytes);
        return std::isfinite(number) ? number : 0;
    }
    [[nodiscard]] std::string describe(std::uint32_t word) const {
        const auto [type, bytes] = scalar(word);
        return fmt::format("{}{}", moment_.places.at(ptx::Space::shared, 0, word * bank_bytes, bank_bytes).words,
                           written(word) ? " = " + scalar_text(type, bytes) : " has not been written");
    }

private:
    const Moment& moment_;
};

}  // namespace

void draw_line_in_source(Rect& rect, const Moment& moment) {
    const float height = px(19), margin = px(40);
    const int count = std::clamp(static_cast<int>((rect.height() - px(112)) / height), 1, 17);
    const Rect plate = rect.cut_top(count * height + px(4));
    const Pen pen(plate);
    pen.fill(plate, theme().canvas, 5);
    const int line = moment.step.line;
    landmark(fmt::format("warp {} at line {}", moment.step.warp, line), plate);
    if (const Job& job = *moment.trace.job; !has_own_lines(job))
        return placeholder(plate, fmt::format("Line {} of the source that this PTX was made from", line));
    const auto lines = split(moment.trace.job->kernel.source, "\n");
    if (line < 1 || line > std::ssize(lines)) return;

    // The step's own line is broken to fit; the others are cut short.
    const auto columns =
        static_cast<std::size_t>(std::max((plate.width() - margin) / text_size("0", code_font).x, 20.F));
    const std::vector<std::string> parts = broken(lines[line - 1], columns, count);
    float y = plate.min.y + px(2);
    const int first = std::max(line - (count - static_cast<int>(parts.size())) / 2, 1);
    for (int number = first; y + height < plate.max.y && number <= std::ssize(lines); ++number) {
        if (lines[number - 1].starts_with("//!")) break;
        if (number == line)
            pen.fill({{plate.min.x, y}, {plate.max.x, y + height * parts.size()}}, with_alpha(theme().accent, 0.2F));
        pen.text({plate.min.x + px(30), y + px(1)}, fmt::to_string(number), theme().muted, code_font, {1, 0});
        for (const std::string& part :
             number == line ? parts : std::vector{shortened(lines[number - 1], code_font, plate.width() - margin)}) {
            draw_code(pen, {plate.min.x + margin, y + px(1)}, part);
            y += height;
        }
    }
}

std::optional<std::uint32_t> draw_warps(Rect rect, const Moment& moment) {
    const std::vector<analysis::WarpState>& warps = moment.state.warps;
    const auto waiting = std::ranges::count_if(warps, [](const auto& warp) { return warp.waiting != 0; });
    draw_title(
        rect, "Warps",
        waiting > 0 ? fmt::format("{} of {} wait", waiting, warps.size()) : fmt::format("{} in all", warps.size()),
        waiting > 0 ? theme().warning : theme().muted);
    const Pen pen(rect.inset(-px(2)));
    const std::uint32_t columns = warps.size() > 16 ? 6 : 4, rows = ceil_div<std::uint32_t>(warps.size(), columns);
    const ImVec2 pitch{std::floor(rect.width() / columns), std::min(std::floor(rect.height() / rows), px(30))};
    std::optional<std::uint32_t> clicked;
    for (std::uint32_t index = 0; index < warps.size(); ++index) {
        const analysis::WarpState& warp = warps[index];
        const Index3 at = Dim3{columns, rows}.position(index);
        const ImVec2 corner = rect.min + pitch * ImVec2(at.x, at.y);
        const Rect box{corner, corner + pitch - ImVec2(px(3), px(3))};
        const bool running = index == moment.step.warp;
        const Colour fill = warp.waiting != 0 ? mix(theme().field, theme().warning, 0.35F)
                            : running         ? theme().accent
                            : warp.live == 0  ? theme().panel
                                              : theme().field;
        pen.fill(box, fill, 3);
        if (warp.live == 0) pen.outline(box, theme().border, 1, 3);
        if (warp.waiting != 0) pen.fill(Rect(box).cut_bottom(px(3)), theme().warning);
        if (running) pen.outline(box, theme().accent, 2, 3);
        pen.text(box.centre(), fmt::to_string(index), warp.live == 0 && !running ? theme().muted : ink_on(fill),
                 {Face::regular, 15}, centred);
        landmark(fmt::format("warp {}", index), box);
        if (!pointer_in(box)) continue;
        tooltip(warp_words(warp), fmt::format("Warp {}", index));
        if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) clicked = index;
    }
    return clicked;
}

void draw_shared_memory(Rect rect, const Moment& moment, bool follow) {
    const SharedWords words(moment);
    std::uint32_t written = 0;
    for (std::uint32_t word = 0; word < words.count(); ++word) written += words.written(word);
    draw_title(rect, "Shared", fmt::format("{} of {} set", with_commas(written), counted(words.count(), "word")),
               theme().muted);

    std::set<std::uint32_t> touched;
    if (const analysis::TracedAccess* access = moment.access; access && access->shared()) {
        analysis::for_each_lane(access->active,
                                [&](std::uint32_t lane) { touched.insert(access->offsets[lane] / bank_bytes); });
    }
    const std::uint32_t rows = ceil_div(words.count(), banks);
    const float side = std::max(std::floor((rect.width() - px(10)) / banks), 2.F);
    const ImVec2 cell{side, std::clamp(std::floor(rect.height() / rows), px(4), std::max(2 * side, px(4)))};
    if (follow && !touched.empty()) {
        const std::uint32_t row = *touched.begin() / banks;
        ImGui::SetNextWindowScroll({0, std::max(row * cell.y - rect.height() / 4, 0.F)});
    }
    const Region region("shared memory", rect);
    const Rect plate = reserve(cell * ImVec2(banks, rows));
    const auto word_at = [&](float y) {
        return std::min(static_cast<std::uint32_t>((y - plate.min.y) / cell.y) * banks, words.count());
    };
    const std::uint32_t first = word_at(rect.min.y), end = word_at(rect.max.y + cell.y);
    std::map<std::uint32_t, double> values;
    for (std::uint32_t word = first; word < end; ++word) {
        if (words.written(word)) values[word] = words.value(word);
    }
    const auto [low, high] = std::ranges::minmax_element(values, {}, [](const auto& entry) { return entry.second; });

    const Pen pen(rect);
    const auto box_of = [&](std::uint32_t word) {
        const Index3 at = Dim3{banks, rows}.position(word);
        const ImVec2 corner = plate.min + cell * ImVec2(at.x, at.y);
        return Rect{corner, corner + cell - ImVec2(1, 1)};
    };
    for (std::uint32_t word = first; word < end; ++word) {
        Colour colour = touched.contains(word) ? theme().error : theme().field;
        if (values.contains(word)) {
            const double range = high->second - low->second;
            colour = ramp_colour(range > 0 ? static_cast<float>((values[word] - low->second) / range) : 0.5F);
        }
        pen.fill(box_of(word), colour);
        if (pointer_in(box_of(word).inset(-0.5F))) tooltip(words.describe(word), fmt::format("Bank {}", word % banks));
    }
    for (const std::uint32_t word : touched)
        pen.outline(box_of(word).inset(-1), values.contains(word) ? theme().text : theme().error);
}

}  // namespace gridlens::ui
