#include "workspace/arguments.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "engine/kernel_call.hpp"
#include "ptx/launch_bounds.hpp"
#include "workspace/given_values.hpp"
#include "workspace/guesses.hpp"
#include "workspace/variables.hpp"

namespace gridlens {
namespace {

/// A parameter on its way to a value.
struct Slot {
    ptx::Parameter parameter;
    Role role = Role::other;
    std::optional<std::string> text;  ///< As given; for a scalar, later also as guessed.
    bool guessed = false;
    std::optional<BufferSpec> buffer;
    bool sized = false;  ///< The buffer's extent is settled.

    [[nodiscard]] std::optional<std::uint32_t> number() const {
        return text ? parse_number<std::uint32_t>(*text) : std::nullopt;
    }
};

class Binder {
public:
    Binder(const ChosenKernel& kernel, const Setup& setup, const Example* example, BufferStore& store)
        : kernel_(kernel),
          source_(*kernel.source),
          setup_(setup),
          example_(example),
          store_(store),
          usage_(ptx::usage_of(*source_.module, *kernel.entry)) {}

    Binding bind(const Device& device) {
        Job& job = binding_.job;
        job.module = source_.module;
        job.kernel = call_of(source_, *kernel_.entry);
        job.kernel.shown = setup_.shown.empty() && example_ ? example_->defaults.shown : setup_.shown;
        collect_values();
        choose_block();
        check_launch({{}, job.launch.block}, device);
        ptx::check_launch_bounds(*kernel_.entry, job.launch.block);
        each_slot(&Binder::read_buffer_spec);
        data_ = data_extent();
        each_slot(&Binder::guess_scalar);
        each_slot(&Binder::guess_buffer);
        choose_grid();
        check_launch(job.launch, device);
        each_slot(&Binder::apply_formula);
        choose_shared();
        check_resources(job.launch, job.kernel.resources, device);

        job.parameters.resize(ptx::parameter_offsets(*kernel_.entry).back());
        each_slot(&Binder::store_value);
        set_variables(job, variables_, values_, setup_.seed, store_);
        return std::move(binding_);
    }

private:
    void each_slot(void (Binder::*step)(Slot&)) {
        for (Slot& slot : slots_) about_argument(slot.parameter.name, [&] { (this->*step)(slot); });
    }

    void collect_values() {
        const auto parameters = source_.signatures.parameters(*source_.module, *kernel_.entry);
        variables_ = user_variables(source_, parameters);
        std::vector<ptx::Parameter> named(variables_.size());
        std::ranges::transform(variables_, named.begin(), &UserVariable::type);
        values_ = given_values(setup_.arguments, parameters, named);
        // An edit may have renamed what an example's defaults set, so those that match nothing are passed over.
        if (example_) values_.insert(example_->defaults.arguments.begin(), example_->defaults.arguments.end());
        const auto roles = roles_of(parameters, usage_.rank);
        for (std::size_t i = 0; i < parameters.size(); ++i) {
            Slot& slot = slots_.emplace_back(parameters[i], roles[i]);
            slot.guessed = !values_.contains(slot.parameter.name);
            if (!slot.guessed) slot.text = values_[slot.parameter.name];
        }
    }

    [[nodiscard]] std::optional<Dim3> given_grid() const {
        if (setup_.fit) return std::nullopt;
        return setup_.grid || !example_ ? setup_.grid : example_->defaults.grid;
    }

    void choose_block() {
        const auto given = setup_.block || !example_ ? setup_.block : example_->defaults.block;
        const bool has_buffers =
            std::ranges::any_of(slots_, [](const Slot& slot) { return slot.parameter.is_pointer; });
        binding_.job.launch.block = given.value_or(likely_block(*kernel_.entry, usage_.rank, has_buffers));
        if (!given)
            binding_.remarks.push_back(
                fmt::format("The block size of {} is a guess.", to_string(binding_.job.launch.block)));
    }

    [[nodiscard]] std::uint64_t stream(const Slot& slot) const {
        return std::uint64_t{setup_.seed} << 32 | slot.parameter.offset;
    }

    void read_buffer_spec(Slot& slot) {
        // Bare PTX does not say which 64-bit parameters are pointers, but a value can.
        const ptx::Parameter& parameter = slot.parameter;
        const bool given_buffer = !parameter.is_typed && parameter.layout.bytes() == 8 && slot.text &&
                                  !parse_number<double>(*slot.text) && !slot.text->starts_with("0x");
        if ((!parameter.is_pointer && !given_buffer) || slot.text == "null") return;
        BufferSpec& spec = slot.buffer.emplace(BufferSpec::parse(slot.text.value_or(""), parameter.layout));
        if (!spec.has_channels && slot.guessed) spec.layout.channels = guessed_channels(parameter);
        if (!spec.file.empty()) spec.layout = store_.get(spec, stream(slot)).layout;
        slot.sized = spec.has_extent || !spec.file.empty();
        if (slot.sized) check_layout(spec.layout, "the buffer");
    }

    [[nodiscard]] std::uint32_t guessed_channels(const ptx::Parameter& pointer) const {
        if (const auto named = channels_by_name(pointer)) return *named;
        // colorToGrey(unsigned char* out, unsigned char* in, …) names its input's channels only in its own name.
        const std::string kernel = lower_case(binding_.job.kernel.name);
        const bool converts = kernel.find("gray") != std::string::npos || kernel.find("grey") != std::string::npos;
        if (converts && pointer.layout.bytes() == 1) return is_input(pointer, usage_) ? 3 : 1;
        const bool has_parameter = std::ranges::count(slots_, Role::channels, &Slot::role) > 0;
        return has_parameter && pointer.layout.channels == 1 ? std::clamp(given(Role::channels).value_or(3), 1U, 64U)
                                                             : pointer.layout.channels;
    }

    [[nodiscard]] std::optional<std::uint32_t> given(Role role) const {
        const auto found =
            std::ranges::find_if(slots_, [&](const Slot& slot) { return slot.role == role && slot.number() > 0U; });
        return found == slots_.end() ? std::nullopt : found->number();
    }

    /// The largest buffer of known size whose name starts so; inputs win a tie with `inputs_first`, else the first
    /// does.
    [[nodiscard]] const Slot* largest(bool inputs_first, std::string_view prefix = "") const {
        const auto rank = [&](const Slot& slot) {
            const bool counts = slot.sized && slot.parameter.name.starts_with(prefix);
            return std::pair(counts ? slot.buffer->layout.elements() : 0,
                             inputs_first && is_input(slot.parameter, usage_));
        };
        const auto best = std::ranges::max_element(slots_, {}, rank);
        return best == slots_.end() || rank(*best).first == 0 ? nullptr : &*best;
    }

    /// A sum or a histogram says nothing of the size of the data that goes into it.
    [[nodiscard]] bool is_summary(const Slot& slot, int rank) const {
        const auto use = usage_.pointers.find(slot.parameter.offset);
        const Dim3 extent = slot.buffer->layout.extent;
        const bool small =
            extent.count() == 1 || extent.rank() < rank || (use != usage_.pointers.end() && use->second.updated);
        return small && !is_input(slot.parameter, usage_) && std::ranges::any_of(buffers(), [&](const Slot* other) {
                   return !other->sized && is_input(other->parameter, usage_);
               });
    }

    /// The size of the problem, which the guesses follow.
    [[nodiscard]] Dim3 data_extent() const {
        const auto has = [&](Role role) { return std::ranges::count(slots_, role, &Slot::role) > 0; };
        const int rank = std::max(usage_.rank, has(Role::width) && has(Role::height) ? 2 + has(Role::depth) : 1);
        Dim3 extent = likely_extent(rank, has(Role::side) || has(Role::inner));
        const Dim3 block = binding_.job.launch.block;
        const bool unbounded = std::ranges::all_of(slots_, [](const Slot& slot) { return slot.role == Role::other; });
        if (example_ && example_->size) {
            extent = *example_->size;
        } else if (!usage_.tells_blocks_apart) {
            extent = block;
        } else if (unbounded || given_grid()) {
            // With no size to guard by, a kernel needs exactly an element for each thread.
            const Dim3 grid = given_grid().value_or(fitted_grid(extent, block, usage_.rank));
            const auto threads = [](std::uint64_t blocks, std::uint32_t each) {
                return static_cast<std::uint32_t>(std::clamp<std::uint64_t>(blocks * each, 1, UINT32_MAX));
            };
            const Dim3 covered{threads(grid.x, block.x), threads(grid.y, block.y), threads(grid.z, block.z)};
            if (unbounded || covered.rank() == rank) extent = covered;
        }
        const Slot* model = largest(true);
        if (model && is_summary(*model, rank)) model = nullptr;
        if (model) extent = model->buffer->layout.extent;
        if (has(Role::inner)) extent = product_extent(extent);
        if (const auto side = given(Role::side)) return {*side, *side, rank == 3 ? *side : 1};
        if (const auto count = given(Role::count); count && !model && rank == 1) return {*count};
        const auto width = given(Role::width), height = given(Role::height);
        if (extent.rank() == 1 && rank > 1 && width && !height) return {*width, std::max(extent.x / *width, 1U)};
        return {width.value_or(extent.x), height.value_or(extent.y), given(Role::depth).value_or(extent.z)};
    }

    [[nodiscard]] std::vector<const Slot*> buffers() const {
        std::vector<const Slot*> found;
        for (const Slot& slot : slots_) {
            if (slot.buffer) found.push_back(&slot);
        }
        return found;
    }

    /// The size of the result of a product whose sizes are m, n and k.
    [[nodiscard]] Dim3 product_extent(Dim3 otherwise) const {
        const auto factors = buffers();
        if (factors.size() < 2 || !factors[0]->sized || !factors[1]->sized) return otherwise;
        return {factors[1]->buffer->layout.extent.x, factors[0]->buffer->layout.extent.y};
    }

    void guess_scalar(Slot& slot) {
        if (slot.text || slot.buffer) return;
        // The field of a struct follows the struct's own buffer.
        const std::string& name = slot.parameter.name;
        const Slot* sibling =
            name.find('.') == std::string::npos ? nullptr : largest(true, name.substr(0, name.rfind('.') + 1));
        const Dim3 extent = sibling ? sibling->buffer->layout.extent : data_;
        const Slot* first = sibling ? sibling : buffers().empty() ? nullptr : buffers()[0];
        const Layout layout = first ? first->buffer->layout : Layout{};
        std::uint64_t value = 0;
        switch (slot.role) {
            case Role::width: value = extent.x; break;
            case Role::height: value = extent.y; break;
            case Role::depth: value = extent.z; break;
            case Role::side:
                value = extent.rank() == 1 ? std::pow(extent.x + 0.5, 1.0 / usage_.rank) : std::min(extent.x, extent.y);
                break;
            case Role::count: value = extent.count(); break;
            case Role::channels: value = layout.channels; break;
            case Role::pitch: value = layout.offset_of(extent.x); break;
            case Role::inner: value = first && first->sized ? layout.extent.x : extent.x; break;
            case Role::other: slot.text = likely_value(slot.parameter); return;
        }
        slot.text = std::to_string(value);
    }

    void guess_buffer(Slot& slot) {
        if (!slot.buffer || slot.sized || !slot.buffer->formula.empty()) return;
        BufferSpec& spec = *slot.buffer;
        spec.layout.extent = data_;
        if (const auto inner = given(Role::inner); inner && buffers().size() > 2) {
            if (&slot == buffers()[0]) spec.layout.extent.x = *inner;
            if (&slot == buffers()[1]) spec.layout.extent.y = *inner;
        }
        if (slot.guessed && is_input(slot.parameter, usage_)) spec.fill = data_.rank() > 1 ? Fill::picture : Fill::iota;
        slot.sized = true;
    }

    void choose_grid() {
        Job& job = binding_.job;
        if (const auto grid = given_grid()) {
            job.launch.grid = *grid;
        } else if (const Slot* covered = largest(false)) {
            check_layout(covered->buffer->layout, covered->parameter.name);
            job.launch.grid = fitted_grid(covered->buffer->layout.extent, job.launch.block, usage_.rank);
            job.kernel.fitted_to = covered->parameter.name;
        }
    }

    void apply_formula(Slot& slot) {
        if (!slot.buffer || slot.sized) return;
        std::string sizes;
        for (const std::string& word : slot.buffer->formula) {
            const auto named = std::ranges::find(slots_, word, [](const Slot& other) { return other.parameter.name; });
            sizes += sizes.empty() ? "" : "x";
            sizes += named != slots_.end() && !named->buffer ? *named->text
                     : word == "blocks"                      ? std::to_string(binding_.job.launch.blocks())
                                                             : word;
        }
        slot.buffer->layout.extent = parse_dim3(sizes, "the size");
    }

    void choose_shared() {
        Launch& launch = binding_.job.launch;
        launch.shared_bytes = setup_.shared_bytes.value_or(0);
        if (setup_.shared_bytes || !usage_.has_dynamic_shared) return;
        std::uint64_t element = 4;
        for (const Slot* slot : buffers()) element = std::max(element, slot->buffer->layout.offset_of(1));
        launch.shared_bytes = launch.threads_per_block() * std::min<std::uint64_t>(element, 32);
        if (!example_)
            binding_.remarks.push_back(fmt::format(
                "The {} bytes of dynamic shared memory are a guess: an element for each thread.", launch.shared_bytes));
    }

    void store_value(Slot& slot) {
        Job& job = binding_.job;
        const ptx::Parameter& parameter = slot.parameter;
        std::byte* place = &job.parameters[parameter.offset];
        if (slot.buffer) {
            if (job.allocations.size() == address_space::slots) throw Error("there are too many buffers");
            Allocation allocation = store_.get(*slot.buffer, stream(slot));
            allocation.name = parameter.name;
            allocation.address = address_space::base_of(job.allocations.size());
            store_as(place, allocation.address);
            job.allocations.push_back(std::move(allocation));
            slot.text = slot.buffer->text(parameter.layout);
        } else if (!parameter.is_pointer) {
            store_scalars(parameter, *slot.text, place);
        }
        job.kernel.arguments.push_back({.name = parameter.name,
                                        .type = parameter.type,
                                        .value = *slot.text,
                                        .is_buffer = slot.buffer || parameter.is_pointer,
                                        .guessed = slot.guessed && !example_});
    }

    const ChosenKernel& kernel_;
    const CompiledSource& source_;
    const Setup& setup_;
    const Example* example_;
    BufferStore& store_;
    const ptx::Usage usage_;
    std::vector<UserVariable> variables_;
    std::map<std::string, std::string> values_;
    std::vector<Slot> slots_;
    Dim3 data_;
    Binding binding_;
};

}  // namespace

Binding bind_arguments(const ChosenKernel& kernel, const Setup& setup, const Example* example, const Device& device,
                       BufferStore& store) {
    return Binder(kernel, setup, example, store).bind(device);
}

}  // namespace gridlens
