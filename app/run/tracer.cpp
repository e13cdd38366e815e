#include "run/tracer.hpp"

namespace gridlens {

Traced Tracer::request(const Outcome& outcome, std::uint32_t seed, BlockNumber block) {
    const std::shared_ptr<const Job> job = outcome.job_as_written ? outcome.job_as_written : outcome.job;
    if (!job) return {.why_not = "A saved capture cannot be stepped through. Open its kernel instead."};
    if (capture_.lock() == outcome.capture && block_ == block) return peek(outcome.capture, block);

    capture_ = outcome.capture;
    block_ = block;
    answer_ = std::make_shared<Traced>();
    background_.submit(
        errand::Trace{job, outcome.capture->device, block, seed},
        [answer = answer_](const std::shared_ptr<const analysis::BlockTrace>& trace) { answer->trace = trace; },
        [answer = answer_](const Ended& end) {
            if (answer->trace) return;
            answer->why_not = end.error ? std::string("This block cannot be traced: ") + end.error->what()
                                        : "Tracing was stopped. Run the launch again, or pick another block.";
        });
    return {};
}

Traced Tracer::peek(const std::shared_ptr<const Capture>& capture, BlockNumber block) const {
    return answer_ && capture_.lock() == capture && block_ == block ? *answer_ : Traced{};
}

}  // namespace gridlens
