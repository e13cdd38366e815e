#include "workspace/comparer.hpp"

#include <algorithm>

#include "setup/rivals.hpp"

namespace gridlens {

std::vector<Contender> Comparer::contenders() const {
    std::vector<Contender> all(results().size());
    std::ranges::transform(results(), all.begin(), &Rival::contender);
    return all;
}

void Comparer::ask(std::vector<Setup> rivals) {
    held_ = false;
    if (rivals == asked_) return;
    asked_ = std::move(rivals);
    results_ = std::make_shared<std::vector<Rival>>();
    is_stale_ = true;
}

void Comparer::add(Setup rival) {
    std::vector<Setup> rivals = asked_;
    rivals.push_back(rivals.empty() ? std::move(rival) : with_data_of(std::move(rival), rivals.front()));
    ask(std::move(rivals));
}

void Comparer::follow(const Setup& current) {
    const Setup before = std::exchange(followed_, current);
    // Only a change to the data counts; opening another of the kernels does not.
    if (!is_same_launch(before, current) || with_data_of(before, current) == before ||
        std::ranges::none_of(asked_, [&](const Setup& rival) { return is_same_launch(rival, current); })) {
        return;
    }
    std::vector<Setup> rivals = asked_;
    for (Setup& rival : rivals) rival = with_data_of(std::move(rival), current);
    ask(std::move(rivals));
}

void Comparer::carry_on() {
    const std::shared_ptr<bool> own = has_ended_.lock();
    if (is_whole() || held_ || (own && !*own ? !is_stale_ : background_.busy(Background::Lane::launches))) return;
    is_stale_ = false;
    results_ = std::make_shared<std::vector<Rival>>();
    const auto ended = std::make_shared<bool>();
    has_ended_ = ended;
    background_.submit(
        errand::Compare{asked_}, [results = results_](Rival rival) { results->push_back(std::move(rival)); },
        [ended](const Ended& /*end*/) { *ended = true; });
}

}  // namespace gridlens
