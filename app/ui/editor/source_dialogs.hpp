#pragma once

#include "ui/shell/context.hpp"

namespace gridlens::ui {

/// An example is saved under a new name. Both need the editor to have a document.
void save_source(Context& context);
void save_source_as(Context& context);

/// Calls off a request to quit while an edit is unsaved, and asks what to do. Call late in each frame.
void confirm_quitting(Context& context);

/// The dialog for the include folders and the defines.
class CompilerOptions {
public:
    void open(const Workspace& workspace);
    void draw(Workspace& workspace);

private:
    std::string folders_, defines_;  ///< One to a line.
};

}  // namespace gridlens::ui
