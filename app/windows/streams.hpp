#pragma once

namespace gridlens {

/// A program with a window starts with no console. This leads standard output and error to its parent's, unless they
/// lead somewhere already. False where nobody would see an error, as after a double click.
[[nodiscard]] bool connect_streams();

}  // namespace gridlens
