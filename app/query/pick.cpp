#include "query/pick.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>

#include "capture/verdict.hpp"
#include "core/error.hpp"
#include "core/global_index.hpp"
#include "core/text.hpp"
#include "engine/wording.hpp"

namespace gridlens {
namespace {

using Kind = Pick::Kind;
constexpr std::array<std::string_view, 5> kind_names{"element", "thread", "warp", "block", "sm"};

[[noreturn]] void refuse(std::string_view text) {
    throw Error(
        fmt::format("'{}' names nothing in a launch; write 'block 2,1', 'block 2,1 thread 5,0', 'block 0 id "
                    "40', 'block 0 warp 1 lane 8', 'element 41,21', 'sm 3' or 'finding', after 'element of', "
                    "'thread of', 'warp of', 'block of' or 'sm of' if need be",
                    text));
}

/// Takes the numbers that follow a word; false unless there are from one to `most`.
bool take_numbers(std::span<const std::string_view>& words, std::size_t most, Index3& into) {
    const std::array axes{&into.x, &into.y, &into.z};
    std::size_t count = 0;
    for (; count < words.size() && count < most; ++count) {
        const auto number = parse_number<std::uint32_t>(words[count]);
        if (!number) break;
        *axes.at(count) = *number;
    }
    words = words.subspan(count);
    return count > 0;
}

std::uint32_t linear_in(Dim3 extent, Index3 at, std::string_view what, std::string_view whole) {
    if (!inside(at, extent))
        throw Error(fmt::format("there is no {} {} in {} of {}", what, to_string(at), whole, to_string(extent)));
    return extent.linear(at);
}

Selection thread_of_finding(const CapturePtr& capture, const Analysis* analysis) {
    const std::vector<Finding> findings = analysis ? all_findings(*capture, *analysis) : capture->faults;
    if (findings.empty()) throw Error("this launch has no finding");
    return selection_of(capture, nullptr, nullptr,
                        {.kind = Kind::thread, .block = findings[0].block, .thread = findings[0].thread});
}

/// The smallest thing that the words name.
Selection named(const CapturePtr& capture, const Analysis* analysis, const CapturedBuffer* buffer, const Pick& pick) {
    const Launch& launch = capture->launch;
    if (pick.finding) return thread_of_finding(capture, analysis);
    if (pick.sm) {
        if (*pick.sm >= capture->counts.blocks_on_sm.size())
            throw Error(fmt::format("there is no SM {} on a chip of {}", *pick.sm, capture->device.sms));
        return selection_of(capture, SmId{*pick.sm});
    }
    if (pick.element) {
        if (!buffer) throw Error("this kernel has no buffer");
        return selection_of(capture, *buffer,
                            ElementNumber{linear_in(buffer->layout.extent, *pick.element, "element", "a buffer")});
    }
    const BlockNumber block{linear_in(launch.grid, pick.block.value_or(Index3{}), "block", "a grid")};
    if (!pick.thread && !pick.linear_id && !pick.warp) return selection_of(capture, block);

    if (pick.lane >= warp_size) throw Error(fmt::format("there is no lane {} in a warp of {}", *pick.lane, warp_size));
    const std::uint64_t id = pick.thread      ? linear_in(launch.block, *pick.thread, "thread", "a block")
                             : pick.linear_id ? *pick.linear_id
                                              : std::uint64_t{*pick.warp} * warp_size + pick.lane.value_or(0);
    if (id >= launch.threads_per_block())
        throw Error(
            fmt::format("there is no thread with linear id {} in a block of {}", id, launch.threads_per_block()));
    const ThreadNumber thread{block.value * launch.threads_per_block() + static_cast<std::uint32_t>(id)};
    return pick.warp && !pick.lane ? selection_of(capture, launch.warp_of(thread)) : selection_of(capture, thread);
}

}  // namespace

Pick parse_pick(std::string_view text) {
    const std::string lower = lower_case(text);
    std::vector<std::string_view> all = split(lower, " \t,()");
    std::erase(all, "");
    std::span<const std::string_view> words = all;
    std::optional<Kind> wanted;
    if (words.size() > 2 && words[1] == "of") {
        const auto kind = std::ranges::find(kind_names, words[0]);
        if (kind == kind_names.end()) refuse(text);
        wanted = static_cast<Kind>(kind - kind_names.begin());
        words = words.subspan(2);
    }

    Pick pick;
    std::string form;
    while (!words.empty()) {
        const std::string_view word = words.front();
        words = words.subspan(1);
        form += fmt::format("{}{}", form.empty() ? "" : " ", word);
        const bool position = word == "block" || word == "thread" || word == "element";
        Index3 at;
        if (word != "finding" && !take_numbers(words, position ? 3 : 1, at)) refuse(text);
        pick.finding = word == "finding";
        if (position) (word == "block" ? pick.block : word == "thread" ? pick.thread : pick.element) = at;
        if (word == "id") pick.linear_id = at.x;
        if (word == "warp") pick.warp = at.x;
        if (word == "lane") pick.lane = at.x;
        if (word == "sm") pick.sm = at.x;
    }
    static const std::map<std::string_view, Kind> forms{{"element", Kind::element}, {"block thread", Kind::thread},
                                                        {"block id", Kind::thread}, {"block warp lane", Kind::thread},
                                                        {"finding", Kind::thread},  {"block warp", Kind::warp},
                                                        {"block", Kind::block},     {"sm", Kind::sm}};
    if (!forms.contains(form)) refuse(text);
    pick.kind = wanted.value_or(forms.at(form));
    return pick;
}

std::string pick_text(const Selection& selection) {
    const Launch& launch = selection.capture->launch;
    const auto place = [](Dim3 extent, std::uint32_t linear) {
        const Index3 at = extent.position(linear);
        const std::array axes{at.x, at.y, at.z};
        return fmt::to_string(fmt::join(std::span(axes).first(extent.rank()), ","));
    };
    if (selection.element)
        return "element " + place(selection.capture->buffer(selection.buffer).layout.extent, selection.element->value);
    if (!selection.block) return fmt::format("sm {}", selection.sm.value_or(SmId{}).value);
    std::string block = "block " + place(launch.grid, selection.block->value);
    if (selection.thread)
        return block + " thread " + place(launch.block, selection.thread->value % launch.threads_per_block());
    return selection.warp ? fmt::format("{} warp {}", block, selection.warp->value % launch.warps_per_block()) : block;
}

Selection selection_of(const CapturePtr& capture, const Analysis* analysis, const CapturedBuffer* buffer,
                       const Pick& pick) {
    Selection found = named(capture, analysis, buffer, pick);
    if (pick.kind == Kind::element && !found.element && found.thread && buffer) {
        const auto written = written_by(*capture, *buffer, *found.thread);
        if (written && !written->empty()) return selection_of(capture, *buffer, written->front());
    }
    if (!agree(found, found, pick.kind)) {
        throw Error(fmt::format("{} has no one {} in this launch", selection_words(found, Kind::element),
                                kind_names.at(static_cast<std::size_t>(pick.kind))));
    }
    switch (pick.kind) {
        case Kind::warp: return selection_of(capture, *found.warp);
        case Kind::block: return selection_of(capture, *found.block);
        case Kind::sm: return selection_of(capture, *found.sm);
        default: return found;
    }
}

bool agree(const Selection& a, const Selection& b, Kind kind) {
    switch (kind) {
        case Kind::element: return a.element && a.element == b.element && a.buffer == b.buffer;
        case Kind::thread: return a.thread && a.thread == b.thread;
        case Kind::warp: return a.warp && a.warp == b.warp;
        case Kind::block: return a.block && a.block == b.block;
        default: return a.sm && a.sm == b.sm;
    }
}

std::string selection_words(const Selection& selection, Kind kind) {
    const Launch& launch = selection.capture->launch;
    if (selection.element && (kind == Kind::element || !selection.thread)) {
        const Dim3 extent = selection.capture->buffer(selection.buffer).layout.extent;
        const Index3 at = extent.position(selection.element->value);
        if (extent.rank() == 1) return fmt::format("{}[{}]", selection.buffer, at.x);
        return position_words(at, extent);
    }
    if (kind == Kind::sm || !selection.block) return fmt::format("SM {}", selection.sm.value_or(SmId{}).value);
    std::string words = "block " + position_text(launch.grid.position(selection.block->value), launch.grid);
    if (selection.thread && kind <= Kind::thread)
        return words + ", thread " + position_text(launch.thread_idx(*selection.thread), launch.block);
    if (selection.warp && kind <= Kind::warp)
        return fmt::format("{}, warp {}", words, selection.warp->value % launch.warps_per_block());
    return words;
}

}  // namespace gridlens
