#include "run/background.hpp"

namespace gridlens {
namespace {

/// All that runs a kernel on an engine goes by the lane of launches, so that only its Runner ever takes the GPU.
Background::Lane lane_of(const Errand& errand) {
    using Lane = Background::Lane;
    const auto* page = std::get_if<errand::Page>(&errand);
    if (std::holds_alternative<errand::Save>(errand) || (page && page->plan.stages.empty())) return Lane::saves;
    if (std::holds_alternative<errand::Trace>(errand)) return Lane::traces;
    return std::holds_alternative<errand::Check>(errand) ? Lane::checks : Lane::launches;
}

}  // namespace

Background::Background(std::function<void()> wake, std::function<void(Notice)> show)
    : wake_(std::move(wake)),
      show_(std::move(show)),
      workers_{Worker(wake_), Worker(wake_), Worker(wake_), Worker(wake_)} {}

void Background::start(Errand errand, Tell listener) {
    Worker& worker = workers_.at(static_cast<std::size_t>(lane_of(errand)));
    worker.submit(std::move(errand), [this, to = std::make_shared<const Tell>(std::move(listener))](News news) {
        {
            const std::scoped_lock lock(mail_mutex_);
            mail_.emplace_back(to, std::move(news));
        }
        wake_();
    });
}

std::optional<Activity> Background::activity() const {
    for (const Worker& each : workers_) {
        if (auto activity = each.activity()) return activity;
    }
    return std::nullopt;
}

bool Background::poll() {
    decltype(mail_) mail;
    {
        const std::scoped_lock lock(mail_mutex_);
        mail.swap(mail_);
    }
    for (auto& [listener, news] : mail) (*listener)(std::move(news));
    return !mail.empty();
}

}  // namespace gridlens
