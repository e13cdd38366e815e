#include "grade/feedback.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/text.hpp"
#include "grade/confine.hpp"
#include "render/svg.hpp"

namespace gridlens::grade {
namespace {

using render::xml_text;

constexpr std::string_view page_style = R"(
body { font: 16px/1.45 system-ui, sans-serif; max-width: 62em; margin: 2em auto; padding: 0 1em; color: #1c2128; }
h1 { margin: 0; } h2 { margin-top: 1.6em; font-size: 1.15em; }
.muted, .open { color: #66707c; } .passed { color: #14774a; } .failed { color: #c22a33; }
.score { font-size: 1.3em; font-weight: 600; }
table { border-collapse: collapse; } td, th { padding: .25em 1.2em .25em 0; text-align: left; vertical-align: top; }
tr + tr { border-top: 1px solid #dde1e6; }
.reason { border-left: 4px solid #c22a33; background: #fbf0f1; padding: .5em .9em; margin: .6em 0; }
.reason div { white-space: pre-wrap; overflow-wrap: anywhere; } .compiler, pre { font: 14px/1.4 ui-monospace, monospace; }
.pictures { display: grid; grid-template-columns: repeat(auto-fill, minmax(14em, 1fr)); gap: 1em; }
figure { margin: 0; }
img { width: 100%; max-height: 24em; object-fit: contain; object-position: left top; image-rendering: pixelated; }
pre { background: #f4f6f8; padding: .7em 0; overflow-x: auto; } pre span { display: block; }
pre i { display: inline-block; width: 3em; margin-right: 1em; text-align: right; font-style: normal; color: #66707c; }
pre .marked { background: #f8d7da; }
)";

std::string page_of(std::string_view title, std::string_view body) {
    return fmt::format(R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>{0}</title>
<style>{1}</style>
<h1>{0}</h1>
{2}</html>
)",
                       xml_text(title), page_style, body);
}

std::string score_html(const Exercise& exercise, const Mark& mark) {
    return fmt::format(R"(<span class="{}">{}: {} of {}</span>)", mark.passed() ? "passed" : "failed",
                       mark.passed() ? "Passed" : "Not passed", score_of(exercise, mark.checks), exercise.points);
}

std::string reason_html(Reason reason) {
    const std::string message = std::exchange(reason.message, "");
    std::string lines;
    for (const std::string_view line : split(message, "\n")) lines += xml_text(line) + "\n";
    return fmt::format("<div class=\"reason\"><b>{}</b><div{}>{}</div></div>\n", xml_text(reason.text()),
                       reason.kind == "compile-error" ? " class=\"compiler\"" : "", trim(lines));
}

std::string source_html(std::string_view source, const std::vector<Reason>& reasons) {
    constexpr int most_lines = 2000;
    source = without_byte_order_mark(source);
    std::string html = "<h2>The code</h2>\n<pre>";
    int number = 0;
    for (const std::string_view line : split(source.substr(0, source.find_last_not_of("\r\n") + 1), "\n")) {
        if (++number > most_lines) break;
        const std::size_t tabs = std::min(line.find_first_not_of('\t'), line.size());
        html += fmt::format("<span{}><i>{}</i>{}{}</span>",
                            std::ranges::count(reasons, number, &Reason::line) > 0 ? " class=\"marked\"" : "", number,
                            std::string(4 * tabs, ' '), xml_text(line.substr(tabs)));
    }
    return html + "</pre>\n";
}

std::string student_page(const Exercise& exercise, const Row& row) {
    const Mark& mark = row.mark;
    const std::vector<Reason> reasons = mark.reasons();
    std::string body = fmt::format("<p class=\"muted\">{}</p>\n<p class=\"score\">{}</p>\n",
                                   xml_text(row.submission.name), score_html(exercise, mark));
    for (const Reason& reason : reasons) body += reason_html(reason);
    body += fmt::format("<h2>{}</h2>\n<div class=\"pictures\">\n", xml_text(mark.pictured));
    for (const Picture& picture : mark.pictures) {
        body += fmt::format(
            "<figure><figcaption>{0}</figcaption><img alt=\"{0}\" src=\"data:image/png;base64,{1}\"></figure>\n",
            xml_text(picture.title), picture.png);
    }
    body += "</div>\n<h2>Sizes and budgets</h2>\n<table>\n";
    for (const Check& check : mark.checks) {
        body += fmt::format(
            "<tr><td>{}<td class=\"{}\">{}<td>{}\n", xml_text(check.name),
            check.state == Check::State::open ? "open" : name_of(check.state), name_of(check.state),
            xml_text(check.reasons.empty() || !check.figures.empty() ? check.figures : check.reasons[0].kind));
    }
    body += "</table>\n";
    if (!exercise.budgets.empty())
        body +=
            "<p class=\"muted\">Budgets are counted on the emulator at the largest size, once every size passes.</p>\n";
    if (row.submission.problem.empty()) body += source_html(row.submission.texts.at(row.submission.source), reasons);
    return page_of(exercise.title, body);
}

}  // namespace

std::vector<std::pair<std::string, std::string>> feedback_pages(const Exercise& exercise, std::span<const Row> rows) {
    std::vector<std::pair<std::string, std::string>> pages;
    std::set<std::string> taken{"index"};
    std::string list = "<table>\n";
    for (const Row& row : rows) {
        const std::string& own = row.submission.name;
        const std::string stem = harmless_name(own.substr(0, own.size() - (own.ends_with(".cu") ? 3 : 0)));
        std::string name = stem;
        for (int twin = 2; !taken.insert(lower_case(name)).second; ++twin) name = fmt::format("{}-{}", stem, twin);
        pages.emplace_back(name + ".html", student_page(exercise, row));
        const std::vector<Reason> reasons = row.mark.reasons();
        list += fmt::format("<tr><td><a href=\"{}.html\">{}</a><td>{}<td>{}\n", name, xml_text(own),
                            score_html(exercise, row.mark), reasons.empty() ? "" : reasons[0].kind);
    }
    pages.emplace_back("index.html", page_of(exercise.title, list + "</table>\n"));
    return pages;
}

}  // namespace gridlens::grade
