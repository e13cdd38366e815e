#pragma once

#include "ui/shell/context.hpp"
#include "ui/widgets/form.hpp"

namespace gridlens::ui {

/// The kernel's parameters, its dynamic shared memory and its cluster, each as the text that the command line takes.
void draw_parameters(Context& context, Form& form);

}  // namespace gridlens::ui
