#include "lesson/player.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "capture/verdict.hpp"
#include "core/text.hpp"
#include "setup/rivals.hpp"

namespace gridlens {
namespace {

/// Its letters and digits, and the marks that are part of a number.
std::string bare(std::string_view text) {
    std::string kept;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const auto letter = static_cast<unsigned char>(text[i]);
        const std::size_t digits_after = std::min(text.find_first_not_of("0123456789", i + 1), text.size()) - i - 1;
        if (std::isalnum(letter) || (digits_after > 0 && (letter == '.' || letter == '-' || letter == '/')))
            kept += text[i];
        const bool follows_digit = i > 0 && std::isdigit(static_cast<unsigned char>(text[i - 1]));
        if (letter == ',' && follows_digit && digits_after > 0 && digits_after != 3) kept += '.';
    }
    kept = lower_case(kept);
    if (!kept.empty() && std::isdigit(static_cast<unsigned char>(kept[0]))) std::erase(kept, 'x');
    return kept;
}

/// "5 × 4", "5x4" and "(5, 4)" are one answer, as are "1,024" and "1024", "50%" and "50.0", and "3.2" and "3,2".
bool same_answer(std::string_view guess, std::string_view answer) {
    const auto numbers = [](std::string_view text) {
        std::vector<std::string_view> parts = split(text, " ,x×()");
        std::erase(parts, "");
        return parts;
    };
    const bool several = answer.starts_with('(') || answer.find("×") != std::string_view::npos;
    if (several) return numbers(lower_case(guess)) == numbers(answer);
    const std::optional<double> number = parse_number<double>(bare(answer));
    return bare(guess) == bare(answer) || (number && parse_number<double>(bare(guess)) == number);
}

FigureScene scene_of(const Shown& shown) {
    const auto launch_of = [](const Run& run) { return SavedCapture{run.outcome.capture, run.analysis}; };
    return {launch_of(shown.run), shown.beside ? std::optional(launch_of(*shown.beside)) : std::nullopt,
            shown.program,        shown.selection,
            shown.line,           shown.pattern,
            shown.compared};
}

std::vector<Setup> rivals_of(const Stage& stage, const Setup& data) {
    std::vector<Setup> rivals = stage.rivals;
    for (Setup& rival : rivals) {
        rival = with_data_of(std::move(rival), data);
        rival.check = data.check;
    }
    return rivals;
}

}  // namespace

void play_to(Workspace& workspace, const Stage& stage, int line) {
    const Run& run = *workspace.current();
    const Stage::Moment& moment = stage.moment;
    const CapturedBuffer* buffer = run.capture().buffer_or_main(stage.setup.shown);
    workspace.selection =
        moment.selected ? selection_of(run.outcome.capture, run.analysis.get(), buffer, *moment.selected) : Selection{};
    workspace.playback.rest();
    if (stage.inside_block()) {
        const auto index = [](std::optional<std::uint32_t> number) {
            return number ? std::optional<std::size_t>(*number - 1) : std::nullopt;
        };
        BlockGoal goal{.phase = index(moment.phase),
                       .step = index(moment.line_step),
                       .share = moment.at,
                       .line = line,
                       .cell = moment.cell,
                       .play = moment.play};
        if (moment.selected && moment.selected->finding)
            goal.finding = all_findings(run.capture(), *run.analysis).front();
        workspace.stepper.set_unit(stage.views.back() == "Warp" || line > 0 ? StepUnit::line : StepUnit::phase);
        return workspace.stepper.aim(std::move(goal));
    }
    if (moment.at) workspace.playback.seek(*moment.at * workspace.duration_ns(), workspace.duration_ns());
    if (moment.play) workspace.playback.toggle();
}

PagePlan page_of(const Lesson& lesson, EngineChoice engine) {
    PagePlan plan{.lesson = lesson.file};
    for (const Step& step : lesson.steps) {
        // What a stage is compared with was on show before it.
        for (const Stage* stage : {&step.stage, step.question ? &step.question->revealed : &step.stage}) {
            Setup setup = stage->setup;
            // Launches that are large enough to compare would make a page huge, were their captures in it.
            if (!setup.names_a_model()) setup.engine = stage->rivals.empty() ? engine : EngineChoice::emulator;
            std::vector<Setup> launches = rivals_of(*stage, setup);
            launches.insert(launches.begin(), std::move(setup));
            for (Setup& launch : launches) {
                if (std::ranges::count(plan.stages, launch) == 0) plan.stages.push_back(std::move(launch));
            }
        }
    }
    return plan;
}

Player::Player(Workspace& workspace, Lesson lesson, EngineChoice engine)
    : workspace_(workspace), lesson_(std::move(lesson)), engine_(engine) {
    go_to(0);
}

void Player::go_to(std::size_t index, bool revealed) {
    index_ = std::min(index, lesson_.steps.size() - 1);
    revealed_ = revealed && step().question;
    typed_.clear();
    picked_ = {};
    restore();
}

void Player::next() {
    if (!at_end()) asking() ? go_to(index_, true) : go_to(index_ + 1);
}

void Player::previous() {
    if (!at_start()) revealed_ ? go_to(index_) : go_to(index_ - 1, true);
}

void Player::restore() {
    preparing_ = true;
    aimed_ = false;
    requested_.reset();
    shown_.reset();
    code_.reset();
    figures_.clear();
    problem_.clear();
}

void Player::replace(Lesson lesson) {
    lesson_ = std::move(lesson);
    go_to(index_, revealed_);
}

Setup Player::to_run(Setup setup) const {
    if (!setup.names_a_model()) setup.engine = engine_;
    return setup;
}

bool Player::prepare() {
    if (requested_ && workspace_.setup() != *requested_) throw Cancelled();
    if (requested_ && !workspace_.answered()) return false;
    if (requested_ && workspace_.problem()) throw Error(workspace_.problem()->what());

    const Stage::Moment& moment = stage().moment;
    const Run* pinned = workspace_.pinned();
    if (pinned && !(moment.beside && pinned->setup == to_run(*moment.beside))) workspace_.toggle_pin();
    if (moment.beside && !workspace_.pinned()) {
        if (!bring(to_run(*moment.beside))) return false;
        workspace_.toggle_pin();
    }
    return bring(to_run(stage().setup));
}

bool Player::bring(const Setup& setup) {
    const Run* run = workspace_.answered() ? workspace_.current() : nullptr;
    if (run && run->setup != workspace_.setup()) run = nullptr;
    // A launch that is on show does not run again, so its placement is the same after a reveal; unless its checks
    // were stopped.
    const bool stopped = run && !requested_ && !run->analysis && !workspace_.activity();
    if (run && run->setup == setup && !stopped) return true;

    workspace_.change(setup);
    requested_ = setup;
    return false;
}

bool Player::take_stage() {
    const Stage::Moment& moment = stage().moment;
    Shown shown{.run = *workspace_.current(), .program = workspace_.program.record, .pattern = stage().pattern};
    if (workspace_.pinned()) shown.beside = *workspace_.pinned();
    const Capture& capture = shown.run.capture();
    if (!moment.code_from.empty()) code_ = find_lines(capture.kernel.source, moment.code_from, moment.code_to);
    if (!moment.line.empty()) shown.line = find_lines(capture.kernel.source, moment.line).first;

    if (!std::exchange(aimed_, true)) {
        play_to(workspace_, stage(), shown.line);
        if (!stage().rivals.empty()) workspace_.comparer.ask(rivals_of(stage(), to_run(stage().setup)));
    }
    shown.selection = workspace_.selection;
    if (Stepper& stepper = workspace_.stepper; stage().inside_block()) {
        stepper.follow(shown.run, shown.selection);
        if (!stepper.trace() && stepper.why_not().empty()) return false;
        if (stepper.trace()) shown.block = {stepper.trace(), stepper.now(), stepper.thread(), stepper.picked};
        if (stepper.trace() && !moment.variable.empty() && moment.variable != "banks" &&
            std::ranges::count(variable_names(*stepper.trace()), moment.variable) == 0)
            throw Error(fmt::format("the kernel has no variable '{}'", moment.variable));
    }
    if (!stage().rivals.empty()) {
        Comparer& comparer = workspace_.comparer;
        if (comparer.is_held()) throw Cancelled();
        comparer.carry_on();
        if (!comparer.is_whole()) return false;
        shown.compared = comparer.contenders();
    }
    shown_ = std::move(shown);
    return true;
}

bool Player::update() {
    if (shown_) {
        const auto take_checks = [](Run& kept, const Run* live) {
            if (live && live->outcome.capture == kept.outcome.capture) kept.analysis = live->analysis;
        };
        take_checks(shown_->run, workspace_.current());
        if (shown_->beside) take_checks(*shown_->beside, workspace_.pinned());

        const Selection selection = workspace_.selection;
        if (asking() && step().question->place && !strayed() && selection && selection != shown_->selection) {
            next();
            picked_ = selection;
        }
    }
    if (!preparing_) return false;
    try {
        if (!prepare()) return false;
        const std::optional<Pick>& selected = stage().moment.selected;
        const bool needs_checks = selected && selected->finding && !workspace_.current()->analysis;
        if (needs_checks && (workspace_.activity() || workspace_.poll())) return false;
        if (!take_stage()) return false;
    } catch (const Cancelled&) {
        preparing_ = false;  // The user has asked for something else.
        return false;
    } catch (const Error& error) {
        fail(error.what());
    }
    preparing_ = false;
    return shown_.has_value();
}

void Player::settle() {
    do {
        workspace_.settle();
        update();
    } while (preparing_ || workspace_.activity());
}

bool Player::strayed() const {
    if (!shown_) return !preparing_;
    return workspace_.setup() != shown_->run.setup ||
           workspace_.current()->outcome.capture != shown_->run.outcome.capture;
}

void Player::fail(std::string_view why) {
    if (problem_.empty()) problem_ = fmt::format("{}:{}: {}", lesson_.file.filename().string(), step().line, why);
}

std::optional<std::string> Player::figure(const std::string& name) {
    if (!shown_) return std::nullopt;
    if (figures_.contains(name)) return figures_.at(name);
    try {
        std::optional<std::string> value =
            is_block_figure(name) ? block_figure_value(name, shown_->block) : figure_value(name, scene_of(*shown_));
        if (value) figures_[name] = *value;
        return value;
    } catch (const Error& error) {
        fail(error.what());
        return figures_[name] = "?";
    }
}

Prose Player::words(const Prose& prose) {
    return filled_in(prose, [this](const std::string& name) { return figure(name).value_or("…"); });
}

void Player::guess(std::string text) {
    if (!asking()) return;
    next();
    typed_ = std::move(text);
}

std::optional<Player::Result> Player::result() {
    if (!revealed_ || !shown_) return std::nullopt;
    const Question& question = *step().question;
    if (!question.place) {
        const std::optional<std::string> answer = figure(question.figure);
        if (!answer) return std::nullopt;
        return Result{*answer, typed_, !typed_.empty() && same_answer(typed_, *answer)};
    }
    const Pick::Kind kind = question.place->kind;
    return Result{selection_words(shown_->selection, kind), picked_ ? selection_words(picked_, kind) : "",
                  agree(picked_, shown_->selection, kind)};
}

}  // namespace gridlens
