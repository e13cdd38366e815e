#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace gridlens::ui {

/// Asks for a file to open or to save, in a modal window of our own.
class FileDialog {
public:
    struct Request {
        std::string title;
        std::vector<std::string>
            extensions;       ///< Those listed, such as ".cu". Saving adds the first where it is missing.
        std::string save_as;  ///< A name to propose; empty to open a file.
        std::function<void(const std::filesystem::path&)> done;
    };

    /// Takes the requests in place of this dialog, where files are not ours to list.
    std::function<void(Request)> instead;

    void ask(Request request);
    /// Call once a frame.
    void draw();

private:
    struct Entry {
        bool is_file;
        std::string name;

        auto operator<=>(const Entry&) const = default;
    };

    void enter(const std::filesystem::path& folder);
    /// Acts on the name in the field; true once the dialog is done.
    bool accept();

    Request request_;
    bool opening_ = false, focus_ = false;
    std::filesystem::path folder_ = ".";
    std::vector<Entry> entries_;
    std::string name_, message_;
    std::filesystem::path to_replace_;  ///< A file that the user has been told exists.
};

}  // namespace gridlens::ui
