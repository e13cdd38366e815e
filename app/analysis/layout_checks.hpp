#pragma once

#include <vector>

#include "analysis/check.hpp"
#include "analysis/places.hpp"

// Checks of what a kernel takes for granted about the memory that it is given.
namespace gridlens::analysis {

/// Finds `pitch-padding`.
class Padding final : public Check {
public:
    Padding(const Job& job, const Places& places) : Check(job), places_(places) {}

    void access(const MemoryAccess& access) override {
        if (access.space == ptx::Space::global && job().allocations[access.allocation].pitch > 0) check_rows(access);
    }

private:
    void check_rows(const MemoryAccess& access);

    const Places& places_;
};

/// Finds `aliased-shared`: a read through one extern array of what was written there, and then overwritten through
/// another. Arrays that keep to different parts, or take turns, are left alone.
class SharedAliases final : public Check {
public:
    SharedAliases(const Job& job, const Places& places);

    void block_begin(BlockNumber /*block*/, std::span<const std::byte> shared) override {
        if (several_) bytes_.assign(shared.size(), {});
    }
    void access(const MemoryAccess& access) override {
        if (several_ && seats() == 1 && access.space == ptx::Space::shared && access.variable &&
            access.variable->count == 0)
            follow(access);
    }

private:
    struct Writers {
        const ptx::Variable *last = nullptr, *overwritten = nullptr;
    };

    void follow(const MemoryAccess& access);

    const Places& places_;
    bool several_;
    std::vector<Writers> bytes_;
};

/// Finds `over-default`: a launch by hand takes more shared memory or stack than a program gets without asking.
class DefaultLimits final : public Check {
public:
    using Check::Check;

    void recursed(const WarpStep& step, std::uint32_t stack_bytes) override;
    void report(Analysis& analysis) override;
};

}  // namespace gridlens::analysis
