// Works the real window through seeded random actions, and fails if it crashes or comes to hold more and more.
//
//   soak_benchmark emulator|gpu [ACTIONS [SEED]]

#include <fmt/format.h>

#include <algorithm>

#include "actions.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "usage.hpp"

namespace gridlens::soak {
namespace {

constexpr std::uint32_t rounds = 20;
/// With fewer actions the caches are still filling, so growth is shown but not judged.
constexpr std::uint32_t fewest_judged = 10'000;

void print_row(std::string_view label, const Usage& usage) {
    fmt::print("{:>8}", label);
    for (const double amount : usage) fmt::print("{:>14.1f}", amount);
    fmt::print("\n");
    std::fflush(stdout);
}

bool soak(bool on_gpu, std::uint32_t count, std::uint32_t seed) {
    const TemporaryDirectory folder;
    std::filesystem::current_path(folder.path());
    const Setup home{.engine = on_gpu ? EngineChoice::gpu : EngineChoice::emulator};
    test::Driver driver(home, {.size = Dim3{860, 480}, .source_named = true});
    if (driver.workspace().problem()) throw Error(driver.workspace().problem()->what());
    Actions actions(driver, home, seed);

    fmt::print("{} actions from seed {}, {}\n{:>8}", count, seed, on_gpu ? driver.capture().device.name : "emulator",
               "actions");
    for (const Resource& resource : resources) fmt::print("{:>14}", resource.name);
    fmt::print("\n");
    std::vector<Usage> readings;
    for (std::uint64_t done = 0; readings.size() < rounds;) {
        for (; done < count * (readings.size() + 1) / rounds; ++done) actions.act();
        // Going home drops the shaders, whose size would hide any other growth, so they are counted first.
        const double shaders = count_shaders();
        actions.go_home();
        print_row(with_commas(done), readings.emplace_back(measure_usage(on_gpu, shaders)));
    }
    const Usage growth = growth_of(readings);
    print_row("growth", growth);

    for (const auto& [name, times] : actions.tally()) fmt::print("{:>8}  {}\n", with_commas(times), name);
    bool sound = actions.failures().empty();
    for (const auto& [failure, times] : actions.failures())
        fmt::print("FAILED {}: {}\n", counted(times, "time"), failure);
    for (std::size_t i = 0; i < resources.size() && count >= fewest_judged; ++i) {
        if (growth[i] <= resources[i].slack) continue;
        fmt::print("FAILED: {} grew\n", resources[i].name);
        sound = false;
    }
    return sound;
}

}  // namespace
}  // namespace gridlens::soak

int main(int argc, char** argv) try {
    using namespace gridlens;
    const std::string_view engine = argc > 1 ? argv[1] : "";
    const auto count = parse_number<std::uint32_t>(argc > 2 ? argv[2] : "10000");
    const auto seed = parse_number<std::uint32_t>(argc > 3 ? argv[3] : "1");
    if ((engine != "emulator" && engine != "gpu") || !count || !seed || argc > 4)
        throw Error("usage: soak_benchmark emulator|gpu [ACTIONS [SEED]]");
    return soak::soak(engine == "gpu", *count, *seed) ? 0 : 1;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}
