#include "capture/handout.hpp"

namespace gridlens {

SavedCapture handout_of(const Capture& capture, const Analysis& analysis) {
    Capture bare = capture;
    bare.kernel.source.clear();
    bare.kernel.ptx.clear();
    for (Argument& argument : bare.kernel.arguments) argument.value.erase(0, argument.value.rfind('/') + 1);
    for (Finding& fault : bare.faults) {
        if (fault.kind == FindingKind::assertion) fault.message = "An assert failed.";
    }
    Analysis without_lines = analysis;
    without_lines.lines.clear();
    return {std::make_shared<const Capture>(std::move(bare)),
            std::make_shared<const Analysis>(std::move(without_lines))};
}

}  // namespace gridlens
