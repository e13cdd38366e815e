#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "render/cell_canvas.hpp"
#include "render/cube_map.hpp"
#include "render/scene.hpp"
#include "ui/classroom/classroom.hpp"
#include "ui/shell/place.hpp"
#include "ui/views/timeline_map.hpp"
#include "ui/widgets/file_dialog.hpp"
#include "workspace/editor.hpp"
#include "workspace/settings.hpp"
#include "workspace/sweeper.hpp"
#include "workspace/workspace.hpp"

namespace gridlens::ui {

using render::Rect;
struct PanelKind;

/// Lines of code that a lesson shows.
struct Excerpt {
    std::string source;
    LineRange lines;  ///< From 0 for none.
    int marked = 0;
};

/// How the workspace is being looked at, besides what Settings remembers.
struct ViewState {
    Colouring colouring = Colouring::block;
    std::string buffer;  ///< The one to draw; where a capture has none of this name, its main buffer.
    bool before = false, all_buffers = false;
    std::uint32_t slice = 0;
    render::Camera data, threads;
    std::optional<Dim3> corner;                  ///< Asks the Data view to close in on these cells at its top left.
    std::optional<render::Camera> asked_camera;  ///< For the Data or the Threads view, whichever is drawn next.
    render::Orbit orbit;
    std::optional<render::CubeSubject> cubes;  ///< Empty for what suits the launch.
    IssuePattern pattern;
    TimelineWindow timeline;
    std::string variable;            ///< That colours a block's threads; or "banks", for its shared cells.
    std::vector<std::string> asked;  ///< The views that a lesson, a link or a figure named, until the user chooses one.
    std::map<Place, std::string> last_in;
    bool editing = false;  ///< The editor has the keyboard.
    bool presenting = false, offer_lesson = false;
    Excerpt excerpt;
    bool code_only = false;  ///< The excerpt takes the place of all views.
    int line = 0;            ///< Of the source, that a finding or the Block place points at; 0 for none.
    /// Marks for the Data view, by whoever put them there, who also removes them.
    std::map<std::string, render::Overlay> overlays;

    render::Cell nudge;      ///< This frame's arrow keys, for the picture.
    int cycle_step = 0;      ///< Asks the Schedulers view to go forward or back.
    bool reveal = false;     ///< Asks the picture to bring the selection into sight.
    bool fit_block = false;  ///< Asks the Block place to show all.
    std::string popup;       ///< A dialog to open.
    bool quit = false;

    void fit_all();
    /// All that the stage says of how things are drawn, but for its tabs.
    void take(const Stage& stage);
};

/// One run's share of a view: all of it, or half beside the other while a run is pinned.
struct Pane {
    const Run& run;
    Rect rect;
    std::size_t index;  ///< 0 for the current run, 1 for the pinned.
};

/// All that a panel reads, and asks for changes through.
struct Context {
    Workspace& workspace;
    Settings& settings;
    ViewState view;
    FileDialog files;
    render::Shaders shaders;
    std::array<render::Records, 2> records;  ///< By Pane::index.
    Editor editor{workspace};
    Sweeper sweeper{workspace.background};
    Classroom classroom;
    std::function<void()> copy_link;  ///< Only a page has an address.

    /// The one way in for a dropped file, the Open dialog, the recent files, the examples and the recordings.
    void open(const std::string& name);
    void show(std::string_view panel);
    /// To the view that it had last.
    void go_to(Place wanted);
    /// Brings these up and puts the others away. With none, a lesson's code has all the room.
    void show_only(const std::vector<std::string>& panels);
    /// The views beside the code: one, or an upper and a lower.
    [[nodiscard]] std::vector<const PanelKind*> stack() const;
    [[nodiscard]] Place place() const;
    [[nodiscard]] bool showing(std::string_view panel) const;
    /// False in a figure, and while a lesson is presented.
    [[nodiscard]] bool code_in_sight() const;

    /// For a file that is made from the current run.
    [[nodiscard]] std::string proposed_name(std::string_view ending) const;

    /// Shares a rectangle out, under captions where there are two runs. Needs a current run.
    [[nodiscard]] std::vector<Pane> panes(Rect rect) const;
    [[nodiscard]] render::Graphics graphics(const Pane& pane) { return {shaders, records.at(pane.index)}; }

    /// The buffer that the Data view draws; null if the capture has none.
    [[nodiscard]] const CapturedBuffer* shown_buffer(const Capture& capture) const;
    /// The selection as it applies to a run.
    [[nodiscard]] Selection selection_in(const Run& run) const;
    /// A run under the colouring, selection and playhead; with a buffer, under the overlays too.
    [[nodiscard]] render::Scene scene(const Run& run, const CapturedBuffer* buffer,
                                      std::optional<Colouring> colouring = {});

    [[nodiscard]] std::uint32_t most_reads_in(const render::Scene& scene);
    /// The greatest read count of each array seen lately, which takes a pass over it to find.
    std::map<std::weak_ptr<const Storage>, std::uint32_t, std::owner_less<>> most_reads;
};

/// The current run if it is of the source and kernel that are asked for; its shapes say nothing of another's.
[[nodiscard]] const Run* own_run(const Workspace& workspace);

}  // namespace gridlens::ui
