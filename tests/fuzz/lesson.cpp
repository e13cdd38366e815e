#include "lesson/lesson.hpp"

#include "core/error.hpp"
#include "fuzz/targets.hpp"

namespace gridlens::fuzz {

void lesson(std::string_view input) {
    static const std::filesystem::path file = scratch_file("input.lesson", "");
    const Lesson lesson = parse_lesson(input, file);
    const auto check = [](const Stage& stage) {
        require(stage.opened && stage.views.size() <= 2);
        require(!stage.views.empty() || !stage.moment.code_from.empty());
        require(stage.moment.at.value_or(0) >= 0 && stage.moment.at.value_or(0) <= 1);
    };
    require(!lesson.steps.empty());
    for (const Step& step : lesson.steps) {
        check(step.stage);
        static_cast<void>(plain_text(step.text));
        if (!step.question) continue;
        check(step.question->revealed);
        require(step.question->place.has_value() == step.question->figure.empty());
    }
}

}  // namespace gridlens::fuzz
