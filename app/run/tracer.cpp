#include "run/tracer.hpp"

#include "analysis/trace.hpp"

namespace gridlens {

Traced Tracer::request(const Outcome& outcome, std::uint32_t seed, BlockNumber block) {
    const std::shared_ptr<const Job> job = outcome.job_as_written ? outcome.job_as_written : outcome.job;
    if (!job) return {.why_not = "A saved capture cannot be stepped through. Open its kernel instead."};
    if (capture_.lock() == outcome.capture && block_ == block) return peek(outcome.capture, block);

    capture_ = outcome.capture;
    block_ = block;
    answer_ = std::make_shared<Traced>();
    background_.submit(Background::Lane::traces, [&background = background_, job, device = outcome.capture->device,
                                                  seed, block, answer = answer_](Progress& progress) {
        progress.begin("Tracing");
        Traced traced;
        try {
            traced.trace = std::make_shared<const analysis::BlockTrace>(
                analysis::trace_block(job, device, block, {.seed = seed}, progress));
        } catch (const Cancelled&) {
            traced.why_not = "Tracing was stopped. Run the launch again, or pick another block.";
        } catch (const std::exception& error) {
            traced.why_not = std::string("This block cannot be traced: ") + error.what();
        }
        background.post([answer, traced] { *answer = traced; });
    });
    return {};
}

Traced Tracer::peek(const std::shared_ptr<const Capture>& capture, BlockNumber block) const {
    return answer_ && capture_.lock() == capture && block_ == block ? *answer_ : Traced{};
}

}  // namespace gridlens
