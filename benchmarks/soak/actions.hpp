#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <random>
#include <string>
#include <vector>

#include "ui/driver.hpp"

namespace gridlens::soak {

/// Works the window at random, and seldom waits for it. The files that it opens and saves are all in the current
/// folder, which it fills.
class Actions {
public:
    Actions(test::Driver& driver, Setup home, std::uint32_t seed);

    /// Does one thing.
    void act();
    /// Brings the window to the same state each time, at rest.
    void go_home();

    /// How often each action was done, and each outcome seen.
    [[nodiscard]] const std::map<std::string, int, std::less<>>& tally() const { return tally_; }
    /// What went wrong short of a crash: a panel that threw, or a home set-up that no longer runs.
    [[nodiscard]] const std::map<std::string, int>& failures() const { return failures_; }

private:
    void change_launch();
    void change_data();
    void change_device();
    void switch_source();
    void open_faulty();
    void open_file();
    void follow_lesson();
    void export_figure();
    void edit_source();
    void cancel();
    void resize();
    void command();
    void click_control();
    void work_canvas();
    void answer_dialog();
    void observe();

    [[nodiscard]] std::uint32_t below(std::size_t count) { return random_() % count; }
    [[nodiscard]] Dim3 extent(std::uint32_t most);
    [[nodiscard]] ImVec2 point_in(test::Rect rect);
    template <typename Items>
    [[nodiscard]] auto pick(const Items& items) {
        return *std::next(std::begin(items), below(std::size(items)));
    }

    test::Driver& driver_;
    Workspace& workspace_;
    Setup home_;
    std::mt19937 random_;
    std::weak_ptr<const Capture> seen_;
    std::map<std::string, int, std::less<>> tally_;
    std::map<std::string, int> failures_;
};

}  // namespace gridlens::soak
