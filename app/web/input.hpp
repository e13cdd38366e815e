#pragma once

namespace gridlens::web {

/// Makes the page the platform of the current ImGui context: its clipboard, and the Command key on a Mac.
void connect_input();

}  // namespace gridlens::web
