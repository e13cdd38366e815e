#include "binding/guesses.hpp"

#include <algorithm>
#include <cctype>
#include <initializer_list>

#include "core/text.hpp"
#include "ptx/launch_bounds.hpp"

namespace gridlens {
namespace {

/// The words of a name: "numRows" and "a.num_rows" both give "num" and "rows".
class Name {
public:
    explicit Name(std::string_view name) {
        name.remove_prefix(name.rfind('.') + 1);
        std::string spaced;
        for (std::size_t i = 0; i < name.size(); ++i) {
            const auto letter = static_cast<unsigned char>(name[i]);
            if (i > 0 && std::isupper(letter) && std::islower(static_cast<unsigned char>(name[i - 1]))) spaced += '_';
            spaced += std::isdigit(letter) ? '_' : name[i];
        }
        for (const std::string_view word : split(spaced, "_")) {
            if (!word.empty()) words_.push_back(lower_case(word));
        }
    }

    [[nodiscard]] bool has(std::initializer_list<std::string_view> any) const {
        return std::ranges::find_first_of(words_, any) != words_.end();
    }
    [[nodiscard]] bool is(std::string_view word) const { return words_.size() == 1 && words_[0] == word; }

private:
    std::vector<std::string> words_;
};

Role role_of(const ptx::Parameter& parameter) {
    const Name name(parameter.name);
    if (parameter.is_pointer || is_real(parameter.layout.scalar) || parameter.layout.scalars() > 1) return Role::other;
    if (name.has(
            {"tile", "block", "mask", "kernel", "filter", "radius", "iter", "iters", "iterations", "steps", "max"}))
        return Role::other;
    if (name.has({"pitch"})) return Role::pitch;
    if (name.has({"channels", "chans", "nc"})) return Role::channels;
    const bool is_size = name.has({"n", "num", "dim", "size", "len"}) || parameter.name.find('.') != std::string::npos;
    if (name.has({"width", "w", "cols", "columns", "ncols", "nx", "dimx", "sizex", "lda", "ldb", "ldc", "ld"}) ||
        (is_size && name.has({"x"})))
        return Role::width;
    if (name.has({"height", "h", "rows", "nrows", "ny", "dimy", "sizey"}) || (is_size && name.has({"y"})))
        return Role::height;
    if (name.has({"depth", "slices", "nz", "dimz", "sizez"}) || name.is("d") || (is_size && name.has({"z"})))
        return Role::depth;
    if (name.has(
            {"n", "num", "size", "len", "length", "count", "total", "elements", "pixels", "dim", "numel", "nelem"}))
        return Role::count;
    return Role::other;
}

}  // namespace

std::vector<Role> roles_of(const std::vector<ptx::Parameter>& parameters, int rank) {
    std::vector<Role> roles(parameters.size());
    std::ranges::transform(parameters, roles.begin(), role_of);
    const auto integer_named = [&](std::string_view word) -> Role* {
        const auto found = std::ranges::find_if(parameters, [&](const ptx::Parameter& each) {
            return !each.is_pointer && !is_real(each.layout.scalar) && Name(each.name).is(word);
        });
        return found == parameters.end() ? nullptr : &roles[found - parameters.begin()];
    };
    if (Role* m = integer_named("m"), *n = integer_named("n"); m && n) {
        *m = Role::height;
        *n = Role::width;
        if (Role* k = integer_named("k")) *k = Role::inner;
    }
    if (rank > 1 && std::ranges::count(roles, Role::height) == 0) {
        std::ranges::replace(roles, std::ranges::count(roles, Role::width) > 0 ? Role::width : Role::count, Role::side);
    }
    if (rank > 1) {
        for (std::size_t i = 0; i < roles.size(); ++i) {
            if (roles[i] == Role::other && !parameters[i].is_pointer && Name(parameters[i].name).has({"stride"}))
                roles[i] = Role::width;
        }
    }
    return roles;
}

bool is_input(const ptx::Parameter& pointer, const ptx::Usage& usage) {
    const bool named_output =
        Name(pointer.name)
            .has({"out", "output", "odata", "pout", "dst", "dest", "result", "res", "sum", "sums", "total", "hist",
                  "histogram", "bins", "counter", "count", "lock", "mutex", "c"});
    const auto use = usage.pointers.find(pointer.offset);
    if (use == usage.pointers.end()) return pointer.is_const || !named_output;
    return use->second.loaded && !use->second.updated && !(use->second.stored && named_output);
}

std::optional<std::uint32_t> channels_by_name(const ptx::Parameter& pointer) {
    const Name name(pointer.name);
    if (pointer.layout.channels != 1) return std::nullopt;
    if (name.has({"grey", "gray"})) return 1;
    if (name.has({"rgba"})) return 4;
    return name.has({"rgb", "color", "colour"}) ? std::optional(3U) : std::nullopt;
}

bool converts_to_grey(std::string_view kernel_name) {
    const std::string name = lower_case(kernel_name);
    return name.find("gray") != std::string::npos || name.find("grey") != std::string::npos;
}

std::optional<std::uint32_t> channels_as_used(const ptx::Parameter& pointer, const ptx::Usage& usage,
                                              std::string_view kernel_name) {
    const auto found = usage.pointers.find(pointer.offset);
    if (found == usage.pointers.end() || pointer.layout.channels != 1) return std::nullopt;
    const ptx::PointerUse& use = found->second;
    const std::uint64_t bytes = pointer.layout.bytes();
    const bool converts = converts_to_grey(kernel_name);
    if (converts && use.step == bytes && use.accesses < 3) return 1;
    // A kernel that shrinks a grey picture takes such steps too, but reads one pixel or several rows. One that takes
    // four bytes for each thread uses them all, where one for RGBA mostly leaves the last.
    const bool by_pixel = use.accesses >= 3 && use.accesses <= (use.loaded && use.stored ? 8U : 4U);
    if (!by_pixel || (bytes != 1 && !converts)) return std::nullopt;
    if (use.step == 3 * bytes) return 3;
    return use.step == 4 * bytes && (converts || use.accesses % 4 != 0) ? std::optional(4U) : std::nullopt;
}

std::string likely_value(const ptx::Parameter& scalar) {
    const Name name(scalar.name);
    if (scalar.layout.scalars() > 1 || name.has({"offset", "start", "first", "beta", "seed", "begin"})) return "0";
    if (name.has({"iter", "iters", "iterations", "steps", "threshold"})) return "100";
    if (name.has({"mask", "kernel", "filter"}) && !name.has({"radius"})) return "3";
    if (name.has({"tile", "block"})) return "16";
    return is_real(scalar.layout.scalar) && name.has({"a", "alpha", "scale", "factor", "gain"}) ? "2" : "1";
}

Dim3 likely_extent(int rank, bool square) {
    if (rank == 1) return {1000};
    if (rank == 2) return square ? Dim3{64, 64} : Dim3{76, 62};
    return square ? Dim3{16, 16, 16} : Dim3{20, 14, 10};
}

Dim3 likely_block(const ptx::Function& entry, int rank, bool has_buffers) {
    Dim3 block = rank == 1 ? Dim3{256} : rank == 2 ? Dim3{16, 16} : Dim3{8, 8, 4};
    if (!has_buffers) block = rank == 1 ? Dim3{8} : rank == 2 ? Dim3{4, 2} : Dim3{2, 2, 2};
    while (block.count() > ptx::thread_limit(entry)) (block.z > 1 ? block.z : block.y > 1 ? block.y : block.x) /= 2;
    return ptx::required_block(entry).value_or(block);
}

Dim3 fitted_grid(Dim3 extent, Dim3 block, int rank, Dim3 per_thread) {
    if (per_thread.count() == 0) throw Error("a thread covers at least 1 element along each axis", "per-thread");
    if (per_thread != Dim3{}) return fitted_grid(fitted_grid(extent, per_thread, rank), block, rank);
    if (rank == 1) return {ceil_div(static_cast<std::uint32_t>(extent.count()), block.x)};
    return {ceil_div(extent.x, block.x), ceil_div(extent.y, block.y), rank == 3 ? ceil_div(extent.z, block.z) : 1};
}

}  // namespace gridlens
