#include "ptx/parse_body.hpp"

#include <fmt/format.h>

#include <map>
#include <utility>

#include "core/text.hpp"
#include "ptx/parse_variable.hpp"

namespace gridlens::ptx {
namespace {

using Kind = Operand::Kind;

class BodyParser {
public:
    BodyParser(Tokens& tokens, Function& function) : tokens_(tokens), function_(function) {}

    std::vector<LineMark> parse() {
        tokens_.expect("{");
        scopes_.emplace_back();
        for (auto* list : {&function_.returns, &function_.parameters}) {
            for (Variable& parameter : *list) {
                if (parameter.space == Space::reg) parameter.name = declare(parameter.name, true);
            }
        }
        for (bool open = true; open;) {
            if (tokens_.accept("{")) {
                scopes_.push_back({.parent = scope_});
                if (scope_depth() > 64) tokens_.fail("braces are nested too deeply");
                scope_ = scopes_.size() - 1;
            } else if (tokens_.accept("}")) {
                open = scope_ != 0;
                scope_ = scopes_[scope_].parent;
            } else {
                parse_statement();
            }
        }
        resolve_names();
        return std::move(marks_);
    }

private:
    struct Declared {
        std::string name;
        bool is_register = false;
        std::optional<std::uint32_t> count;
    };
    struct Scope {
        std::size_t parent = 0;
        std::map<std::string, Declared, std::less<>> names;  ///< A numbered run is under its prefix and "<".
    };

    [[nodiscard]] int scope_depth() const {
        int depth = 0;
        for (std::size_t scope = scope_; scope != 0; scope = scopes_[scope].parent) ++depth;
        return depth;
    }

    /// Gives a name of the current scope its function-wide form.
    std::string declare(const std::string& name, bool is_register, std::optional<std::uint32_t> count = {}) {
        std::string unique = is_register && !name.starts_with('%') ? "%$" + name : name;
        if (scope_ != 0) unique += fmt::format("${}_", scope_);
        const Declared declared{unique, is_register, count};
        if (!scopes_[scope_].names.emplace(count ? name + "<" : name, declared).second) {
            tokens_.fail(fmt::format("{} is declared twice", name));
        }
        return unique;
    }

    void add(Statement statement) {
        function_.body.push_back(std::move(statement));
        scope_of_.push_back(scope_);
    }

    void parse_statement() {
        if (tokens_.accept(".loc")) return parse_location();
        if (tokens_.accept(".pragma")) return add(Directive{fmt::format(".pragma {};", tokens_.take_until(";"))});
        if (tokens_.peek().starts_with('.')) return parse_declaration();

        const auto* before = function_.body.empty() ? nullptr : std::get_if<Directive>(&function_.body.back());
        Instruction instruction{.ptx_line = tokens_.line(),
                                .is_unused = before && before->text == R"(.pragma "used_bytes_mask 0";)"};
        if (tokens_.accept("@")) instruction.guard = parse_operand(0);
        const std::string word = tokens_.take_name();
        if (!instruction.guard && tokens_.accept(":")) return parse_labelled(declare(word, false));

        const auto parts = split(word, ".");
        instruction.opcode = parts.front();
        instruction.modifiers.assign(parts.begin() + 1, parts.end());
        while (tokens_.peek().starts_with('.')) {
            for (const auto part : split(tokens_.take().substr(1), ".")) instruction.modifiers.emplace_back(part);
        }
        instruction.operands = parse_operands(";", 0);
        add(std::move(instruction));
    }

    void parse_labelled(const std::string& name) {
        if (tokens_.accept(".branchtargets")) {
            BranchTargets targets{name};
            for (Operand& label : parse_operands(";", 0)) targets.labels.push_back(std::move(label.name));
            add(std::move(targets));
        } else if (tokens_.peek() == ".callprototype" || tokens_.peek() == ".calltargets") {
            add(Directive{fmt::format("{}: {};", name, tokens_.take_until(";"))});
        } else {
            add(Label{name});
        }
    }

    void parse_declaration() {
        const Variable type = parse_variable_type(tokens_);
        do {
            Variable variable = parse_declarator(tokens_, type);
            if (variable.space != Space::reg) {
                variable.name = declare(variable.name, false);
                function_.variables.push_back(std::move(variable));
                continue;
            }
            if (variable.is_array) tokens_.fail("vector registers are not supported");
            std::optional<std::uint32_t> count;
            if (tokens_.accept("<")) {
                count = tokens_.take_count(1U << 22);
                tokens_.expect(">");
            }
            function_.registers.push_back({variable.type, declare(variable.name, true, count), count});
        } while (tokens_.accept(","));
        tokens_.expect(";");
    }

    SourcePlace parse_place() {
        const auto number = [&] { return static_cast<int>(tokens_.take_count(INT32_MAX)); };
        return {number(), number(), number()};
    }

    void parse_location() {
        const SourcePlace place = parse_place();
        LineMark mark{function_.body.size(), {place}};
        while (tokens_.accept(",")) {
            if (!tokens_.accept("inlined_at")) {
                tokens_.expect("function_name");
                tokens_.take();
                if (tokens_.accept("+")) tokens_.take();
                continue;
            }
            const SourcePlace call = parse_place();
            const auto& callers = chains_.try_emplace(call, std::vector{call}).first->second;
            mark.places.insert(mark.places.end(), callers.begin(),
                               callers.begin() + std::min<std::ptrdiff_t>(std::ssize(callers), 64));
        }
        chains_[place] = mark.places;
        marks_.push_back(std::move(mark));
    }

    std::vector<Operand> parse_operands(std::string_view end, int depth) {
        std::vector<Operand> operands;
        if (tokens_.accept(end)) return operands;
        do {
            Operand operand = parse_operand(depth);
            if (tokens_.accept("|")) operand = {.kind = Kind::pair, .items = {operand, parse_operand(depth)}};
            operands.push_back(std::move(operand));
        } while (tokens_.accept(","));
        tokens_.expect(end);
        return operands;
    }

    Operand parse_operand(int depth) {
        if (depth > 2) tokens_.fail("an operand is nested too deeply");
        if (tokens_.accept("{")) return {.kind = Kind::vector, .items = parse_operands("}", depth + 1)};
        if (tokens_.accept("(")) return {.kind = Kind::list, .items = parse_operands(")", depth + 1)};
        if (tokens_.accept("[")) {
            Operand address{.kind = Kind::address, .items = parse_operands("]", depth + 1)};
            if (address.items.empty()) tokens_.fail("an address is empty");
            if (address.items[0].kind == Kind::symbol) address.value = std::exchange(address.items[0].value, 0);
            return address;
        }
        if (tokens_.accept("_")) return {};
        if (tokens_.accept("WARP_SZ")) return {.kind = Kind::integer, .value = 32};
        Operand operand;
        if (tokens_.at_number()) {
            operand = tokens_.take_literal();
        } else {
            operand = {.kind = Kind::symbol, .negated = tokens_.accept("!")};
            operand.name = tokens_.take_name();
        }
        if (tokens_.accept("+") || tokens_.peek() == "-") {
            operand.value =
                static_cast<std::int64_t>(static_cast<std::uint64_t>(operand.value) + tokens_.take_literal().value);
        }
        return operand;
    }

    /// A label may be used before it is declared, so names are looked up once the whole body is known.
    void resolve_names() {
        for (std::size_t i = 0; i < function_.body.size(); ++i) {
            if (auto* instruction = std::get_if<Instruction>(&function_.body[i])) {
                if (instruction->guard) resolve(*instruction->guard, scope_of_[i]);
                for (Operand& operand : instruction->operands) resolve(operand, scope_of_[i]);
            } else if (auto* targets = std::get_if<BranchTargets>(&function_.body[i])) {
                for (std::string& label : targets->labels) {
                    if (const auto found = look_up(label, scope_of_[i])) label = found->name;
                }
            }
        }
    }

    void resolve(Operand& operand, std::size_t scope) const {
        for (Operand& item : operand.items) resolve(item, scope);
        if (operand.kind != Kind::symbol) return;
        if (const auto found = look_up(operand.name, scope)) {
            operand.name = found->name;
            if (found->is_register) operand.kind = Kind::reg;
        } else if (operand.name.starts_with('%')) {
            operand.kind = Kind::special;
        }
    }

    [[nodiscard]] std::optional<Declared> look_up(const std::string& name, std::size_t scope) const {
        const std::size_t prefix = name.find_last_not_of("0123456789") + 1;
        const auto number = parse_number<std::uint32_t>(std::string_view(name).substr(prefix));
        const std::string run = name.substr(0, prefix) + "<";
        for (;; scope = scopes_[scope].parent) {
            const auto& names = scopes_[scope].names;
            if (const auto found = names.find(name); found != names.end()) return found->second;
            if (const auto found = names.find(run); found != names.end() && number && number < found->second.count) {
                return Declared{found->second.name + std::to_string(*number), true};
            }
            if (scope == 0) return std::nullopt;
        }
    }

    Tokens& tokens_;
    Function& function_;
    std::vector<Scope> scopes_;
    std::size_t scope_ = 0;
    std::vector<std::size_t> scope_of_;  ///< For each statement.
    std::vector<LineMark> marks_;
    std::map<SourcePlace, std::vector<SourcePlace>> chains_;  ///< The latest mark at each place.
};

}  // namespace

std::vector<LineMark> parse_body(Tokens& tokens, Function& function) { return BodyParser(tokens, function).parse(); }

}  // namespace gridlens::ptx
