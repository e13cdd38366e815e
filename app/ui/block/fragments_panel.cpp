#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "query/products.hpp"
#include "ui/shell/panel.hpp"
#include "ui/widgets/fields.hpp"

namespace gridlens::ui {
namespace {

using TensorProducts = std::vector<std::pair<ptx::TileInstruction, int>>;

/// Of the current run. They are asked for in every frame, and found once.
const TensorProducts& products_shown(const Context& context) {
    static std::weak_ptr<const Capture> known;
    static TensorProducts products;
    const CapturePtr capture = context.workspace.current() ? context.workspace.current()->outcome.capture : nullptr;
    if (!capture || known.lock() != capture) products = capture ? tensor_products(capture->kernel) : TensorProducts{};
    known = capture;
    return products;
}

/// The matrices of a tensor core's product, laid out as for multiplying by hand, with the lane that holds each element.
class FragmentsPanel : public Panel {
public:
    void draw(Context& context, Rect rect) override {
        const TensorProducts& products = products_shown(context);
        if (products.empty()) return placeholder(rect, "This kernel makes no product on the tensor cores.");
        if (chosen_ >= products.size()) chosen_ = 0;
        draw_toolbar(products, rect);
        const std::vector<ptx::Fragment>& fragments = products[chosen_].first.fragments;
        const ptx::TileShape shape = fragments[0].shape;
        const Run& run = *context.workspace.current();
        const std::optional<ThreadNumber> thread = context.selection_in(run).thread;
        lit_ = std::exchange(pointed_, std::nullopt);
        if (!lit_ && thread) lit_ = run.capture().threads.at(thread->value).lane();

        const Pen pen(rect);
        rect = rect.inset(px(8));
        const ImVec2 gap{px(18), px(24)},
            cells{static_cast<float>(shape.k + shape.n), static_cast<float>(shape.k + shape.m)};
        const ImVec2 room = (rect.size() - gap - ImVec2(0, gap.y)) / cells;
        pitch_.y = std::max(std::floor(std::min({room.y, room.x, px(36)})), 1.F);
        pitch_.x = std::max(std::floor(std::min(room.x, pitch_.y * 1.7F)), 1.F);
        const ImVec2 corner{std::round(rect.centre().x - (pitch_.x * cells.x + gap.x) / 2), rect.min.y + gap.y};
        const ImVec2 sum = corner + pitch_ * static_cast<float>(shape.k) + gap;
        draw_matrix(pen, "A", fragments[1], {corner.x, sum.y});
        draw_matrix(pen, "B", fragments[2], {sum.x, corner.y});
        draw_matrix(pen, "C and D", fragments[0], sum);
        const std::string words = fmt::format(
            "D = A × B + C, by one warp.\n\n{} holds {} of A, {} of B and {} of the sum. Each element bears the number "
            "of its lane; point at one.",
            lit_ ? fmt::format("Lane {}", *lit_) : "Each lane", counted(fragments[1].per_lane(), "element"),
            fragments[2].per_lane(), fragments[0].per_lane());
        pen.paragraph(corner - ImVec2(0, px(20)), words, theme().text, small_font, sum.x - corner.x - gap.x);
        landmark(lit_ ? fmt::format("fragments of lane {}", *lit_) : "fragments", rect);
    }

private:
    void draw_toolbar(const TensorProducts& products, Rect& rect) {
        const auto title = [&](std::size_t i) {
            const ptx::Fragment& a = products[i].first.fragments[1];
            return fmt::format("m{}n{}k{}, {}, line {}", a.shape.m, a.shape.n, a.shape.k, a.type,
                               number_in_file(products[i].second));
        };
        const Toolbar toolbar(rect);
        if (begin_choices("product", title(chosen_), px(230))) {
            for (std::size_t i = 0; i < products.size(); ++i)
                if (choice(title(i), i == chosen_)) chosen_ = i;
            ImGui::EndCombo();
        }
        ImGui::SameLine();
        caption("Fragments as on an H100; wmma may differ on other chips");
        explain("fragment");
    }

    void draw_matrix(const Pen& pen, std::string_view name, const ptx::Fragment& fragment, ImVec2 corner) {
        const std::string title =
            fmt::format("{}: {} × {}, {}", name, fragment.rows(), fragment.columns(), fragment.type);
        pen.text(corner - ImVec2(0, px(11)), title, theme().text, small_bold_font, left_middle);
        const Font font{Face::regular, std::clamp(std::floor(pitch_.y / ui_scale()) - 2, 13.F, 17.F)};
        const bool numbered = pitch_.y >= px(12) && pitch_.x >= px(15);
        for (std::uint32_t lane = 0; lane < warp_size; ++lane) {
            const Colour colour =
                lit_ == lane ? running_colour : mix(ramp_colour(lane / 31.F), theme().panel, lit_ ? 0.55F : 0);
            for (std::uint32_t element = 0; element < fragment.per_lane(); ++element) {
                const auto [row, column] = fragment.cell(lane, element);
                const ImVec2 at = corner + pitch_ * ImVec2(static_cast<float>(column), static_cast<float>(row));
                const Rect cell{at, at + pitch_ - ImVec2(1, 1)};
                pen.fill(cell, colour);
                if (numbered) pen.text(cell.centre(), fmt::to_string(lane), ink_on(colour), font, centred);
                if (name == "A" && element == 0) landmark(fmt::format("A of lane {}", lane), cell);
                if (!pointer_in({at, at + pitch_})) continue;
                pointed_ = lane;
                tooltip(fmt::format("Element {} of lane {}'s fragment", element, lane),
                        fmt::format("{}: row {}, column {}", name, row, column));
            }
        }
    }

    std::size_t chosen_ = 0;
    ImVec2 pitch_;
    std::optional<std::uint32_t> lit_, pointed_;  ///< Lanes.
};

}  // namespace

bool has_fragments(const Context& context) { return !products_shown(context).empty(); }

std::unique_ptr<Panel> fragments_panel() { return std::make_unique<FragmentsPanel>(); }

}  // namespace gridlens::ui
