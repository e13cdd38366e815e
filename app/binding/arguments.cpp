#include "binding/arguments.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "binding/array_sizes.hpp"
#include "binding/given_values.hpp"
#include "binding/size_guesses.hpp"
#include "binding/textures.hpp"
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
        job.is_patient = !setup_.time_limit_s;
        collect_values();
        choose_block();
        check_launch({{}, job.launch.block}, device);
        ptx::check_launch_bounds(*kernel_.entry, job.launch.block);
        each_slot(&Binder::read_buffer_spec);
        guess_missing(slots_, usage_, {job.launch.block, given_grid(), example_ ? example_->size : std::nullopt});
        choose_shared();
        choose_grid();
        choose_cluster(job, setup_.cluster);
        choose_cooperation(device);
        check_launch(job.launch, device);
        each_slot(&Binder::apply_formula);
        each_slot(&Binder::size_accessor);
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
        if (spec.value.sampling && parameter.object != ptx::Parameter::Object::texture)
            throw Error("only a texture has a mode such as :linear or :clamp");
        // A picture has whichever channels are asked of it; any other data brings its own.
        const DataFile* file = spec.value.file();
        const Fill* fill = std::get_if<Fill>(&spec.value.contents);
        const bool any_channels = !example_ && !spec.value.channels && !spec.value.planar &&
                                  (file ? is_picture_file(file->path) : fill && *fill == Fill::picture);
        if (any_channels)
            spec.layout.channels =
                channels_as_used(parameter, usage_, binding_.job.kernel.name).value_or(spec.layout.channels);
        if (slot.guessed && parameter.object == ptx::Parameter::Object::none)
            spec.layout.channels = likely_channels(parameter, slots_, usage_, binding_.job.kernel.name);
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

    /// A kernel that waits for its whole grid is launched so that it can, and a fitted grid is no more than is
    /// resident.
    void choose_cooperation(const Device& device) {
        Job& job = binding_.job;
        job.launch.cooperative = usage_.waits_for_grid();
        const std::uint32_t size = std::max(job.launch.blocks_per_cluster(), 1U);
        const std::uint32_t resident = size * resident_clusters(device, occupancy_of(job, device).blocks_per_sm, size);
        if (!job.launch.cooperative || given_grid() || job.launch.grid.rank() > 1 || job.launch.grid.x <= resident ||
            resident < job.launch.cluster.x)
            return;
        job.launch.grid.x = resident / job.launch.cluster.x * job.launch.cluster.x;
        job.kernel.fitted_to.clear();
        binding_.remarks.push_back(
            fmt::format("The kernel waits for its whole grid, so that has only the {} which can be resident at once.",
                        counted(job.launch.grid.x, "block")));
    }

    /// A PyTorch accessor's sizes are those of its tensor, the slowest first.
    void size_accessor(Slot& slot) {
        const std::string& name = slot.parameter.name;
        if (!slot.guessed || !name.ends_with(".sizes")) return;
        const auto tensor = std::ranges::find(slots_, name.substr(0, name.rfind('.')) + ".tensor",
                                              [](const Slot& other) { return other.parameter.name; });
        if (tensor == slots_.end() || !tensor->buffer) return;
        slot.value =
            fmt::to_string(fmt::join(sizes_along(tensor->buffer->layout, slot.parameter.layout.scalars()), ","));
        slot.guessed = false;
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

    [[nodiscard]] std::uint64_t add_texture(const Slot& slot, const Allocation& buffer) {
        std::vector<Texture>& textures = binding_.job.kernel.textures;
        textures.push_back(texture_for(slot.parameter, usage_, slot.buffer->value, buffer, textures.size() + 1));
        if (!textures.back().is_surface && !slot.buffer->value.sampling &&
            textures.back().memory == Texture::Memory::array)
            binding_.remarks.push_back(fmt::format(
                "The texture {} is taken to be :point:clamp, with coordinates in texels; its value can add :linear, "
                ":border, :wrap, :mirror or :normalized.",
                slot.parameter.name));
        return textures.back().handle;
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
            store_as(place, parameter.object == ptx::Parameter::Object::none ? allocation.address
                                                                             : add_texture(slot, allocation));
            if (parameter.fields) store_array_fields(parameter, allocation.layout, job.parameters);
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

void choose_cluster(Job& job, std::optional<Dim3> asked) {
    const std::optional<Dim3> required = ptx::required_cluster(job.entry());
    if (asked && required && asked != required)
        throw Error(fmt::format("the cluster is {}; the kernel's __cluster_dims__ accept only {}", to_string(*asked),
                                to_string(*required)),
                    "cluster");
    Launch& launch = job.launch;
    launch.cluster = asked.value_or(required.value_or(launch.cluster));
    if (launch.cluster.count() == 0) throw Error("a cluster has at least 1 block along each axis", "cluster");
    if (!job.kernel.fitted_to.empty() || launch.grid == Dim3{})
        launch.grid = {round_up(launch.grid.x, launch.cluster.x), round_up(launch.grid.y, launch.cluster.y),
                       round_up(launch.grid.z, launch.cluster.z)};
}

Binding bind_arguments(const ChosenKernel& kernel, const Setup& setup, const Device& device, BufferStore& store) {
    return Binder(kernel, with_defaults(setup), store).bind(device);
}

}  // namespace gridlens
