#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "ui/classroom/figure.hpp"

namespace gridlens::ui {

/// Asks what a picture, an animation or a page of the views on show should be like, and then makes it.
class ExportDialog {
public:
    /// Call in each of the window's frames. ImGui::OpenPopup("export") opens it.
    void draw(Context& context);

    /// Call between the window's frames. It draws one picture at most, so the window stays alive.
    void work(Context& context, Panels& panels);
    [[nodiscard]] bool working() const { return job_.has_value(); }

private:
    enum class Form { png, svg, gif };

    void draw_choices(Context& context);
    void draw_progress();
    void draw_preview(Rect rect) const;
    void make_preview(Context& context, Panels& panels);
    void ask_for_file(Context& context, Form form);
    void ask_for_page(Context& context) const;

    struct Job {
        std::filesystem::path file;
        Form form = Form::png;
        bool announced = false, stopped = false;
        std::unique_ptr<Figure> figure;
        Filming filming;
    };

    FigureOptions options_{.size = {1920, 1080}};
    std::size_t which_ = 0;
    bool handout_ = false, open_ = false;
    std::unique_ptr<Figure> preview_;
    std::optional<FigureOptions> previewed_;
    std::string no_preview_;  ///< Why not.
    std::optional<Job> job_;
};

}  // namespace gridlens::ui
