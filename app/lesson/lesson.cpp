#include "lesson/lesson.hpp"

#include <fmt/format.h>

#include <utility>

#include "core/conventions.hpp"
#include "core/error.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "lesson/block_figures.hpp"
#include "lesson/lines.hpp"
#include "query/figures.hpp"

namespace gridlens {
namespace {

constexpr std::uint64_t most_bytes = 1 << 20;

/// Takes a lesson in line by line.
class Reader {
public:
    explicit Reader(const std::filesystem::path& file) : lesson_{.file = file, .title = file.stem().string()} {}

    void read(std::string_view line, int number) {
        const auto marked = [&](std::string_view mark) {
            if (!line.starts_with(mark)) return false;
            line = trim(line.substr(mark.size()));
            end_paragraph();
            return true;
        };
        if (line.starts_with("//")) return;
        if (marked("## ")) return begin_step(line, number);
        if (marked("# ")) return set_title(line);
        if (marked(">")) return read_setting(line);
        if (marked("= ")) return read_answer(line);
        if (marked("? ")) begin_question();
        if (line.empty() || line.starts_with("- ")) end_paragraph();
        if (line.empty()) return;
        check_figures(parse_paragraph(line));
        paragraph_ += paragraph_.empty() ? "" : " ";
        paragraph_ += line;
    }

    Lesson finish() {
        end_step();
        if (lesson_.steps.empty()) throw Error("the lesson has no step; begin each with '## ' and its title");
        return std::move(lesson_);
    }

private:
    enum class Part { summary, text, question, explanation };

    static void check_figures(const Paragraph& paragraph) {
        for (const Span& span : paragraph.spans) {
            if (span.figure && !is_block_figure(span.text)) check_figure(span.text);
        }
    }

    Step& step() {
        if (lesson_.steps.empty()) throw Error("this belongs in a step; begin one with '## ' and its title");
        return lesson_.steps.back();
    }

    void set_title(std::string_view title) {
        if (part_ != Part::summary) throw Error("the lesson's title comes first; a step's begins with '## '");
        lesson_.title = title;
    }

    void end_paragraph() {
        if (paragraph_.empty()) return;
        Prose& prose = part_ == Part::summary    ? lesson_.summary
                       : part_ == Part::text     ? step().text
                       : part_ == Part::question ? step().question->text
                                                 : step().question->explanation;
        prose.push_back(parse_paragraph(std::exchange(paragraph_, {})));
        check_figures(prose.back());
    }

    void end_step() {
        end_paragraph();
        if (part_ == Part::summary) return;
        if (part_ == Part::question)
            throw Error(
                fmt::format("the question of '{}' has no answer; add a line that begins with '= '", step().title));
        if (!step().stage.opened)
            throw Error(fmt::format("'{}' shows nothing; add a line such as '> open scale'", step().title));
        for (const Stage* stage : {&step().stage, step().question ? &step().question->revealed : nullptr}) {
            if (stage && stage->views.empty() && stage->moment.code_from.empty())
                throw Error(
                    fmt::format("'{}' has no view and no code; add a '> view' or a '> code' line", step().title));
        }
        earlier_ = step().question ? step().question->revealed : step().stage;
    }

    void begin_step(std::string_view title, int number) {
        constexpr std::size_t most_steps = 500;
        end_step();
        if (lesson_.steps.size() == most_steps) throw Error(fmt::format("a lesson has at most {} steps", most_steps));
        lesson_.steps.push_back({.title = std::string(title), .line = number, .stage = earlier_});
        step().stage.moment = {};
        part_ = Part::text;
        settings_ = 0;
    }

    void begin_question() {
        if (step().question) throw Error("a step has one question at most; begin another step");
        step().question.emplace();
        part_ = Part::question;
    }

    void read_answer(std::string_view answer) {
        if (part_ != Part::question) throw Error("an answer needs a question before it, which begins with '? '");
        Question& question = *step().question;
        const std::vector<Span> spans = parse_paragraph(answer).spans;
        if (spans.size() == 1 && spans[0].figure) {
            question.figure = spans[0].text;
            if (!is_block_figure(question.figure)) check_figure(question.figure);
        } else if (parse_number<double>(answer)) {
            throw Error("an answer comes from the launch, so name a figure, as in '= {blocks}', not a number");
        } else {
            question.place = parse_pick(answer);
        }
        earlier_ = question.revealed = step().stage;
        if (question.place) question.revealed.moment.selected = question.place;
        part_ = Part::explanation;
        settings_ = 0;
    }

    void read_setting(std::string_view line) {
        const auto [key, value] = setting_in(line);
        if (key == "format") return check_format(value);
        if (key == "open" && settings_ > 0)
            throw Error("'open' starts the launch afresh, so put it before the other settings");
        if (key == "select" && part_ == Part::explanation && step().question->place)
            throw Error("the answer is what is selected here; select something else in another step");
        ++settings_;
        Stage& stage = part_ == Part::explanation ? step().question->revealed : step().stage;
        apply_setting(stage, key, value, earlier_, lesson_.file.parent_path());
    }

    static void check_format(std::string_view value) {
        if (parse_number<int>(value) == lesson_format) return;
        throw Error(
            fmt::format("this lesson is in format {}; this gridlens reads format {}. Update gridlens to open it", value,
                        lesson_format));
    }

    Lesson lesson_;
    Part part_ = Part::summary;
    std::string paragraph_;
    Stage earlier_;     ///< What was on the screen before the stage that is being read.
    int settings_ = 0;  ///< Read for that stage so far.
};

}  // namespace

Lesson parse_lesson(std::string_view text, const std::filesystem::path& file) {
    Reader reader(file);
    Lesson lesson;
    read_lines(
        text, file, [&](std::string_view line, int number) { reader.read(trim(line), number); },
        [&] { lesson = reader.finish(); });
    return lesson;
}

Lesson read_lesson(const std::filesystem::path& file) {
    return parse_lesson(read_file(file, most_bytes), platform::absolute(file));
}

}  // namespace gridlens
