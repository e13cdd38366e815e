#include "report/page_file.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/files.hpp"

namespace gridlens {
namespace {

/// app/web/page/page.html has it, and files.js reads what follows: a path and its contents in base64, by turns.
constexpr std::string_view files_tag = R"(<script type="text/plain" id="own-files">)";

std::string base64(std::string_view bytes) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string text;
    text.reserve(bytes.size() / 3 * 4 + 4);
    for (std::size_t at = 0; at < bytes.size(); at += 3) {
        const std::string_view three = bytes.substr(at, 3);
        std::uint32_t bits = 0;
        for (std::size_t i = 0; i < three.size(); ++i) bits |= static_cast<std::uint8_t>(three[i]) << (16 - 8 * i);
        for (std::size_t i = 0; i < 4; ++i) text += i <= three.size() ? digits[bits >> (18 - 6 * i) & 63] : '=';
    }
    return text;
}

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
