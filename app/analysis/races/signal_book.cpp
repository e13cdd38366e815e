#include "analysis/races/signal_book.hpp"

#include <algorithm>
#include <ranges>

namespace gridlens::analysis {
namespace {

constexpr std::size_t most_places = 32;
/// A thread that sends more than this after an access is taken to have told everyone who has heard anything.
constexpr std::ptrdiff_t most_searched = 64;

}  // namespace

bool Heard::has(SignalPlace place, std::uint64_t signal) const {
    return signal <= floor_ ||
           std::ranges::any_of(latest_, [&](const auto& each) { return each.first == place && each.second >= signal; });
}

void Heard::add(SignalPlace place, std::uint64_t signal) {
    if (has(place, signal)) return;
    std::erase_if(latest_, [&](const auto& each) { return each.first == place || each.second <= floor_; });
    latest_.emplace_back(place, signal);
    if (latest_.size() <= most_places) return;
    const auto oldest = std::ranges::min_element(latest_, {}, [](const auto& each) { return each.second; });
    floor_ = oldest->second;
    latest_.erase(oldest);
}

void Heard::add(const Heard& more) {
    floor_ = std::max(floor_, more.floor_);
    for (const auto& [place, signal] : more.latest_) add(place, signal);
}

Fenced later_of(Fenced a, Fenced b) {
    return {std::max(a.for_block, b.for_block), std::max(a.for_device, b.for_device)};
}

void SignalBook::send(SignalPlace place, const Heard& heard, ThreadNumber thread, Fenced own, BlockNumber block,
                      Fenced others) {
    if (own == Fenced{} && others == Fenced{} && heard.empty()) return;
    Heard& there = places_[place];
    there.add(heard);
    there.add(place, ++sent_);
    const auto note = [&](Senders& senders, std::uint32_t sender, Fenced fenced) {
        if (fenced == Fenced{}) return;
        std::vector<Sent>& sent = senders[sender];
        if (!sent.empty()) fenced = later_of(fenced, {sent.back().fenced.for_block});  // It is searched by this.
        const auto same = [&](const Sent& old) { return old.place == place && old.fenced == fenced; };
        if (std::ranges::none_of(sent | std::views::reverse | std::views::take(8), same))
            sent.push_back({place, sent_, fenced});
    };
    note(by_thread_, thread.value, own);
    note(by_block_, block.value, others);
}

const Heard* SignalBook::at(SignalPlace place) const {
    const auto found = places_.find(place);
    return found == places_.end() ? nullptr : &found->second;
}

bool SignalBook::tells_of(const Heard& heard, ThreadNumber thread, BlockNumber block, std::uint32_t time,
                          bool same_block) const {
    const auto told = [&](const Senders& senders, std::uint32_t sender) {
        const auto found = senders.find(sender);
        if (found == senders.end()) return false;
        const std::vector<Sent>& sent = found->second;
        const auto first =
            std::ranges::partition_point(sent, [&](const Sent& each) { return each.fenced.for_block <= time; });
        const auto reaches = [&](const Sent& each) { return same_block || time < each.fenced.for_device; };
        if (sent.end() - first > most_searched) return reaches(sent.back());
        return std::any_of(first, sent.end(),
                           [&](const Sent& each) { return reaches(each) && heard.has(each.place, each.signal); });
    };
    return !heard.empty() && (told(by_thread_, thread.value) || told(by_block_, block.value));
}

}  // namespace gridlens::analysis
