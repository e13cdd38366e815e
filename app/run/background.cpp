#include "run/background.hpp"

#include <utility>

namespace gridlens {

std::optional<Error> attempt(const std::function<void()>& work) {
    try {
        work();
    } catch (const Cancelled&) {
        return std::nullopt;
    } catch (const Error& error) {
        return error;
    } catch (const std::bad_alloc&) {
        return Error("there is not enough memory for this launch; try a smaller one");
    } catch (const std::exception& error) {
        return Error(error.what());
    }
    return std::nullopt;
}

Background::Background(std::function<void()> wake, std::function<void(Notice)> show)
    : wake_(std::move(wake)),
      show_(std::move(show)),
      workers_{Worker(wake_), Worker(wake_), Worker(wake_), Worker(wake_)} {}

void Background::launch(std::function<void(Runner&, Progress&)> task) {
    submit(Lane::launches, [this, task = std::move(task)](Progress& progress) { task(runner_, progress); });
}

std::optional<Activity> Background::activity() const {
    for (const Worker& each : workers_) {
        if (auto activity = each.activity()) return activity;
    }
    return std::nullopt;
}

void Background::post(std::function<void()> apply) {
    {
        const std::scoped_lock lock(mail_mutex_);
        mail_.push_back(std::move(apply));
    }
    wake_();
}

void Background::tell(Notice notice) {
    post([this, notice = std::move(notice)] { show_(notice); });
}

void Background::reporting(const std::function<void()>& work) {
    if (const std::optional<Error> error = attempt(work)) tell({error->what(), true});
}

bool Background::poll() {
    std::vector<std::function<void()>> mail;
    {
        const std::scoped_lock lock(mail_mutex_);
        mail.swap(mail_);
    }
    for (const std::function<void()>& apply : mail) apply();
    return !mail.empty();
}

}  // namespace gridlens
