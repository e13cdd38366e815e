#pragma once

#include <array>
#include <string_view>

namespace gridlens::ui {

/// Where a panel belongs. One of the first four is beside the code at a time, and the notes are under it.
enum class Place { grid, block, gpu, speed, code, notes, inspector };

struct PlaceLabel {
    Place place;
    std::string_view name, question;
};

inline constexpr auto place_labels =
    std::to_array<PlaceLabel>({{Place::grid, "Grid", "Which thread has which element?"},
                               {Place::block, "Block", "What does one block do, step by step?"},
                               {Place::gpu, "GPU", "Where and when did it run?"},
                               {Place::speed, "Speed", "Why is this one faster?"}});

[[nodiscard]] constexpr bool beside_code(Place place) { return place <= Place::speed; }

}  // namespace gridlens::ui
