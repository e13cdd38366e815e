#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "core/text.hpp"
#include "query/speed.hpp"
#include "ui/shell/panel.hpp"
#include "ui/views/data_pane.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

/// Each buffer that the kernel reads, coloured by how often threads asked for each element.
class FetchesPanel : public Panel {
public:
    void update(Context& context) override {
        if (!context.showing("Fetches")) tiles_ = {};
    }

    void draw(Context& context, Rect rect) override {
        const Run& run = *context.workspace.current();
        if (!run.analysis) return placeholder(rect, "Counting…");
        if (counted_.lock() != run.analysis) count(run);
        std::vector<const CapturedBuffer*> inputs;
        for (const CapturedBuffer& buffer : run.capture().buffers) {
            if (fetches_.contains(buffer.name)) inputs.push_back(&buffer);
        }
        if (inputs.empty()) {
            return placeholder(rect, run.analysis->memory
                                         ? "This kernel reads no buffer."
                                         : "Fetches are counted by the deeper checks, which did not run.");
        }
        const Rect strip = rect.cut_top(px(30));
        const std::string words = run.analysis->blocks_checked
                                      ? fmt::format("How often {} of the {} asked for each element",
                                                    with_commas(*run.analysis->blocks_checked),
                                                    counted(run.capture().launch.blocks(), "block"))
                                      : "How often threads asked global memory for each element";
        Pen(strip).text({strip.min.x + px(10), strip.centre().y}, words, theme().muted, small_font, left_middle);

        const CapturedBuffer& hottest =
            *std::ranges::max(inputs, {}, [&](const CapturedBuffer* each) { return fetches_.at(each->name).most; });
        tiles_.draw(context, rect, run, inputs, hottest, Colouring::reads,
                    [&](const CapturedBuffer& buffer) { return fetches_.at(buffer.name).words; });
    }

private:
    struct Fetches {
        std::uint32_t most = 0;
        std::string words;
    };

    void count(const Run& run) {
        counted_ = run.analysis;
        fetches_.clear();
        for (const auto& [name, array] : run.analysis->reads) {
            const std::span<const std::uint32_t> reads = array.all();
            const auto [least, most] = std::ranges::minmax(reads);
            const double mean = std::accumulate(reads.begin(), reads.end(), 0.0) / static_cast<double>(reads.size());
            fetches_[name] = {most, least == most
                                        ? fmt::format("each element {}", most == 1 ? "once" : counted(most, "time"))
                                        : fmt::format("{} to {} times, {} on average", with_commas(least),
                                                      with_commas(most), ratio_text(mean))};
        }
    }

    DataTiles tiles_;
    std::weak_ptr<const Analysis> counted_;
    std::map<std::string, Fetches> fetches_;  ///< By buffer.
};

}  // namespace

std::unique_ptr<Panel> fetches_panel() { return std::make_unique<FetchesPanel>(); }

}  // namespace gridlens::ui
