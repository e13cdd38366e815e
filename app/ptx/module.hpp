#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "core/source_line.hpp"
#include "data/layout.hpp"

// PTX as a tree. Nested { } scopes are flattened and their names made unique, so a name means one thing in a function.
namespace gridlens::ptx {

enum class Space { reg, param, local, shared, constant, global, generic };

/// As PTX spells it, without the dot: "const".
[[nodiscard]] std::string_view name_of(Space space);
/// A qualifier such as "::cta" is passed over.
[[nodiscard]] std::optional<Space> space_named(std::string_view word);

struct Operand {
    enum class Kind {
        reg,      ///< `name`, which starts with %; `negated` for !%p.
        special,  ///< `name`, such as "%tid.x".
        symbol,   ///< `name` of a variable, parameter, function or label, plus the offset in `value`.
        integer,  ///< `value`.
        f32,      ///< The bits in `value`.
        f64,      ///< The bits in `value`; decimal literals too, whatever the instruction's type.
        address,  ///< [items[0] + value], where items[0] is a reg, symbol or integer. Textures have further items.
        vector,   ///< {items}.
        list,     ///< (items), in a call.
        pair,     ///< items[0]|items[1].
        sink,     ///< _.
    };

    Kind kind = Kind::sink;
    std::string name;
    std::int64_t value = 0;
    bool negated = false;
    std::vector<Operand> items;
};

struct Instruction {
    std::string opcode;                  ///< "ld".
    std::vector<std::string> modifiers;  ///< {"global", "v2", "f32"}; a qualifier stays whole: "shared::cta".
    std::vector<Operand> operands;
    std::optional<Operand> guard;  ///< @%p or @!%p.
    /// The nearest line of the user's own code, as in source_line.hpp; of the PTX itself where that has no line
    /// information. 0 throughout a function that comes from a library: blame its caller's line.
    int line = 0;
    int ptx_line = 0;
    bool is_unused = false;  ///< A load of which the compiler says that no byte counts, such as a struct's padding.

    [[nodiscard]] bool has(std::string_view modifier) const;
    /// The state space among the modifiers; generic if there is none.
    [[nodiscard]] Space space() const;
    /// 2, 4 or 8 with .v2, .v4 or .v8; else 1.
    [[nodiscard]] std::uint32_t vector_width() const;
    /// The modifiers that are types, in order.
    [[nodiscard]] std::vector<std::string_view> types() const;
    /// The registers that it writes.
    [[nodiscard]] std::vector<std::string_view> results() const;
    /// The registers that it reads, its guard's too.
    [[nodiscard]] std::vector<std::string_view> sources() const;
    /// %clock or %globaltimer, in any form.
    [[nodiscard]] bool reads_clock() const;
    /// Its second operand then holds the texture and the coordinates.
    [[nodiscard]] bool samples_texture() const;
    /// Of a call: which operand is the function, or the register that points at it.
    [[nodiscard]] std::size_t callee_index() const { return operands.at(0).kind == Operand::Kind::list ? 1 : 0; }
    [[nodiscard]] const Operand& callee() const { return operands.at(callee_index()); }
    /// "ld.global.v2.f32".
    [[nodiscard]] std::string mnemonic() const;
};

struct Label {
    std::string name;
};

/// `name: .branchtargets labels;`, for brx.idx.
struct BranchTargets {
    std::string name;
    std::vector<std::string> labels;
};

/// A statement that executes nothing and is printed back as it is: .pragma, .callprototype, .calltargets.
struct Directive {
    std::string text;
};

using Statement = std::variant<Instruction, Label, BranchTargets, Directive>;

/// Bytes of an initialiser that come from a symbol's address: (address + addend) >> shift.
struct Relocation {
    std::uint64_t offset = 0;
    std::uint32_t size = 8;
    std::uint32_t shift = 0;
    std::string symbol;
    std::int64_t addend = 0;
};

struct Variable {
    std::string name;
    Space space = Space::global;
    std::string type;         ///< "b8".
    std::uint32_t align = 1;  ///< The stated alignment, or the type's own.
    std::uint64_t count = 1;  ///< Of `type`; 0 for an unsized array, which is dynamic shared memory.
    bool is_array = false;
    bool is_extern = false;
    bool is_visible = false;         ///< To other modules.
    std::vector<std::byte> initial;  ///< May be shorter than the variable; the rest is zero.
    std::vector<Relocation> relocations;
    std::string initializer;  ///< The text after =, for printing.
    /// Of a shared variable, where debug information has them: one element, and the lengths in its brackets.
    std::optional<Layout> element;
    std::vector<std::uint32_t> shape;

    [[nodiscard]] std::uint64_t size() const;
};

/// `.reg .type name;`, or with a count `name<count>`, which declares name0 to name(count - 1).
struct Registers {
    std::string type;
    std::string name;
    std::optional<std::uint32_t> count;
};

/// A number that the source names inside a function: a variable, or one field or element of it.
struct Local {
    std::string name;  ///< "sum", "p.x", "acc[2]".
    Scalar scalar = Scalar::i32;
    bool is_pointer = false;
    std::uint32_t first = 0, last = 0;  ///< The statements in which it is in scope.
    /// It is in whichever of these was written last; or else at an offset of a local variable.
    std::vector<std::string> registers;
    std::string frame;
    std::uint32_t offset = 0;
};

struct Function {
    std::string name;
    bool is_entry = false;
    bool has_body = false;    ///< False for vprintf, __assertfail, malloc and other external functions.
    bool is_visible = false;  ///< To other modules.
    std::vector<Variable> returns, parameters;
    std::vector<std::string> attributes;  ///< ".maxntid 256, 1, 1", ".noreturn".
    std::vector<Registers> registers;
    std::vector<Variable> variables;  ///< Local frames, shared arrays, and the parameters of the calls it makes.
    std::vector<Statement> body;
    std::string file;  ///< The source file that defines it; empty without line information.
    int line = 0;
    std::vector<Local> locals;  ///< From debug information, for the user's own functions.

    /// Null where `registers` has none of that name.
    [[nodiscard]] const Registers* declaration_of(std::string_view wanted) const;
};

struct Module {
    std::string version;  ///< "9.0".
    std::string target;   ///< "sm_90".
    std::vector<Variable> variables;
    std::vector<Function> functions;     ///< Each name once.
    std::map<int, std::string> headers;  ///< Those that lines are in, by header_of.

    [[nodiscard]] const Function* find(std::string_view name) const;
    /// The name of the header that a line is in; empty for the source itself.
    [[nodiscard]] std::string header_at(int line) const;
    /// `entry`, then every function that it can reach by name or through a variable's initialiser.
    [[nodiscard]] std::vector<const Function*> reachable_from(const Function& entry) const;

    /// Calls `visit` with each instruction of those functions.
    template <typename Visit>
    void for_each_instruction(const Function& entry, const Visit& visit) const {
        for (const Function* function : reachable_from(entry)) {
            for (const Statement& statement : function->body) {
                if (const auto* instruction = std::get_if<Instruction>(&statement)) visit(*instruction);
            }
        }
    }
};

/// In the PTX that gridlens compiles, a header's name starts with one of these in place of its folder.
inline constexpr std::string_view own_header_mark = "./", toolkit_header_mark = "toolkit/";

/// The bytes of a type such as "f32", "b128" or "f16x2"; 1 for "pred"; 0 for a word that is no type.
[[nodiscard]] std::uint32_t type_size(std::string_view type);

/// Where each parameter starts in a launch's parameter bytes, then their total size.
[[nodiscard]] std::vector<std::uint32_t> parameter_offsets(const Function& entry);

}  // namespace gridlens::ptx
