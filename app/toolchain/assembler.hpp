#pragma once

namespace gridlens::toolchain {

/// The architecture itself, or else the newest before it that the machine's toolkit knows.
[[nodiscard]] int known_architecture(int architecture);

}  // namespace gridlens::toolchain
