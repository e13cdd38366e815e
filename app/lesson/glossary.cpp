#include "lesson/glossary.hpp"

#include "core/files.hpp"
#include "core/text.hpp"

namespace gridlens {

const std::vector<Definition>& glossary() {
    static const std::vector<Definition> terms = read_definitions(data_directory() / "assets/glossary.txt");
    return terms;
}

const Definition* find_term(std::string_view word) {
    const std::string wanted = lower_case(word);
    for (const Definition& term : glossary()) {
        const std::string name = lower_case(term.name);
        if (wanted == name || wanted == name + "s" || wanted + "s" == name) return &term;
    }
    return nullptr;
}

}  // namespace gridlens
