#include "workspace/tracer.hpp"

#include "run/revival.hpp"

namespace gridlens {

Traced Tracer::request(const Outcome& outcome, std::uint32_t seed, BlockNumber block) {
    if (!has_code(*outcome.capture)) return {.why_not = "A handout holds no code to step through."};
    if (capture_.lock() == outcome.capture && block_ == block) return peek(outcome.capture, block);

    capture_ = outcome.capture;
    block_ = block;
    answer_ = std::make_shared<Traced>();
    background_.submit(
        errand::Trace{outcome.job ? Outcome{.job = job_to_trace(outcome)} : Outcome{outcome.capture},
                      outcome.capture->device, block, seed},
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
