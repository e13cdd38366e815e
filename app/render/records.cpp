#include "render/records.hpp"

#include <algorithm>

#include "core/dim3.hpp"
#include "core/system.hpp"
#include "render/opengl.hpp"

namespace gridlens::render {

bool ArrayInput::operator==(const ArrayInput& other) const {
    return name == other.name && item_bytes == other.item_bytes && !storage.owner_before(other.storage) &&
           !other.storage.owner_before(storage);
}

struct Records::Part {
    ItemTexture items;
    std::unique_ptr<Interop::SharedBuffer> shared;
    std::size_t capacity;

    Part(std::size_t bytes, std::size_t item_bytes) : items(bytes, item_bytes), capacity(bytes) {}
};

struct Records::Copy {
    std::shared_ptr<const Storage> storage;
    std::size_t offset, bytes;
    Part* part;
    const Interop* gpu = storage->interop();

    void through_host() const {
        part->shared.reset();
        part->items.fill(*storage, offset, bytes);
    }
};

Records::Records(std::size_t part_bytes) : part_bytes_(part_bytes) {
    if (environment_variable("GRIDLENS_HOST_COPY") == "1") interop_ = false;
}

Records::~Records() = default;

void Records::clear() {
    copying_.reset();
    slots_.clear();
}

void Records::load_all(std::span<const ArrayInput> inputs) {
    std::vector<Copy> copies;
    for (const ArrayInput& input : inputs) {
        if (slots_[input.name].held != input) make_room(input, copies);
    }
    copy_on_device(copies);
    for (const Copy& copy : copies) copy.through_host();
    for (const ArrayInput& input : inputs) slots_[input.name].held = input;
}

const Records::Parts& Records::load(const ArrayInput& input) {
    load_all({&input, 1});
    return slots_[input.name].loaded;
}

void Records::make_room(const ArrayInput& input, std::vector<Copy>& copies) {
    Slot& slot = slots_[input.name];
    slot.held.reset();
    copying_.reset();

    slot.loaded = {{}, std::min(part_bytes_ / input.item_bytes, ItemTexture::most_items())};
    const std::shared_ptr<const Storage> storage = input.storage.lock();
    const std::size_t size = storage ? storage->size() : 0, each = slot.loaded.items_each * input.item_bytes;
    slot.parts.resize(ceil_div(size, each));

    for (std::size_t i = 0; i < slot.parts.size(); ++i) {
        const std::size_t bytes = std::min(each, size - i * each);
        // Registering a buffer is slow, so there is room to spare for the next block size's overhang.
        const std::size_t wanted = std::min(each, round_up<std::size_t>(bytes + bytes / 8, 1 << 16));
        std::unique_ptr<Part>& part = slot.parts[i];
        if (!part || part->items.item_bytes() != input.item_bytes || part->capacity < bytes ||
            part->capacity > std::min(each, 8 * wanted)) {
            part.reset();
            part = std::make_unique<Part>(wanted, input.item_bytes);
        }
        copies.push_back({storage, i * each, bytes, part.get()});
        bytes_copied_ += bytes;
        slot.loaded.textures.push_back(part->items.name());
    }
}

void Records::copy_on_device(std::vector<Copy>& copies) {
    const Interop* gpu = nullptr;
    std::vector<Interop::Copy> fills;
    for (const Copy& copy : copies) {
        if (!copy.gpu) continue;
        gpu = copy.gpu;
        transfer_ = Transfer::host_copy;
        if (!interop_) interop_ = gpu->available();
        if (!*interop_) return;
        Part& part = *copy.part;
        if (!part.shared) part.shared = gpu->share(part.items.buffer());
        interop_ = part.shared != nullptr;
        if (!*interop_) return;
        fills.push_back({part.shared.get(), copy.storage, copy.offset, copy.bytes});
    }
    if (!gpu) return;
    copying_ = gpu->start(std::move(fills));
    interop_ = copying_ != nullptr;
    if (!*interop_) return;
    transfer_ = Transfer::interop;
    std::erase_if(copies, [](const Copy& copy) { return copy.gpu != nullptr; });
}

}  // namespace gridlens::render
