#include "core/presets.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <set>
#include <tuple>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/json.hpp"
#include "core/text.hpp"

namespace gridlens {
namespace {

namespace fs = std::filesystem;

/// By id. A user's file replaces a shipped one of the same name.
std::map<std::string, fs::path> preset_files() {
    std::map<std::string, fs::path> files;
    for (const fs::path& folder : {data_directory() / "assets/devices", config_directory() / "devices"}) {
        std::error_code absent;
        for (const fs::path& file : fs::directory_iterator(folder, absent)) {
            if (is_preset_file(file.string())) files[lower_case(file.stem().string())] = file;
        }
    }
    return files;
}

Device read_preset(const fs::path& path, const std::string& id) {
    const std::string text = read_file(path, 1U << 20);
    try {
        auto device = Json::parse(text, nullptr, true, true).get<Device>();
        device.id = id;
        return device;
    } catch (const std::exception& error) {
        throw Error(fmt::format("{} is not a device preset: {}", path.string(), error.what()), "device");
    }
}

}  // namespace

std::vector<Device> device_presets(std::vector<std::string>* problems) {
    std::vector<Device> devices;
    for (const auto& [id, path] : preset_files()) {
        try {
            devices.push_back(read_preset(path, id));
        } catch (const Error& error) {
            if (problems) problems->emplace_back(error.what());
        }
    }
    std::ranges::sort(devices, {}, [](const Device& d) { return std::tuple(d.capability(), d.sms, d.id); });
    return devices;
}

Device device_preset(std::string_view id) {
    if (is_preset_file(id)) return read_preset(id, std::filesystem::path(id).filename().string());
    const auto files = preset_files();
    const auto found = files.find(lower_case(id));
    if (found == files.end()) {
        throw Error(fmt::format("there is no device preset '{}'; choose one of {}", id,
                                fmt::join(std::views::keys(files), ", ")),
                    "device");
    }
    return read_preset(found->second, found->first);
}

std::optional<Device> preset_of(const Device& real) {
    std::optional<Device> found;
    for (Device& preset : device_presets()) {
        // The driver's names are longer: "Tesla T4", "H100 80GB HBM3".
        const bool named = (" " + real.name + " ").find(" " + preset.name + " ") != std::string::npos;
        if (!named || preset.sms != real.sms || preset.capability() != real.capability()) continue;
        if (!found || preset.rates.basis == Basis::calibrated) found = std::move(preset);
    }
    return found;
}

fs::path save_preset(const Device& device) {
    std::string id = "my";
    for (const std::string_view word : split(device.name, " -_/\\:.")) {
        if (!word.empty()) id += "-" + lower_case(word);
    }
    const fs::path path = config_directory() / "devices" / (id + ".json");
    make_folder(path.parent_path());
    Json json = preset_json(device);
    json.erase("id");
    write_file(path, json_text(json));
    return path;
}

std::string model_standing(const Device& device) {
    const Basis basis = device.rates.basis;
    if (basis == Basis::checked) return fmt::format("The model was checked against a real {}.", device.name);
    static const std::set<std::string> checked = [] {
        std::set<std::string> names;
        for (const Device& preset : device_presets()) {
            if (preset.rates.basis == Basis::checked) names.insert(preset.name);
        }
        return names;
    }();
    return fmt::format("The model was checked on the {}, but not on {}, whose rates {}.",
                       fmt::join(checked, " and the "),
                       checked.contains(device.name) ? "this one" : "the " + device.name,
                       basis == Basis::calibrated  ? "come from `gridlens calibrate`"
                       : basis == Basis::published ? "come from published figures"
                                                   : "are assumed from its size and clock");
}

bool is_preset_file(std::string_view name) { return lower_case(name).ends_with(".json"); }

}  // namespace gridlens
