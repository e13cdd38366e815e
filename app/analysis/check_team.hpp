#pragma once

#include <deque>
#include <tuple>

#include "analysis/check.hpp"

namespace gridlens::analysis {

/// Hands each of a worker's events to its checks. They are final classes, so an event that one ignores costs nothing.
template <typename... Each>
class CheckTeam final : public emulator::Observer {
public:
    explicit CheckTeam(Each... checks) : checks_(std::move(checks)...) {}

    void enter(BlockNumber block) override {
        each([&](auto& check) { check.enter(block); });
    }
    void block_begin(BlockNumber block, std::span<const std::byte> shared) override {
        each([&](auto& check) { check.block_begin(block, shared); });
    }
    void block_end(bool finished) override {
        each([&](auto& check) { check.block_end(finished); });
    }
    void executed(const WarpStep& step, std::uint32_t instructions) override {
        each([&](auto& check) { check.executed(step, instructions); });
    }
    void access(const MemoryAccess& access) override {
        each([&](auto& check) { check.access(access); });
    }
    void remote_access(const MemoryAccess& access) override {
        each([&](auto& check) { check.remote_access(access); });
    }
    void branch(const WarpStep& step, LaneMask taken) override {
        each([&](auto& check) { check.branch(step, taken); });
    }
    void barrier_arrive(const WarpStep& step, std::uint32_t barrier, std::uint32_t threads) override {
        each([&](auto& check) { check.barrier_arrive(step, barrier, threads); });
    }
    void barrier_release(std::uint32_t barrier) override {
        each([&](auto& check) { check.barrier_release(barrier); });
    }
    void warp_sync(const WarpStep& step, emulator::WarpSync kind, LaneMask members) override {
        each([&](auto& check) { check.warp_sync(step, kind, members); });
    }
    void outside_mask(const WarpStep& step, LaneMask members) override {
        each([&](auto& check) { check.outside_mask(step, members); });
    }
    std::uint32_t absent_value(const WarpStep& step) override {
        each([&](auto& check) { check.absent_value(step); });
        return 0;
    }
    void copies_committed(const WarpStep& step) override {
        each([&](auto& check) { check.copies_committed(step); });
    }
    void copies_awaited(const WarpStep& step, std::uint32_t groups) override {
        each([&](auto& check) { check.copies_awaited(step, groups); });
    }
    void recursed(const WarpStep& step, std::uint32_t stack_bytes) override {
        each([&](auto& check) { check.recursed(step, stack_bytes); });
    }
    void fence(const WarpStep& step, emulator::Scope scope) override {
        each([&](auto& check) { check.fence(step, scope); });
    }
    void exited(const WarpStep& step) override {
        each([&](auto& check) { check.exited(step); });
    }

    void absorb(CheckTeam& other) { (get<Each>().absorb(other.get<Each>()), ...); }
    void report(Analysis& analysis) {
        each([&](auto& check) { check.report(analysis); });
    }
    template <typename One>
    [[nodiscard]] One& get() {
        return std::get<One>(checks_);
    }

private:
    template <typename Tell>
    void each(const Tell& tell) {
        (tell(get<Each>()), ...);
    }

    std::tuple<Each...> checks_;
};

/// Runs blocks with a team from `make` for each worker. Gives one that has absorbed them all.
template <typename Make>
[[nodiscard]] auto run_checks(const Job& job, const Device& device, const emulator::ObserveOptions& options,
                              const Make& make, Progress& progress) {
    std::deque<decltype(make())> teams;
    emulator::ObservedRun run = emulator::run_observed(
        job, device, options, [&](std::uint32_t) -> emulator::Observer& { return teams.emplace_back(make()); },
        progress);
    for (; teams.size() > 1; teams.pop_back()) teams.front().absorb(teams.back());
    return std::pair(std::move(teams.front()), std::move(run));
}

}  // namespace gridlens::analysis
