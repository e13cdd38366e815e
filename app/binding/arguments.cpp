#include "binding/arguments.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "binding/given_values.hpp"
#include "binding/size_guesses.hpp"
#include "binding/variables.hpp"
#include "core/text.hpp"
#include "data/data_file.hpp"
#include "engine/kernel_call.hpp"
#include "ptx/launch_bounds.hpp"
#include "setup/examples.hpp"

namespace gridlens {
namespace {

class Binder {
public:
    Binder(const ChosenKernel& kernel, const Setup& setup, BufferStore& store)
        : kernel_(kernel),
          source_(*kernel.source),
          setup_(setup),
          example_(setup.source.example()),
          store_(store),
          usage_(kernel.usage) {}

    Binding bind(const Device& device) {
        Job& job = binding_.job;
        job.module = source_.module;
        job.kernel = call_of(source_, *kernel_.entry, kernel_.resources);
        job.kernel.shown = setup_.shown;
        job.time_limit_s = setup_.time_limit_s.value_or(job.time_limit_s);
        collect_values();
        choose_block();
        check_launch({{}, job.launch.block}, device);
        ptx::check_launch_bounds(*kernel_.entry, job.launch.block);
        each_slot(&Binder::read_buffer_spec);
        guess_missing(slots_, usage_, {job.launch.block, given_grid(), example_ ? example_->size : std::nullopt});
        choose_grid();
        check_launch(job.launch, device);
        each_slot(&Binder::apply_formula);
        choose_shared();
        admit(job, device);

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
        slots_ = slots_of(parameters, usage_);
        for (Slot& slot : slots_) {
            slot.guessed = !values_.contains(slot.parameter.name);
            if (!slot.guessed) slot.value = values_.at(slot.parameter.name);
        }
    }

    [[nodiscard]] std::optional<Dim3> given_grid() const { return setup_.fit ? std::nullopt : setup_.grid; }

    void choose_block() {
        const std::optional<Dim3>& given = setup_.block;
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
        if (slot.value && slot.value->is_null()) return;
        const Numbers* numbers = slot.value ? slot.value->numbers() : nullptr;
        const bool given_buffer = !parameter.is_typed && parameter.layout.bytes() == 8 && slot.value &&
                                  !(numbers && numbers->items.size() == 1);
        if (!parameter.is_pointer && !given_buffer) return;
        BufferSpec& spec = slot.buffer.emplace(slot.value ? slot.value->buffer() : BufferValue{}, parameter.layout);
        // A picture has whichever channels are asked of it; any other data brings its own.
        const DataFile* file = spec.value.file();
        const Fill* fill = std::get_if<Fill>(&spec.value.contents);
        const bool any_channels = !example_ && !spec.value.channels && !spec.value.planar &&
                                  (file ? is_picture_file(file->path) : fill && *fill == Fill::picture);
        if (any_channels)
            spec.layout.channels =
                channels_as_used(parameter, usage_, binding_.job.kernel.name).value_or(spec.layout.channels);
        if (slot.guessed) spec.layout.channels = likely_channels(parameter, slots_, usage_, binding_.job.kernel.name);
        if (spec.value.file()) spec.layout = store_.get(spec, stream(slot)).layout;
        slot.sized = spec.has_extent || spec.value.file();
        if (slot.sized) check_layout(spec.layout, "the buffer");
    }

    [[nodiscard]] const Slot* buffer_to_cover() const {
        if (setup_.cover.empty()) return largest_buffer(slots_);
        const auto named =
            std::ranges::find(slots_, setup_.cover, [](const Slot& slot) { return slot.parameter.name; });
        if (named == slots_.end() || !named->buffer || !largest_buffer({&*named, 1}))
            throw Error(
                fmt::format("the grid cannot cover {}, which is no buffer with a size of its own", setup_.cover),
                "cover");
        return &*named;
    }

    void choose_grid() {
        Job& job = binding_.job;
        if (const auto grid = given_grid()) {
            job.launch.grid = *grid;
        } else if (const Slot* covered = buffer_to_cover()) {
            check_layout(covered->buffer->layout, covered->parameter.name);
            job.kernel.per_thread = setup_.per_thread.value_or(Dim3{});
            job.launch.grid =
                fitted_grid(covered->buffer->layout.extent, job.launch.block, usage_.rank, job.kernel.per_thread);
            job.kernel.fitted_to = covered->parameter.name;
        }
    }

    void apply_formula(Slot& slot) {
        if (!slot.buffer || slot.sized) return;
        std::string sizes;
        for (const std::string& word : std::get<SizeFormula>(slot.buffer->value.size).terms) {
            const auto named = std::ranges::find(slots_, word, [](const Slot& other) { return other.parameter.name; });
            sizes += sizes.empty() ? "" : "x";
            sizes += named != slots_.end() && !named->buffer ? named->value->text()
                     : word == "blocks"                      ? std::to_string(binding_.job.launch.blocks())
                                                             : word;
        }
        slot.buffer->layout.extent = parse_dim3(sizes, "the size");
    }

    void choose_shared() {
        Launch& launch = binding_.job.launch;
        launch.shared_bytes = setup_.shared_bytes.value_or(0);
        if (setup_.shared_bytes || !usage_.has_dynamic_shared) return;
        launch.shared_bytes = launch.threads_per_block() * likely_shared_element(slots_);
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
        } else if (!parameter.is_pointer) {
            store_scalars(parameter, *slot.value, place);
        }
        job.kernel.arguments.push_back({.name = parameter.name,
                                        .type = parameter.type,
                                        .value = slot.buffer ? slot.buffer->text(parameter.layout) : slot.value->text(),
                                        .is_buffer = slot.buffer || parameter.is_pointer,
                                        .guessed = slot.guessed && !example_});
    }

    const ChosenKernel& kernel_;
    const CompiledSource& source_;
    const Setup& setup_;
    const Example* example_;
    BufferStore& store_;
    const ptx::Usage& usage_;
    std::vector<UserVariable> variables_;
    std::map<std::string, Value> values_;
    std::vector<Slot> slots_;
    Binding binding_;
};

}  // namespace

Binding bind_arguments(const ChosenKernel& kernel, const Setup& setup, const Device& device, BufferStore& store) {
    return Binder(kernel, with_defaults(setup), store).bind(device);
}

}  // namespace gridlens
