#pragma once

#include "runtime/session.hpp"

// Host code uses managed and pinned memory without any call. So the pages that unfinished work uses are protected, and
// the program reports each fault.
namespace gridlens::runtime {

/// Call it before the program goes on.
void watch_memory_in_use(Session& session);

/// Opens a region's pages, until the end of the current call.
void open_pages(Session& session, Region& region);

}  // namespace gridlens::runtime
