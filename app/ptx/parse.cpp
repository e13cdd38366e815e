#include "ptx/parse.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/text.hpp"
#include "ptx/driver_state.hpp"
#include "ptx/parse_body.hpp"
#include "ptx/parse_variable.hpp"

namespace gridlens::ptx {
namespace {

/// Gives each instruction the innermost of its places that is in the user's own files, or else the last such place.
/// `own_files` has each one's header_number, or 0 for the source itself.
void assign_lines(Function& function, const std::vector<LineMark>& marks, const std::map<int, int>& own_files) {
    const auto own_line = [&](const LineMark& mark) {
        const auto own = std::ranges::find_if(
            mark.places, [&](const SourcePlace& place) { return place.line > 0 && own_files.contains(place.file); });
        if (own == mark.places.end()) return 0;
        const int header = own_files.at(own->file);
        return header == 0 ? own->line : header_line(header, own->line);
    };
    const auto first = std::ranges::find_if(marks, own_line);
    int line = function.line = first == marks.end() ? 0 : own_line(*first);
    auto mark = marks.begin();
    for (std::size_t i = 0; i < function.body.size(); ++i) {
        for (; mark != marks.end() && mark->statement <= i; ++mark) {
            if (const int own = own_line(*mark)) line = own;
        }
        if (auto* instruction = std::get_if<Instruction>(&function.body[i])) {
            instruction->line = own_files.empty() ? instruction->ptx_line : line;
        }
    }
}

class ModuleParser {
public:
    ModuleParser(std::string_view text, std::string_view name) : tokens_(text, name) {}

    Module parse() {
        if (!tokens_.accept(".version")) tokens_.fail_expecting("'.version', with which PTX starts");
        module_.version = tokens_.take();
        while (!tokens_.peek().empty()) parse_directive();

        // The user's own code is their headers, and whatever file defines a kernel.
        std::map<int, int> own_files;
        for (const auto& [index, marks] : marks_) {
            if (marks.empty()) continue;
            const int file = marks.front().places.back().file;
            module_.functions[index].file = files_[file];
            if (module_.functions[index].is_entry) own_files.try_emplace(file);
        }
        for (const auto& [file, name] : files_) {
            if (name.starts_with(own_header_mark) ||
                (name.starts_with(toolkit_header_mark) && own_files.contains(file)))
                own_files[file] = add_header(name.substr(name.find('/') + 1));
        }
        for (const auto& [index, marks] : marks_) assign_lines(module_.functions[index], marks, own_files);
        spell_out_driver_state(module_);
        return std::move(module_);
    }

private:
    int add_header(const std::string& name) {
        if (module_.headers.size() == most_headers) tokens_.fail("it has too many headers");
        int number = header_number(name);
        while (module_.headers.try_emplace(number, name).first->second != name) number = number % most_headers + 1;
        return number;
    }

    void parse_directive() {
        if (tokens_.accept(".target")) {
            module_.target = tokens_.take_name();
            while (tokens_.accept(",")) tokens_.take();
        } else if (tokens_.accept(".address_size")) {
            if (tokens_.take() != "64") tokens_.fail("only 64-bit addresses are supported");
        } else if (tokens_.accept(".file")) {
            const auto index = static_cast<int>(tokens_.take_count(INT32_MAX));
            const std::string_view quoted = tokens_.take();
            files_[index] = quoted.substr(1, quoted.size() - 2);
            while (tokens_.accept(",")) tokens_.take();
        } else if (tokens_.accept(".section")) {
            tokens_.take();
            tokens_.skip_section();
        } else if (tokens_.accept(".pragma")) {
            tokens_.take_until(";");
        } else if (tokens_.accept(".alias")) {
            tokens_.fail("function aliases are not supported");
        } else {
            parse_definition();
        }
    }

    void parse_definition() {
        const bool is_extern = tokens_.accept(".extern");
        bool is_visible = false;
        while (tokens_.accept(".visible") || tokens_.accept(".weak") || tokens_.accept(".common")) is_visible = true;
        if (tokens_.peek() == ".entry" || tokens_.peek() == ".func") return parse_function(is_visible);
        if (!tokens_.peek().starts_with('.')) tokens_.fail_expecting("a directive");
        Variable type = parse_variable_type(tokens_);
        type.is_extern = is_extern;
        type.is_visible = is_visible;
        do {
            module_.variables.push_back(parse_declarator(tokens_, type));
        } while (tokens_.accept(","));
        tokens_.expect(";");
    }

    std::vector<Variable> parse_parameters() {
        std::vector<Variable> parameters;
        if (!tokens_.accept("(") || tokens_.accept(")")) return parameters;
        std::uint64_t bytes = 0;
        do {
            parameters.push_back(parse_declarator(tokens_, parse_variable_type(tokens_)));
            bytes += parameters.back().size() + parameters.back().align;
            if (bytes > 1U << 20) tokens_.fail("the parameters are larger than 1 MiB");
        } while (tokens_.accept(","));
        tokens_.expect(")");
        return parameters;
    }

    void parse_function(bool is_visible) {
        Function function{.is_entry = tokens_.take() == ".entry", .is_visible = is_visible};
        if (!function.is_entry) function.returns = parse_parameters();
        function.name = tokens_.take_name();
        function.parameters = parse_parameters();
        while (tokens_.peek().starts_with('.')) {
            if (tokens_.accept(".pragma")) {
                tokens_.take_until(";");
                continue;
            }
            std::string attribute(tokens_.take());
            while (tokens_.at_number() || tokens_.peek() == ",") {
                attribute.append(tokens_.peek() == "," ? "" : " ").append(tokens_.take());
            }
            function.attributes.push_back(attribute);
        }

        const auto [known, is_new] = index_of_.try_emplace(function.name, module_.functions.size());
        if (is_new) module_.functions.emplace_back();
        Function& slot = module_.functions[known->second];
        if (!tokens_.accept(";")) {
            if (slot.has_body) tokens_.fail(fmt::format("{} is defined twice", function.name));
            function.has_body = true;
            marks_[known->second] = parse_body(tokens_, function);
        }
        if (!slot.has_body) slot = std::move(function);
    }

    Tokens tokens_;
    Module module_;
    std::map<std::string, std::size_t> index_of_;
    std::map<std::size_t, std::vector<LineMark>> marks_;  ///< By function.
    std::map<int, std::string> files_;
};

}  // namespace

Module parse(std::string_view text, std::string_view name) { return ModuleParser(text, name).parse(); }

}  // namespace gridlens::ptx
