#include "run/worker.hpp"

#include <emscripten/bind.h>
#include <emscripten/emscripten.h>

#include <utility>

#include "analysis/trace/trace.hpp"
#include "run/web/wire.hpp"

// A page from file:// has no threads, so each worker is another instance of the program, in a Web Worker. This is both
// ends of the talk with it; app/web/page/workers.js carries the parcels.
namespace gridlens {
namespace {

using emscripten::val;

val script() { return val::module_property("host"); }

}  // namespace

class Worker::State {
public:
    explicit State(std::function<void()> on_idle) : on_idle_(std::move(on_idle)) {}

    void submit(Errand errand, Tell tell) {
        if (!running_) since_ms_ = emscripten_get_now();
        cancel();
        waiting_.emplace(std::move(errand), std::move(tell));
        if (!running_) begin_next();
    }

    /// A busy Web Worker hears nothing, so the script ends it unless it is about to finish.
    void cancel() {
        if (waiting_) std::exchange(waiting_, std::nullopt)->second(Ended{.cancelled = true});
        if (running_ && !std::exchange(running_->cancelled, true)) remote_.call<void>("stop");
    }

    [[nodiscard]] std::optional<Activity> activity() const {
        if (!running_) return std::nullopt;
        return Activity{running_->stage, running_->fraction, (emscripten_get_now() - since_ms_) / 1000};
    }

    // From the script:

    void on_news(const val& parcel) {
        News news = running_->end.open<News>(parcel);
        if (auto* end = std::get_if<Ended>(&news)) return finish(std::move(end->error));
        running_->tell(std::move(news));
    }

    /// A stage is a literal, which lies at the same address in every instance.
    void on_progress(std::uintptr_t stage, float fraction) {
        running_->stage = reinterpret_cast<const char*>(stage);
        running_->fraction = fraction;
    }

    /// `why` is empty where it was asked to stop.
    void on_stopped(const std::string& why) { finish(why.empty() ? std::nullopt : std::optional(Error(why))); }

private:
    struct Running {
        Tell tell;
        wire::End end;
        const char* stage = "";
        float fraction = -1;
        bool cancelled = false;
    };

    void begin_next() {
        auto [errand, tell] = *std::exchange(waiting_, std::nullopt);
        running_ = {std::move(tell)};
        remote_.call<void>("start", running_->end.pack(errand), std::holds_alternative<errand::Page>(errand));
    }

    void finish(std::optional<Error> error) {
        running_->tell(Ended{running_->cancelled, std::move(error)});
        running_.reset();
        waiting_ ? begin_next() : on_idle_();
    }

    std::function<void()> on_idle_;
    val remote_ = script().call<val>("remote", val(this, emscripten::allow_raw_pointers()));
    std::optional<Running> running_;
    std::optional<std::pair<Errand, Tell>> waiting_;
    double since_ms_ = 0;
};

Worker::Worker(std::function<void()> on_idle) : state_(std::make_unique<State>(std::move(on_idle))) {}
Worker::~Worker() { cancel(); }  // NOLINT(bugprone-exception-escape): only for lack of memory.
void Worker::submit(Errand errand, Tell tell) { state_->submit(std::move(errand), std::move(tell)); }
void Worker::cancel() { state_->cancel(); }
std::optional<Activity> Worker::activity() const { return state_->activity(); }

namespace {

void send_progress(const Progress& progress) {
    constexpr float least_step = 0.004F;
    static std::pair<const char*, float> sent;
    if (progress.stage() == sent.first && std::abs(progress.fraction() - sent.second) < least_step) return;
    sent = {progress.stage(), progress.fraction()};
    script().call<void>("progress", reinterpret_cast<std::uintptr_t>(sent.first), sent.second);
}

/// In the Web Worker.
void perform_parcel(const val& parcel) {
    static Runner runner;
    wire::End end;
    Progress progress(send_progress);
    const auto errand = end.open<Errand>(parcel);
    double worked_ms = 0, since_ms = emscripten_get_now();  // Without the time that parcels take.
    perform(errand, runner, progress, [&](const News& news) {
        worked_ms += emscripten_get_now() - since_ms;
        script().call<void>("tell", end.pack(news), std::holds_alternative<Ended>(news), worked_ms);
        since_ms = emscripten_get_now();
    });
}

}  // namespace

EMSCRIPTEN_BINDINGS(workers) {
    emscripten::class_<Worker::State>("Listener")
        .function("onNews", &Worker::State::on_news)
        .function("onProgress", &Worker::State::on_progress)
        .function("onStopped", &Worker::State::on_stopped);
    emscripten::function("perform", perform_parcel);
}

}  // namespace gridlens
