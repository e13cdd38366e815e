#include "ui/widgets/file_dialog.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>

#include "core/conventions.hpp"
#include "core/text.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {

namespace fs = std::filesystem;

void FileDialog::ask(Request request) {
    if (instead) return instead(std::move(request));
    request_ = std::move(request);
    opening_ = true;
    name_ = request_.save_as;
    enter(folder_);
}

void FileDialog::enter(const fs::path& folder) {
    std::error_code error;
    const fs::path whole = platform::canonical(folder, error);
    fs::directory_iterator entry(whole, error);
    focus_ = true;
    to_replace_.clear();
    message_ = error ? fmt::format("Cannot list {}: {}", folder.string(), error.message()) : "";
    if (error) return;

    folder_ = whole;
    entries_.clear();
    for (; entry != fs::directory_iterator(); entry.increment(error)) {
        const std::string name = entry->path().filename().string();
        const bool is_file = !entry->is_directory(error);
        const bool wanted =
            !is_file || std::ranges::count(request_.extensions, lower_case(entry->path().extension().string())) > 0;
        if (wanted && !name.starts_with('.')) entries_.push_back({is_file, name});
    }
    std::ranges::sort(entries_);
    std::vector<Entry> ways_out;
    if (folder_.has_relative_path()) ways_out.push_back({false, ".."});
    for (const std::string& drive : platform::drives()) {
        if (!folder_.has_relative_path() && folder_ != drive) ways_out.push_back({false, drive});
    }
    entries_.insert(entries_.begin(), ways_out.begin(), ways_out.end());
}

bool FileDialog::accept() {
    std::error_code ignored;
    const bool saving = !request_.save_as.empty();
    fs::path path = platform::absolute(name_, folder_);
    focus_ = true;
    if (fs::is_directory(path, ignored)) {
        name_ = request_.save_as;
        enter(path);
        return false;
    }
    if (saving && path.extension() != request_.extensions.at(0)) path += request_.extensions[0];
    const bool exists = fs::exists(path, ignored);
    if (!saving && !exists) {
        message_ = fmt::format("There is no file {}", path.string());
        return false;
    }
    if (saving && exists && std::exchange(to_replace_, path) != path) {
        message_ = fmt::format("{} exists already. Replace it?", path.filename().string());
        return false;
    }
    request_.done(path);
    return true;
}

void FileDialog::draw() {
    if (std::exchange(opening_, false)) ImGui::OpenPopup("files");
    if (!begin_dialog("files", request_.title, {640, 460})) return;
    caption(folder_.string());

    bool accepted = false;
    ImGui::PushStyleColor(ImGuiCol_ChildBg, theme().canvas);
    ImGui::BeginChild("entries", {0, -2 * ImGui::GetFrameHeightWithSpacing()}, ImGuiChildFlags_AlwaysUseWindowPadding);
    ImGui::PopStyleColor();
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(entries_.size()));
    while (clipper.Step()) {
        for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
            const Entry& entry = entries_[i];
            if (!choice(entry.is_file || entry.name.ends_with('/') ? entry.name : entry.name + "/", entry.name == name_,
                        entry.is_file ? "" : "folder"))
                continue;
            accepted = !entry.is_file || entry.name == name_;
            name_ = entry.name;
        }
    }
    ImGui::EndChild();

    caption(message_.empty() ? fmt::to_string(fmt::join(request_.extensions, "  ")) : message_,
            message_.empty() ? theme().muted : theme().warning);
    if (!message_.empty()) landmark("dialog message");
    if (std::exchange(focus_, false)) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(-2 * (px(84) + ImGui::GetStyle().ItemSpacing.x));
    accepted |= ImGui::InputTextWithHint("##name", "a name, or a whole path", &name_,
                                         ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
    if (ImGui::IsItemEdited()) to_replace_.clear();
    ImGui::SameLine();
    if (button("Cancel", px(84))) ImGui::CloseCurrentPopup();
    ImGui::SameLine();
    accepted |= button(request_.save_as.empty() ? "Open" : to_replace_.empty() ? "Save" : "Replace", px(84), true);
    if (accepted && accept()) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
}

}  // namespace gridlens::ui
