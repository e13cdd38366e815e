#include <fmt/format.h>

#include <algorithm>

#include "core/presets.hpp"
#include "core/text.hpp"
#include "query/speed.hpp"
#include "setup/changes.hpp"
#include "setup/examples.hpp"
#include "setup/rivals.hpp"
#include "ui/shell/panel.hpp"
#include "ui/views/time_bar.hpp"
#include "ui/widgets/fields.hpp"

namespace gridlens::ui {
namespace {

void climb(Workspace& workspace, const std::string& ladder) {
    std::vector<Setup> rungs = rivals_named(ladder, with_source(workspace.setup(), {}));
    const auto open = std::ranges::find(rungs, workspace.setup().source, &Setup::source);
    workspace.change(open == rungs.end() ? rungs.front() : *open);
    workspace.comparer.ask(std::move(rungs));
}

void offer_rivals(Context& context, const Run& run) {
    Workspace& workspace = context.workspace;
    // The open kernel comes first, so that there is something to compare with.
    const auto add = [&workspace, own = run.setup](Setup rival) {
        if (workspace.comparer.asked().empty()) workspace.comparer.add(own);
        workspace.comparer.add(std::move(rival));
    };
    if (!begin_choices("add", "Add…", px(84))) return;
    for (const std::string& kernel : workspace.source().kernels) {
        if (kernel == run.capture().kernel.name || !choice(kernel, false, "in this file")) continue;
        Setup rival = run.setup;
        rival.kernel = kernel;
        add(std::move(rival));
    }
    if (choice("A file…", false, ".cu or .ptx")) {
        context.files.ask({.title = "A kernel to compare",
                           .extensions = {".cu", ".ptx"},
                           .done = [add, own = run.setup](const std::filesystem::path& file) {
                               Setup rival = with_source(own, Source(file).absolute());
                               if (!own.source.example()) rival.block = own.block;
                               add(std::move(rival));
                           }});
    }
    const Example* own = run.setup.source.example();
    for (const Example& example : examples()) {
        const bool is_akin = !own || own->ladder.empty()
                                 ? !example.ladder.empty() || (own && own->mended == example.name)
                                 : example.ladder == own->ladder;
        if (is_akin && &example != own && choice(example.name, false, "example"))
            add(with_source(run.setup, example.name));
    }
    ImGui::EndCombo();
}

void draw_tools(Context& context, Rect& rect) {
    Workspace& workspace = context.workspace;
    Comparer& comparer = workspace.comparer;
    const Run& run = *workspace.current();
    const Toolbar toolbar(rect);
    if (drawing_picture()) return;
    {
        const Disabled saved(!run.repeatable() || run.setup.recorded);
        {
            const Disabled listed(std::ranges::any_of(
                comparer.asked(), [&](const Setup& each) { return is_same_launch(each, run.setup); }));
            if (button("Add this kernel", 0, comparer.asked().empty())) comparer.add(run.setup);
            hint("With its code and its launch as they are now");
        }
        ImGui::SameLine();
        offer_rivals(context, run);
    }
    ImGui::SameLine();
    if (begin_choices("ladder", "Ladder…", px(104))) {
        for (const std::string& ladder : ladders()) {
            if (choice(ladder, false, counted(rungs_of(ladder).size(), "kernel"))) climb(workspace, ladder);
        }
        ImGui::EndCombo();
    }
    if (comparer.asked().empty()) return;
    ImGui::SameLine();
    if (comparer.is_held() && button("Go on")) comparer.ask(comparer.asked());
    align_right(button_width("Clear"));
    if (button("Clear")) comparer.ask({});
}

/// Where the columns of the table lie, and its scale.
struct Columns {
    TimeKind kind;
    bool has_both;
    double longest_ns;

    struct Cut {
        Rect name, bars, speed, bound, result;
    };
    [[nodiscard]] static Cut cut(Rect row) {
        const bool narrow = row.width() < px(700);
        Cut cut{.name = row.cut_left(std::round(row.width() * 0.25F))};
        cut.result = row.cut_right(px(96));
        cut.bound = row.cut_right(px(narrow ? 0 : 112));
        cut.speed = row.cut_right(px(58));
        cut.bars = row;
        return cut;
    }
};

void put_cell(const Pen& pen, Rect cell, std::string_view words, Colour colour, Font font = small_font) {
    if (cell.width() > 0)
        pen.text({cell.min.x, cell.centre().y}, shortened(words, font, cell.width() - px(4)), colour, font,
                 left_middle);
}

void draw_time_bars(const Pen& pen, Rect room, const Contender& own, const Columns& columns) {
    room.cut_right(px(66));
    room.cut_top(px(3));
    const float height = std::floor(room.height() / (columns.has_both ? 2 : 1));
    for (const TimeKind kind : {TimeKind::measured, TimeKind::modelled}) {
        if (!columns.has_both && kind != columns.kind) continue;
        Rect line = room.cut_top(height);
        line.cut_bottom(px(3));
        const std::optional<double> ns = time_of(own, kind);
        if (!ns) continue;
        const Rect bar = draw_bar(pen, line, *ns / columns.longest_ns, kind, colour_of(kind));
        pen.text({bar.max.x + px(5), bar.centre().y}, duration_text(*ns), colour_of(kind), small_font, left_middle);
    }
}

void draw_row(Rect row, std::span<const Contender> all, std::size_t index, const Columns& columns) {
    const Contender& own = all[index];
    const Pen pen(row);
    const Columns::Cut cut = Columns::cut(row.cut_top(std::min(row.height() - px(22), px(columns.has_both ? 44 : 28))));
    const Columns::Cut below = Columns::cut(Rect(row).cut_top(px(22)));
    const auto remark = [&](std::string_view words, Colour colour) {
        const Rect room{below.bars.min, below.result.max};
        if (row.height() < px(36)) return put_cell(pen, room, words, colour);
        pen.paragraph(room.min + ImVec2(0, px(3)), shortened(words, small_font, 1.8F * room.width()), colour,
                      small_font, room.width());
    };
    const bool is_wrong = !own.problem.empty() || !own.error.empty() || !own.difference.empty();
    put_cell(pen, cut.name, own.name, theme().text, small_bold_font);
    put_cell(pen, cut.result, result_word(all, index), is_wrong ? theme().error : theme().muted);
    if (!own.problem.empty()) return remark(split(own.problem, "\n").front(), theme().error);
    put_cell(pen, below.name,
             fmt::format("{} of {}", to_string(own.launch.grid, "×"), to_string(own.launch.block, "×")), theme().muted);
    draw_time_bars(pen, cut.bars, own, columns);
    if (const auto faster = speed_up(all.front(), own, columns.kind))
        put_cell(pen, cut.speed, ratio_text(*faster) + "×", colour_of(columns.kind), small_bold_font);
    if (own.cost) put_cell(pen, cut.bound, title_of(own.cost->bound), theme().text);
    remark(own.difference.empty() ? step_words(all, index) : own.difference,
           own.difference.empty() ? theme().muted : theme().error);
}

void draw_head(Rect row, const Columns& columns, const std::string& device) {
    const Pen pen(row);
    Columns::Cut cut = Columns::cut(row);
    put_cell(pen, cut.name, device, theme().muted, small_bold_font);
    for (const TimeKind kind : {TimeKind::measured, TimeKind::modelled}) {
        if (!columns.has_both && kind != columns.kind) continue;
        draw_bar(pen, cut.bars.cut_left(px(24)).inset(px(6)), 1, kind, colour_of(kind));
        put_cell(pen, cut.bars.cut_left(px(80)), name_of(kind), colour_of(kind), small_bold_font);
    }
    put_cell(pen, cut.speed, "Speed", theme().muted, small_bold_font);
    put_cell(pen, cut.bound, "Model's bound", theme().muted, small_bold_font);
    put_cell(pen, cut.result, "Result", theme().muted, small_bold_font);
    pen.fill(row.cut_bottom(px(1)), theme().border);
}

std::string tooltip_words(std::span<const Contender> all, std::size_t index) {
    const Contender& own = all[index];
    if (!own.problem.empty()) return own.problem;
    std::string words = step_words(all, index);
    if (own.cost) {
        words += fmt::format("{}Modelled: bound by {}; {} through L1, {} through DRAM, {} warp instructions.",
                             words.empty() ? "" : ".\n", title_of(own.cost->bound), bytes_text(own.cost->l1_bytes),
                             bytes_text(own.cost->dram_bytes), amount_text(own.cost->warp_instructions));
    }
    return words + "\nClick to open it on this data; right-click to take it off the list.";
}

/// Any number of kernels on the same data.
class ComparePanel : public Panel {
public:
    void update(Context& context) override {
        Workspace& workspace = context.workspace;
        if (!workspace.current() || !workspace.answered()) return;
        workspace.comparer.follow(workspace.current()->setup);
        if (context.showing("Compare")) workspace.comparer.carry_on();
    }

    void draw(Context& context, Rect rect) override {
        Workspace& workspace = context.workspace;
        if (!context.classroom.player()) draw_tools(context, rect);
        const Comparer& comparer = workspace.comparer;
        if (comparer.asked().empty())
            return placeholder(
                rect,
                "Runs kernels on the same data. Add this one, change or edit it and add it again; or choose a ladder.");
        const std::vector<Contender> all = comparer.contenders();
        if (all.empty()) return placeholder(rect, comparer.is_held() ? "Stopped." : "Running…");

        Columns columns{time_kind_of(all), false, 1};
        for (const Contender& each : all) {
            columns.has_both |= each.plain_ns && each.cost;
            for (const TimeKind kind : {TimeKind::measured, TimeKind::modelled})
                columns.longest_ns = std::max(columns.longest_ns, time_of(each, kind).value_or(0));
        }
        rect.cut_left(px(14));
        rect.cut_right(px(8));
        const std::string standing = model_standing(workspace.current()->capture().device);
        const Rect foot = rect.cut_bottom(paragraph_size(standing, small_font, rect.width()).y + px(6));
        if (all.front().device == workspace.current()->capture().device.name)
            Pen(foot).paragraph(foot.min, standing, theme().muted, small_font, foot.width());
        draw_head(rect.cut_top(px(28)), columns, all.front().device);
        draw_rows(workspace, rect, all, columns);
    }

private:
    void draw_rows(Workspace& workspace, Rect rect, const std::vector<Contender>& all, const Columns& columns) {
        Comparer& comparer = workspace.comparer;
        rect.min.x -= px(6);
        const Region region("rows", rect, {6, 4});
        const float fitting = std::floor(rect.height() / static_cast<float>(comparer.asked().size())) - px(10);
        const float height = std::clamp(fitting, px(columns.has_both ? 58 : 42), px(columns.has_both ? 84 : 68));
        std::optional<std::size_t> opened, dropped;
        ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, px(10));
        for (std::size_t i = 0; i < all.size(); ++i) {
            const Rect row = reserve({ImGui::GetContentRegionAvail().x, height});
            landmark("rival " + all[i].name, row);
            const bool is_open = is_same_launch(comparer.results()[i].setup, workspace.setup()),
                       hovered = pointer_in(row);
            if (!drawing_picture() && (is_open || hovered))
                Pen(rect).fill(row.inset(-px(3)), with_alpha(theme().text, 0.06F), 3);
            const Pen clip(rect);
            draw_row(row, all, i, columns);
            if (!hovered) continue;
            tooltip(tooltip_words(all, i), all[i].name);
            // Not on the press, with which a finger also starts to scroll.
            if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) pressed_ = i;
            if (ImGui::IsMouseReleased(ImGuiMouseButton_Left) && pressed_ == i) opened = i;
            if (ImGui::IsMouseClicked(ImGuiMouseButton_Right)) dropped = i;
        }
        if (!ImGui::IsMouseDown(ImGuiMouseButton_Left)) pressed_.reset();
        ImGui::PopStyleVar();
        if (opened) workspace.change(comparer.results()[*opened].setup);
        if (!dropped) return;
        std::vector<Setup> rest = comparer.asked();
        rest.erase(rest.begin() + static_cast<std::ptrdiff_t>(*dropped));
        comparer.ask(std::move(rest));
    }

    std::optional<std::size_t> pressed_;
};

}  // namespace

std::unique_ptr<Panel> compare_panel() { return std::make_unique<ComparePanel>(); }

}  // namespace gridlens::ui
