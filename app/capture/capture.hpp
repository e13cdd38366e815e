#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "capture/array.hpp"
#include "capture/cost.hpp"
#include "capture/counts.hpp"
#include "capture/finding.hpp"
#include "capture/records.hpp"
#include "core/device.hpp"
#include "core/occupancy.hpp"
#include "data/buffer.hpp"
#include "data/texture.hpp"

namespace gridlens {

enum class EngineKind { gpu, emulator };

/// "gpu" or "emulator".
[[nodiscard]] std::string_view name_of(EngineKind engine);
/// "measured" or "modelled": what the engine's SMs and times are.
[[nodiscard]] std::string_view placement_of(EngineKind engine);

/// A parameter or a __constant__ or __device__ variable, and the value it was given.
struct Argument {
    std::string name;
    std::string type;   ///< "const float*".
    std::string value;  ///< As --arg takes it.
    bool is_buffer = false;
    bool is_variable = false;
    bool guessed = false;

    bool operator==(const Argument&) const = default;

    /// By its type's spelling in C++ or in Python.
    [[nodiscard]] bool is_real() const {
        return type.ends_with("float") || type.ends_with("double") || type == "float32" || type == "float64";
    }
};

/// What a kernel was and how it was called: the annotations that an engine passes through.
struct KernelCall {
    std::string name;         ///< "reduce<float>".
    std::string entry;        ///< Its name in the PTX.
    std::string source_name;  ///< The example's name or the file's, without folders.
    std::string source, ptx;
    std::shared_ptr<const std::string> ptx_as_written;  ///< With -G; null for bare PTX, and in a capture that has none.
    KernelResources resources;
    std::vector<Argument> arguments;
    std::string fitted_to;  ///< The buffer that the grid was rounded up to cover; empty if the grid was given.
    Dim3 per_thread;        ///< The elements of that buffer for each thread.
    std::string shown;      ///< The buffer that the set-up asks to draw; may be empty.
    std::vector<Texture> textures;
};

struct CapturedBuffer {
    std::string name;
    std::uint64_t address = 0;  ///< Where the kernel saw it.
    Layout layout;
    Array<std::byte> before, after;
    ValueRange range_before, range_after;
    Array<Writer> writers;  ///< One for each element; may be empty where nothing wrote the buffer.
    WriteCounts writes;

    /// Whether the launch may have written it, with or without a record of who did.
    [[nodiscard]] bool changed() const { return after.storage() != before.storage(); }
};

/// The memory behind a kernel's malloc and free, which outlasts a launch.
struct DeviceHeap {
    static constexpr std::uint32_t default_capacity = 8 << 20;

    std::uint32_t capacity = default_capacity;
    std::map<std::uint64_t, std::uint32_t> pieces;  ///< Sizes by offset.
    Array<std::byte> contents;                      ///< Up to the end of the last piece.
    bool is_on_gpu = false;  ///< Earlier kernels have used a real GPU's, so that nothing is known of its pieces.
};

/// A grid that device code launched.
struct ChildGrid {
    std::string kernel;
    Launch launch;
    std::uint32_t depth = 1;  ///< Its parent is the last one before it that lies less deep.
    Index3 block, thread;     ///< That launched it, in its parent.
    ThreadNumber ancestor;    ///< The thread of the first grid that it stems from.
    bool is_tail = false;
    std::uint64_t duration_ns = 0, written = 0;  ///< Of itself alone; the second in elements.
    std::string refusal;                         ///< Why it did not start, if it did not.
};

/// The record of one launch. It is shared as const and never changes.
struct Capture {
    EngineKind engine = EngineKind::emulator;
    Device device;
    KernelCall kernel;
    Launch launch;
    std::vector<std::byte> parameters;  ///< As the kernel got them; may be empty in a capture from a file.
    Occupancy occupancy;                ///< Of the kernel without probes.
    /// Blocks per SM that the run really allowed; lower than the occupancy where probes took more registers.
    std::uint32_t run_blocks_per_sm = 0;
    std::uint32_t timer_step_ns = 0;  ///< The measured step of %globaltimer; 0 for a model.
    /// On a GPU: SMs and times come from a second run, with probes that only note those.
    bool light_probes = false;
    bool is_sound = false;  ///< On a GPU: the guards covered it all and had nothing to mend. It is not saved.

    /// Complete even after a timeout: a block that starts past the deadline records itself and exits.
    Array<ThreadRecord> threads;
    Array<WarpRecord> warps;
    Array<BlockRecord> blocks;
    LaunchCounts counts;
    std::optional<Cost> cost;             ///< From the emulator, where every block finished.
    std::vector<CapturedBuffer> buffers;  ///< Arguments first, then the user's variables.

    bool all_writers_known = true;  ///< Not where a store was of a kind that the probes cannot follow.

    std::vector<ChildGrid> children;  ///< In the order in which they ran.
    std::uint64_t children_left_out = 0;

    std::string printf_text;
    std::uint64_t printf_calls_dropped = 0;  ///< Past limits::printf_bytes.
    std::vector<Finding> faults;             ///< From the guards, by line.
    std::vector<std::string> remarks;        ///< What the user should know about how this run was made.
    DeviceHeap heap;                         ///< As the launch left it, on the emulator. It is not saved.

    [[nodiscard]] std::uint64_t idle_threads() const { return launch.threads() - counts.working_threads; }

    [[nodiscard]] bool timed_out() const {
        return std::ranges::count(faults, FindingKind::timeout, &Finding::kind) > 0;
    }
    [[nodiscard]] std::uint64_t child_grids() const { return children.size() + children_left_out; }
    [[nodiscard]] const CapturedBuffer* find_buffer(std::string_view name) const;
    /// Like find_buffer, but throws an Error that lists the names.
    [[nodiscard]] const CapturedBuffer& buffer(std::string_view name) const;
    /// The buffer to draw first: the one the set-up names, else the most written, else the first; null if none.
    [[nodiscard]] const CapturedBuffer* main_buffer() const;
    /// Like buffer, but the main one for an empty name.
    [[nodiscard]] const CapturedBuffer* buffer_or_main(std::string_view name) const {
        return name.empty() ? main_buffer() : &buffer(name);
    }
};

/// Notes the step of the timer that made the records, and says so where blocks can end within one.
void allow_for_timer(Capture& capture, std::uint32_t step_ns);

/// What the capture's duration is: "modelled", "measured with probes" or "measured with light probes".
[[nodiscard]] std::string_view duration_kind(const Capture& capture);

/// Whether a source of that name holds a kernel of Numba's or CuPy's.
[[nodiscard]] inline bool is_python(std::string_view source_name) { return source_name.ends_with(".py"); }

}  // namespace gridlens
