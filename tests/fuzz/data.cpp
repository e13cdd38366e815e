#include "core/error.hpp"
#include "data/data_file.hpp"
#include "fuzz/sealed_png.hpp"
#include "fuzz/targets.hpp"

namespace gridlens::fuzz {
namespace {

/// The input's length picks the buffer's type, so that an input is an ordinary file.
void read_as(const std::string& name, std::string_view input) {
    const auto choice = static_cast<std::uint32_t>(input.size());
    const Layout wanted{static_cast<Scalar>(choice % 12), {}, choice % 5 == 4 ? 3U : 1U, choice % 7 == 6};
    const Buffer buffer = read_data_file(scratch_file(name, input), wanted);
    require(buffer.layout.scalar == wanted.scalar && buffer.layout.channels == wanted.channels);
    require(buffer.layout.elements() > 0 && buffer.bytes.size() == buffer.layout.bytes());
    const ValueRange range = value_range(buffer.view());
    require(range.low <= range.high);
}

}  // namespace

void csv(std::string_view input) { read_as("input.csv", input); }
void npy(std::string_view input) { read_as("input.npy", input); }
void picture(std::string_view input) {
    read_as("input.png", input.starts_with("\x89PNG") ? sealed_png(input) : std::string(input));
}

}  // namespace gridlens::fuzz
