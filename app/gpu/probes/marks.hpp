#pragma once

#include <vector>

#include "gpu/probes/emitter.hpp"

namespace gridlens::gpu {

/// Writes the code that enters a thread in the Cells of what it stores.
///
/// An atomic's answer takes as long as a load from L2, so up to four are sent before the first is looked at.
class Marks {
public:
    explicit Marks(Emitter& out);

    /// Marks the cell at the address in %gl_d3, if %gl_ok.
    /// With `always`, the cell is a real one even for a thread that has missed, which then leaves it as it is.
    void mark(Fault::Access access, bool always = false);

    /// Sets the flags that the marks so far call for. Due before control can leave or join the straight line.
    void settle();

private:
    Emitter& out_;
    std::vector<Fault::Access> pending_;
};

}  // namespace gridlens::gpu
