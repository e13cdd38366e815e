#include "workspace/editor.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "setup/changes.hpp"

namespace gridlens {
namespace {

constexpr std::chrono::milliseconds typing_pause(900);

}  // namespace

Document* Editor::document() { return documents_.contains(source_) ? &documents_.at(source_) : nullptr; }
const Document* Editor::document() const { return documents_.contains(source_) ? &documents_.at(source_) : nullptr; }

Document* Editor::document_of(const Source& source) {
    return documents_.contains(source.text()) ? &documents_.at(source.text()) : nullptr;
}

std::vector<std::string> Editor::unsaved() const {
    std::vector<std::string> sources;
    for (const auto& [source, each] : documents_) {
        if (each.edited()) sources.push_back(source);
    }
    return sources;
}

bool Editor::attempt(const std::function<void()>& work) {
    failure_.clear();
    try {
        work();
    } catch (const std::exception& error) {
        failure_ = error.what();
    }
    return failure_.empty();
}

void Editor::open(const Source& source) {
    if (const Document* left = document(); left && left->edited()) {
        workspace_.notice = {fmt::format("Your unsaved edit of {} is kept. Open it again to go on.", left->name())};
    } else {
        documents_.erase(source_);
    }
    source_ = source.text();
    edit_seen_.reset();
    text_seen_.clear();
    pause_ends_.reset();
    watch_.reset();
    failure_.clear();
    if (source.is<CaptureFile>()) return;
    if (!source.is<ExampleName>()) watch_ = std::make_unique<FileWatch>(source.file(), workspace_.background.waker());
    attempt([&] { documents_.try_emplace(source_, source).first->second.refresh(); });
}

void Editor::update() {
    const Setup& setup = workspace_.setup();
    if (setup.source.text() != source_) open(setup.source);
    if (setup.edited_source != edit_seen_) {
        // What runs is what is shown, unless that would lose something that was typed.
        Document* shown = document();
        if (shown && setup.edited_source && !shown->edited()) shown->replace(shown->plain(*setup.edited_source));
        edit_seen_ = setup.edited_source;
    }
    if (const Document* shown = document(); shown && shown->text != text_seen_) {
        text_seen_ = shown->text;
        const bool runs = shown->text == (setup.edited_source ? shown->plain(*setup.edited_source) : shown->saved());
        pause_ends_ = runs ? std::nullopt : std::optional(std::chrono::steady_clock::now() + typing_pause);
    }
    if (document() && pause_left_s() == 0) run_edit();
    if (!watch_ || !watch_->changed()) return;
    attempt([&] {
        const auto [entry, fresh] = documents_.try_emplace(source_, setup.source);
        if (fresh || entry->second.refresh()) run_file();
    });
}

std::optional<double> Editor::pause_left_s() const {
    if (!pause_ends_) return std::nullopt;
    return std::max(std::chrono::duration<double>(*pause_ends_ - std::chrono::steady_clock::now()).count(), 0.0);
}

void Editor::run_file() {
    pause_ends_.reset();
    if (instead && instead()) return;
    Setup setup = workspace_.setup();
    setup.edited_source.reset();
    edit_seen_.reset();
    workspace_.change(std::move(setup));
}

void Editor::run_edit() {
    if (!document()->edited()) return run_file();
    pause_ends_.reset();
    if (instead && instead()) return;
    Setup setup = workspace_.setup();
    setup.edited_source = edit_seen_ = document()->text;
    workspace_.change(std::move(setup));
}

void Editor::save(bool overwrite) {
    if (!attempt([&] { document()->save(overwrite); })) return;
    run_file();
    workspace_.notice = {"Saved " + document()->path().string()};
}

void Editor::revert() {
    if (attempt([&] { document()->revert(); })) run_file();
}

void Editor::save_as(const std::filesystem::path& path) {
    if (std::error_code absent; equivalent(path, document()->path(), absent)) return save(true);
    const bool written = attempt([&] {
        if (documents_.contains(path.string()))
            throw Error(fmt::format("{} has an unsaved edit of its own; choose another name", path.string()));
        document()->save_copy(path);
    });
    if (!written) return;

    Setup setup = workspace_.setup();
    const std::filesystem::path folder = document()->path().parent_path();
    if (setup.source.example()) {
        const Run* run = workspace_.current();
        setup = with_settings(setup, run && run->setup.source == setup.source ? &run->capture() : nullptr);
    } else if (folder != path.parent_path() && document()->text.find("#include \"") != std::string::npos) {
        setup.include_directories.push_back(folder.string());
    }
    setup.source = path;
    setup.edited_source.reset();
    documents_.erase(source_);
    workspace_.change(std::move(setup));
    update();
    workspace_.notice = {"Saved " + path.string()};
}

Editor::Edits Editor::edits() const {
    Edits edits;
    for (const auto& [source, each] : documents_) {
        if (each.edited()) edits[source] = {each.text, digest(each.saved())};
    }
    return edits;
}

Editor::Edits Editor::resume(const Edits& edits) {
    Edits left;
    for (const auto& edit : edits) {
        const auto take_up = [&] {
            documents_.try_emplace(edit.first, edit.first).first->second.resume(edit.second.first, edit.second.second);
        };
        if (!attempt(take_up)) left.insert(edit);
    }
    if (const std::vector<std::string> sources = unsaved(); !sources.empty())
        workspace_.notice = {fmt::format("Your unsaved edit of {} is back.", Source(sources[0]).name())};
    return left;
}

void Editor::discard_all() {
    for (auto& [source, each] : documents_) each.replace(each.saved());
    if (workspace_.setup().edited_source) run_file();
}

}  // namespace gridlens
