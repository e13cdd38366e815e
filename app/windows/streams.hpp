#pragma once

namespace gridlens {

/// Leads standard output and error, byte for byte, to the files or pipes that were handed over, else to the console of
/// the program that started us. After a double click there is neither, and errors are kept.
void connect_streams();

/// Shows the errors that were kept, if any, in a message box.
void show_unseen_errors();

}  // namespace gridlens
