#pragma once

namespace gridlens::test {

/// Whether the driver offers a GPU that gridlens promises to run on. It asks the driver and not gridlens, so that a
/// broken GPU engine fails its tests rather than skipping them.
[[nodiscard]] bool has_gpu();

}  // namespace gridlens::test
