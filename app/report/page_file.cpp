#include "report/page_file.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/text.hpp"

namespace gridlens {
namespace {

/// app/web/page/page.html has it, and files.js reads what follows: a path and its contents in base64, by turns.
constexpr std::string_view files_tag = R"(<script type="text/plain" id="own-files">)";

}  // namespace

std::string read_viewer() {
    const std::filesystem::path file = data_directory() / "viewer.html";
    std::string viewer = exists(file) ? read_file(file) : "";
    if (viewer.find(files_tag) != std::string::npos && viewer.find("</html>") != std::string::npos) return viewer;
    throw Error(fmt::format("a page needs the viewer, {}, which is {}; in a checkout, `scripts/web` builds it",
                            file.string(), viewer.empty() ? "missing" : "damaged"));
}

void write_page_file(const std::filesystem::path& path, std::string_view viewer, const PageFiles& files) {
    const std::size_t place = viewer.find(files_tag) + files_tag.size();
    write_file(path, [&](std::ostream& out) {
        out << viewer.substr(0, place);
        for (const auto& [name, contents] : files) out << base64(name) << '\n' << base64(contents) << '\n';
        out << viewer.substr(place);
    });
}

}  // namespace gridlens
