#include <cuda_occupancy.h>

#include <cstdlib>

#include "core/files.hpp"
#include "core/occupancy.hpp"
#include "core/presets.hpp"
#include "core/text.hpp"
#include "support/errors.hpp"
#include "support/kernels.hpp"

namespace gridlens {
namespace {

using test::refuses;

TEST(Occupancy, EqualsEveryAnswerOfARealH200) {
    const Device device = device_preset("h200");
    const std::string table = read_file(test::test_file("reference/h200-occupancy.csv"));
    int rows = 0;
    for (const std::string_view line : split(table, "\n")) {
        std::vector<std::uint32_t> row;
        for (const std::string_view cell : split(line, ","))
            row.push_back(parse_number<std::uint32_t>(trim(cell)).value_or(0));
        if (row[0] == 0) continue;
        EXPECT_EQ(occupancy(device, row[0], row[1], row[2]).blocks_per_sm, row[3]) << line;
        ++rows;
    }
    EXPECT_EQ(rows, 1056);
}

int toolkit_blocks(const Device& device, int threads, int registers, std::size_t shared) {
    cudaOccDeviceProp properties;
    properties.computeMajor = device.major;
    properties.computeMinor = device.minor;
    properties.maxThreadsPerBlock = 1024;
    properties.maxThreadsPerMultiprocessor = static_cast<int>(device.warps_per_sm * warp_size);
    properties.regsPerBlock = properties.regsPerMultiprocessor = static_cast<int>(device.registers_per_sm);
    properties.warpSize = warp_size;
    properties.sharedMemPerBlock = 48 << 10;
    properties.sharedMemPerMultiprocessor = device.shared_bytes_per_sm;
    properties.sharedMemPerBlockOptin = device.shared_bytes_per_block;
    properties.reservedSharedMemPerBlock = device.major >= 8 ? 1024 : 0;
    properties.numSms = static_cast<int>(device.sms);
    cudaOccFuncAttributes kernel;
    kernel.maxThreadsPerBlock = 1024;
    kernel.numRegs = registers;
    kernel.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
    kernel.maxDynamicSharedSizeBytes = device.shared_bytes_per_block;
    const cudaOccDeviceState state;
    cudaOccResult result{};
    EXPECT_EQ(cudaOccMaxActiveBlocksPerMultiprocessor(&result, &properties, &kernel, &state, threads, shared),
              CUDA_OCC_SUCCESS);
    return result.activeBlocksPerMultiprocessor;
}

TEST(Occupancy, EqualsTheToolkitsCalculatorForEveryPresetItKnows) {
    ASSERT_FALSE(device_presets().empty());
    for (const Device& device : device_presets()) {
        if (device.major < 3 || device.id == "toy") continue;
        for (const int threads : {1, 32, 33, 96, 160, 256, 416, 640, 1000, 1024}) {
            for (const int registers : {8, 21, 32, 33, 48, 64, 65, 100, 255}) {
                for (const std::uint32_t shared :
                     {0U, 1U, 3000U, 4224U, 12345U, 32768U, 49152U, device.shared_bytes_per_block}) {
                    ASSERT_EQ(occupancy(device, threads, registers, shared).blocks_per_sm,
                              toolkit_blocks(device, threads, registers, shared))
                        << device.id << " " << threads << " " << registers << " " << shared;
                }
            }
        }
    }
}

TEST(Occupancy, FollowsTheRulesOfTheFirstChips) {
    const Device g80 = device_preset("8800gtx");
    EXPECT_EQ(occupancy(g80, 256, 10, 0).blocks_per_sm, 3U);
    EXPECT_EQ(occupancy(g80, 256, 11, 0).blocks_per_sm, 2U);
    EXPECT_EQ(occupancy(g80, 256, 11, 0).limited_by(), std::vector{Limiter::registers});
    EXPECT_EQ(occupancy(g80, 64, 10, 0).limited_by(), std::vector{Limiter::blocks});
    EXPECT_EQ(occupancy(g80, 64, 10, 4097).blocks_per_sm, 3U);
    EXPECT_EQ(occupancy(g80, 513, 1, 0).blocks_per_sm, 0U);
    EXPECT_EQ(occupancy(device_preset("gtx480"), 256, 20, 0).blocks_per_sm, 6U);
    EXPECT_EQ(occupancy(device_preset("gtx480"), 256, 21, 0).blocks_per_sm, 5U);
}

TEST(Launch, AnImpossibleOneNamesTheRuleAndBothNumbers) {
    const auto check = [](const char* device, Launch launch, const KernelResources& resources = {}) {
        return [=] {
            check_launch(launch, device_preset(device));
            check_resources(launch, resources, device_preset(device));
        };
    };
    EXPECT_TRUE(refuses(check("h200", {{}, {33, 32}}), {"33 × 32 is 1056 threads; a block holds at most 1024"}));
    EXPECT_TRUE(refuses(check("h200", {{}, {1, 1, 65}}), {"z is 65", "64"}));
    EXPECT_TRUE(refuses(check("h200", {{1, 65536}, {}}), {"y is 65536", "65535"}));
    EXPECT_TRUE(refuses(check("h200", {{2, 0}, {}}), {"grid", "0"}));
    EXPECT_TRUE(refuses(check("h200", {{65537}, {1024}}), {"2^26"}));
    EXPECT_TRUE(refuses(check("h200", {{INT32_MAX, 65535, 65535}, {1024}}), {"2^26"}));
    EXPECT_TRUE(refuses(check("8800gtx", {{}, {32, 32}}), {"1024", "512"}));
    EXPECT_TRUE(refuses(check("t4", {{}, {}, 65537}), {"65537", "65536"}));
    EXPECT_TRUE(refuses(check("h200", {{}, {1024}}, {65, 0}), {"73728", "65536"}));
    EXPECT_NO_THROW(check("h200", {{65536}, {1024}}, {64, 0})());
}

TEST(Presets, AUserCanAddOneAndABrokenOneIsNamed) {
    const TemporaryDirectory home;
    setenv("XDG_CONFIG_HOME", home.path().c_str(), 1);
    std::filesystem::create_directories(config_directory() / "devices");
    std::string text = read_file(data_directory() / "assets/devices/toy.json");
    write_file(config_directory() / "devices/Board.JSON",
               "\xEF\xBB\xBF" + text.replace(text.find("\"sms\": 2"), 8, "\"sms\": 3"));
    write_file(config_directory() / "devices/broken.json", text.replace(text.find("\"sms\": 3"), 8, "\"sms\": 0"));
    EXPECT_EQ(device_preset("board").sms, 3U);
    EXPECT_TRUE(refuses([] { return device_preset("broken"); }, {"broken.json", "\"sms\" has 0"}));
    EXPECT_TRUE(refuses([] { return device_preset("h201"); }, {"h201", "board", "rtx5090"}));
    std::vector<std::string> problems;
    EXPECT_EQ(device_presets(&problems).size(), 20U);
    EXPECT_EQ(problems.size(), 1U);
    unsetenv("XDG_CONFIG_HOME");
}

TEST(Files, AFailedWriteLeavesTheOldFileAndNothingElse) {
    const TemporaryDirectory folder;
    write_file(folder.path() / "a", "old");
    const auto fail = [](std::ostream& out) {
        out << "half";
        out.setstate(std::ios::badbit);
    };
    EXPECT_TRUE(refuses([&] { write_file(folder.path() / "a", fail); }, {"cannot write"}));
    EXPECT_EQ(read_file(folder.path() / "a"), "old");
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

}  // namespace
}  // namespace gridlens
