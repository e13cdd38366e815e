#pragma once

#include <memory>

#include "engine/job.hpp"

namespace gridlens {

/// Whether it holds the code with which to run its launch again; a handout does not.
[[nodiscard]] inline bool has_code(const Capture& capture) { return !capture.kernel.ptx.empty(); }

/// The job that a saved capture was made of. With `as_written`, it has that code if the capture holds it or an example
/// does. Throws an Error that says what the capture lacks.
[[nodiscard]] std::shared_ptr<const Job> revived_job(const Capture& capture, bool as_written);

}  // namespace gridlens
