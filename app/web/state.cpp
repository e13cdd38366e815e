#include "web/state.hpp"

#include "core/json.hpp"
#include "report/report.hpp"
#include "ui/widgets/landmarks.hpp"

namespace gridlens::web {

std::string state_json(ui::Shell& shell) {
    const ui::Context& context = shell.context();
    Workspace& workspace = context.workspace;
    Json state = {{"busy", workspace.poll() || workspace.activity() || !workspace.answered() || shell.exporting()},
                  {"places", Json::object()}};
    if (const std::optional<Activity> activity = workspace.activity())
        state["progress"] = {{"stage", activity->stage}, {"fraction", activity->fraction}};
    if (const std::optional<Link> link = shell.link()) state["link"] = Json::parse(link_json(*link));
    if (workspace.notice) state["notice"] = workspace.notice->text;
    if (workspace.problem()) state["problem"] = workspace.problem()->what();
    if (const Run* run = workspace.current(); run && run->analysis)
        state["report"] = Json::parse(json_report(run->capture(), *run->analysis));
    if (Player* player = context.classroom.player()) {
        Json& lesson = state["lesson"] = {{"title", player->lesson().title},
                                          {"step", player->index() + 1},
                                          {"shown", player->shown() != nullptr},
                                          {"asking", player->asking()},
                                          {"problem", player->problem()}};
        if (const auto result = player->result())
            lesson["result"] = {{"answer", result->answer}, {"guess", result->guess}, {"right", result->right}};
    }
    for (const auto& [name, rect] : ui::landmarks())
        state["places"][name] = {rect.min.x, rect.min.y, rect.max.x, rect.max.y};
    return json_text(state);
}

}  // namespace gridlens::web
