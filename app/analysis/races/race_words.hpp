#pragma once

#include "analysis/places.hpp"
#include "analysis/races/shadow.hpp"
#include "ptx/usage.hpp"

namespace gridlens::analysis {

/// One of the two accesses of a race.
struct Racer {
    ThreadNumber thread;
    int line = 0;
    bool writes = false;
    Touch::Kind kind = Touch::plain;
};

/// Puts what the race check finds in words.
class RaceWords {
public:
    RaceWords(const Job& job, const Places& places)
        : job_(job), places_(places), usage_(ptx::usage_of(*job.module, job.entry())) {}

    [[nodiscard]] Finding race(const Place& place, Racer now, Racer earlier) const;
    [[nodiscard]] Finding unawaited_copy(const Place& place, Racer now, Racer copy) const;
    [[nodiscard]] Finding plain_spin(const Place& place, Racer now) const;
    [[nodiscard]] Finding redundant_write(const Place& place, Racer now, ThreadNumber earlier) const;
    [[nodiscard]] Finding unset_read(const Place& place, Racer now, bool shared) const;

private:
    [[nodiscard]] std::string advice(Racer now, Racer earlier) const;
    /// Empty unless the two differ only in an index that the kernel never reads.
    [[nodiscard]] std::string twin_advice(ThreadNumber one, ThreadNumber other) const;
    [[nodiscard]] std::string where(Racer now, Racer earlier) const;

    const Job& job_;
    const Places& places_;
    ptx::Usage usage_;
};

inline constexpr std::string_view volatile_advice =
    "This loop waits for another thread, but what it reads is neither volatile nor atomic, so the compiler may read it "
    "only once, or drop the loop. Declare the flag volatile, or read it with an atomic, and call __threadfence() "
    "before setting it.";

inline constexpr std::string_view fence_advice =
    "The lock or flag between them orders nothing without fences, so a thread can still see an old value. Call "
    "__threadfence() before giving a lock back or setting a flag, and after taking a lock.";

}  // namespace gridlens::analysis
