#pragma once

namespace gridlens {

/// For the few words and commands that differ in a page.
#ifdef __EMSCRIPTEN__
inline constexpr bool in_browser = true;
#else
inline constexpr bool in_browser = false;
#endif

}  // namespace gridlens
