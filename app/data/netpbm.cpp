#include <fmt/format.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"
#include "data/codecs.hpp"

namespace gridlens {
namespace {

class NetpbmText {
public:
    NetpbmText(std::string_view text, const std::string& name) : rest_(text), name_(name) {}

    [[noreturn]] void fail(std::string_view how) const {
        throw Error(fmt::format("{} is a damaged PGM or PPM: {}", name_, how));
    }

    /// After any space and comments.
    std::uint32_t number() {
        constexpr std::string_view space = " \t\r\n\v\f";
        for (skip_to(rest_.find_first_not_of(space)); rest_.starts_with('#'); skip_to(rest_.find_first_not_of(space)))
            skip_to(rest_.find_first_of("\r\n"));
        if (rest_.empty()) fail("it ends early");
        const std::string_view word = rest_.substr(0, rest_.find_first_of(" \t\r\n\v\f#"));
        const auto value = parse_number<std::uint32_t>(word);
        if (!value) fail("it has something else where a number should be");
        skip_to(word.size());
        return *value;
    }

    /// One space comes before the pixels, but a program on Windows may have written a line end of two there.
    [[nodiscard]] std::string_view pixels(std::uint64_t size) const {
        const std::size_t gap = rest_.starts_with("\r\n") && rest_.size() == size + 2 ? 2 : 1;
        if (rest_.size() < size + gap) fail("it ends early");
        return rest_.substr(gap, size);
    }

private:
    void skip_to(std::size_t at) { rest_.remove_prefix(std::min(at, rest_.size())); }

    std::string_view rest_;
    const std::string& name_;
};

}  // namespace

DecodedImage decode_netpbm(std::string_view file, const std::string& name) {
    const bool binary = file[1] >= '5';
    NetpbmText text(file.substr(2), name);
    const Dim3 extent{text.number(), text.number()};
    const std::uint32_t white = text.number();
    if (white == 0 || white > UINT16_MAX)
        text.fail(fmt::format("its largest value is {}, not from 1 to 65,535", white));
    const bool deep = white > UINT8_MAX;
    const Layout layout{deep ? Scalar::u16 : Scalar::u8, extent, file[1] == '3' || file[1] == '6' ? 3U : 1U};
    check_layout(layout, name);
    if (file.size() < layout.scalars()) text.fail("it ends early");

    const std::string_view pixels = binary ? text.pixels(layout.bytes()) : "";
    const auto byte = [&](std::uint64_t at) -> std::uint32_t { return static_cast<std::uint8_t>(pixels[at]); };
    const std::uint64_t full = deep ? UINT16_MAX : UINT8_MAX;
    Buffer image(layout);
    for (std::uint64_t i = 0; i < layout.scalars(); ++i) {
        const std::uint32_t value = !binary ? text.number() : deep ? byte(2 * i) << 8 | byte(2 * i + 1) : byte(i);
        if (value > white) text.fail(fmt::format("it has the value {}, though its largest is {}", value, white));
        const std::uint64_t scaled = (value * full + white / 2) / white;
        if (deep) {
            image.bytes.span<std::uint16_t>()[i] = scaled;
        } else {
            image.bytes.span<std::uint8_t>()[i] = scaled;
        }
    }
    return {std::move(image)};
}

}  // namespace gridlens
