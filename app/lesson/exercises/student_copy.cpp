#include "lesson/exercises/student_copy.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/json.hpp"
#include "core/text.hpp"

namespace gridlens {
namespace {

Error damaged_answers() {
    return Error("the answers are damaged, or are for other sizes or budgets; get a new copy of the exercise");
}

Json result_json(const Answers::Result& result) {
    const Layout& layout = result.layout;
    std::string values;
    for (std::uint64_t offset = 0; offset < layout.bytes(); offset += size_of(layout.scalar))
        values.append(offset == 0 ? "" : " ").append(scalar_text(layout.scalar, &result.values.all()[offset]));
    return {{"type", name_of(layout.scalar)},
            {"size", layout.extent},
            {"channels", layout.channels},
            {"planar", layout.planar},
            {"values", std::move(values)}};
}

Scalar scalar_in(const Json& name) {
    const auto scalar = scalar_named(name.get<std::string>());
    if (!scalar) throw damaged_answers();
    return *scalar;
}

Answers::Result result_from(const Json& json) {
    const Layout layout{scalar_in(json.at("type")), json.at("size"), json.at("channels"), json.at("planar")};
    check_layout(layout, "an answer");
    const std::vector<std::string_view> values = split(json.at("values").get_ref<const std::string&>(), " ");
    if (values.size() != layout.scalars()) throw damaged_answers();
    Bytes bytes(layout.bytes());
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (!parse_scalar(layout.scalar, bytes.data() + i * size_of(layout.scalar), values[i])) throw damaged_answers();
    }
    return {layout, Array<std::byte>(std::move(bytes))};
}

}  // namespace

std::string student_copy(const Exercise& exercise, const Answers& answers) {
    Json json{{"parameters", Json::array()}, {"limits", answers.limits}, {"results", Json::array()}};
    for (const Answers::Parameter& each : answers.parameters) {
        json["parameters"].push_back({{"name", each.name},
                                      {"declared", each.type},
                                      {"pointer", each.is_pointer},
                                      {"type", name_of(each.scalar)},
                                      {"channels", each.channels}});
    }
    for (const auto& results : answers.results) {
        Json& at_size = json["results"].emplace_back();
        for (const auto& [name, result] : results) at_size[name] = result_json(result);
    }
    return fmt::format("{}\n## Answers\n```json\n{}\n```\n", exercise.open_text, trim(json_text(json)));
}

void write_student_copy(const std::filesystem::path& file, const Exercise& exercise, const Answers& answers) {
    std::error_code absent;
    create_directories(file.parent_path(), absent);
    for (const auto& [name, argument] : exercise.arguments) {
        const auto buffer = Value(argument.value).buffer_if_any();
        if (!buffer || !buffer->file()) continue;
        const auto data = std::filesystem::path(buffer->file()->path).lexically_normal();
        if (data.has_root_path() || *data.begin() == "..")
            throw Error(
                fmt::format("put {} in the exercise's folder, and name it from there, so that it can go with the copy",
                            data.string()));
        const std::filesystem::path copy = file.parent_path() / data;
        const std::string contents = read_file(exercise.file.parent_path() / data);
        if (exists(copy, absent) && read_file(copy) != contents)
            throw Error(fmt::format("the copy needs its data as {}, where another file is", copy.string()));
        create_directories(copy.parent_path(), absent);
        if (!exists(copy, absent)) write_file(copy, contents);
    }
    write_file(file, student_copy(exercise, answers));
}

std::shared_ptr<const Answers> read_answers(std::string_view json, const Exercise& exercise) try {
    const Json all = Json::parse(json);
    Answers answers;
    for (const Json& limit : all.at("limits")) {
        if (!limit.is_number_integer()) throw damaged_answers();
        answers.limits.push_back(limit);
    }
    for (const Json& each : all.at("parameters")) {
        answers.parameters.push_back({each.at("name"), each.at("declared"), each.at("pointer"),
                                      scalar_in(each.at("type")), each.at("channels")});
    }
    for (const Json& at_size : all.at("results")) {
        auto& results = answers.results.emplace_back();
        for (const auto& [name, result] : at_size.items()) results[name] = result_from(result);
        if (results.empty()) throw damaged_answers();
    }
    if (answers.results.size() != exercise.sizes.size() || answers.limits.size() != exercise.budgets.size())
        throw damaged_answers();
    return std::make_shared<const Answers>(std::move(answers));
} catch (const Json::exception&) {
    throw damaged_answers();
}

}  // namespace gridlens
