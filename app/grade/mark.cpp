#include "grade/mark.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace gridlens {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Reason, kind, line, message, size)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Check, name, state, figures, reasons)

namespace grade {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Picture, title, png)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Mark, checks, stopped, pictured, pictures)

std::vector<Reason> Mark::reasons() const {
    std::vector<Reason> all = stopped;
    for (const Check& check : checks) {
        for (const Reason& reason : check.reasons) {
            const auto is_like = [&](const Reason& told) {
                return told.kind == reason.kind && told.size != reason.size &&
                       (told.line == reason.line || reason.kind == name_of(FindingKind::wrong_result));
            };
            if (std::ranges::none_of(all, is_like)) all.push_back(reason);
        }
    }
    return all;
}

std::string mark_text(const Mark& mark) {
    return nlohmann::json(mark).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

Mark read_mark(std::string_view text) { return nlohmann::json::parse(text).get<Mark>(); }

}  // namespace grade
}  // namespace gridlens
