#include "workspace/settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/conventions.hpp"
#include "core/error.hpp"
#include "core/files.hpp"
#include "core/text.hpp"

template <typename T>
struct nlohmann::adl_serializer<std::optional<T>> {
    static void to_json(json& to, const std::optional<T>& from) { to = from ? json(*from) : json(); }
    static void from_json(const json& from, std::optional<T>& to) {
        to = from.is_null() ? std::nullopt : std::optional(from.get<T>());
    }
};

namespace gridlens {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(ExerciseProgress, file, work, hints, solved)

namespace {

using nlohmann::json;

/// Copies named fields to JSON or from it, so that each is listed once. A field that the file lacks keeps its default.
struct Fields {
    json& object;
    bool reading;

    template <typename T>
    void operator()(const char* name, T& field) const {
        if (!reading) {
            object[name] = field;
        } else if (object.contains(name)) {
            field = object[name].template get<T>();
        }
    }
    void operator()(const char* name, Source& field) const {
        std::string text = field.text();
        (*this)(name, text);
        if (reading) field = text;
    }

    void operator()(const char* name, std::map<std::string, Value>& field) const {
        std::map<std::string, std::string> texts;
        for (const auto& [key, value] : field) texts[key] = value.text();
        (*this)(name, texts);
        if (reading) field = {texts.begin(), texts.end()};
    }

    void operator()(const char* name, std::optional<Dim3>& field) const {
        std::string text = field ? to_string(*field, "x") : "";
        (*this)(name, text);
        if (reading && !text.empty()) field = parse_dim3(text, name);
    }
};

void copy_fields(const Fields& field, Setup& setup) {
    field("source", setup.source);
    field("edited_source", setup.edited_source);
    field("kernel", setup.kernel);
    field("grid", setup.grid);
    field("block", setup.block);
    field("cluster", setup.cluster);
    field("fit", setup.fit);
    field("per_thread", setup.per_thread);
    field("cover", setup.cover);
    field("shared_bytes", setup.shared_bytes);
    field("arguments", setup.arguments);
    field("include_directories", setup.include_directories);
    field("defines", setup.defines);
    field("shown", setup.shown);
    field("engine", setup.engine);
    field("device", setup.device);
    field("sms", setup.sms);
    field("seed", setup.seed);
    field("time_limit_s", setup.time_limit_s);
    field("check", setup.check);
    field("expected", setup.expected);
    field("tolerance", setup.tolerance);
}

void copy_fields(const Fields& field, Settings& settings) {
    field("light", settings.light);
    field("zoom", settings.zoom);
    field("width", settings.width);
    field("height", settings.height);
    field("code", settings.code);
    field("left", settings.left);
    field("right", settings.right);
    field("bottom", settings.bottom);
    field("dock_open", settings.dock_open);
    field("view", settings.view);
    field("dock", settings.dock);
    field("with_picture", settings.with_picture);
    field("notes", settings.notes);
    field("edits", settings.edits);
    field("colouring", settings.colouring);
    field("opacity", settings.opacity);
    field("recent", settings.recent);
    field("exercise", settings.exercise);
    field("exercises", settings.exercises);
    if (field.reading && field.object.contains("last")) settings.last.emplace();
    if (settings.last) copy_fields({field.object["last"], field.reading}, *settings.last);
}

}  // namespace

void Settings::remember(const std::filesystem::path& file) {
    constexpr std::size_t most = 8;
    const std::string name = platform::absolute(file).string();
    std::erase(recent, name);
    recent.insert(recent.begin(), name);
    recent.resize(std::min(recent.size(), most));
}

Settings load_settings(const std::filesystem::path& path) {
    Settings settings;
    if (std::error_code ignored; !exists(path, ignored)) return settings;
    try {
        json object = json::parse(read_file(path));
        if (object.at("format").get<int>() > Settings::format) {
            throw Error(fmt::format("{} is from a newer gridlens, so it is neither used nor changed", path.string()));
        }
        copy_fields({object, true}, settings);
    } catch (const json::exception&) {
        throw Error(fmt::format("{} is damaged; delete it to have settings remembered again", path.string()));
    }
    settings.zoom = std::clamp(settings.zoom, 0.5F, 3.F);
    settings.opacity = std::clamp(settings.opacity, 0.F, 1.F);
    settings.width = std::clamp(settings.width, 640, 8192);
    settings.height = std::clamp(settings.height, 400, 8192);
    return settings;
}

void save_settings(const std::filesystem::path& path, const Settings& settings) {
    json object{{"format", Settings::format}};
    Settings copy = settings;
    copy_fields({object, false}, copy);
    try {
        if (path.has_parent_path()) make_folder(path.parent_path());
        write_file(path, object.dump(2, ' ', false, json::error_handler_t::replace));
    } catch (const Error& error) {
        throw Error(fmt::format("settings are not remembered: {}. {} chooses their folder", error.what(),
                                platform::config_variable));
    }
}

}  // namespace gridlens
