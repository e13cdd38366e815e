#include "render/records.hpp"

#include <glad/glad.h>

#include <algorithm>
#include <array>
#include <bit>

#include "core/dim3.hpp"
#include "core/error.hpp"
#include "core/system.hpp"
#include "render/gl.hpp"

namespace gridlens::render {

bool ArrayInput::operator==(const ArrayInput& other) const {
    return name == other.name && item_bytes == other.item_bytes && !storage.owner_before(other.storage) &&
           !other.storage.owner_before(storage);
}

struct Records::Part {
    GlObject buffer{GlObject::Kind::buffer}, texture{GlObject::Kind::texture};
    std::unique_ptr<Interop::SharedBuffer> shared;
    std::size_t capacity;

    explicit Part(std::size_t bytes) : capacity(bytes) {
        glBindBuffer(GL_TEXTURE_BUFFER, buffer.name());
        glBufferData(GL_TEXTURE_BUFFER, static_cast<GLsizeiptr>(bytes), nullptr, GL_STATIC_DRAW);
        if (glGetError() == GL_OUT_OF_MEMORY)
            throw Error("OpenGL has no memory left to draw this launch; try a smaller one");
    }
};

struct Records::Copy {
    std::shared_ptr<const Storage> storage;
    std::size_t offset, bytes;
    Part* part;
    const Interop* gpu = storage->interop();

    void through_host() const {
        part->shared.reset();
        glBindBuffer(GL_TEXTURE_BUFFER, part->buffer.name());
        const auto unmap = [](void*) { glUnmapBuffer(GL_TEXTURE_BUFFER); };
        const std::unique_ptr<void, decltype(unmap)> mapped(glMapBufferRange(
            GL_TEXTURE_BUFFER, 0, static_cast<GLsizeiptr>(bytes), GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT));
        if (!mapped) throw Error("OpenGL could not take this launch's records; try a smaller one");
        storage->read(offset, {static_cast<std::byte*>(mapped.get()), bytes});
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

    GLint most_items = 0;
    glGetIntegerv(GL_MAX_TEXTURE_BUFFER_SIZE, &most_items);
    slot.loaded = {{}, std::min<std::size_t>(part_bytes_ / input.item_bytes, most_items)};
    const std::shared_ptr<const Storage> storage = input.storage.lock();
    const std::size_t size = storage ? storage->size() : 0, each = slot.loaded.items_each * input.item_bytes;
    slot.parts.resize(ceil_div(size, each));

    constexpr std::array<GLenum, 5> formats{GL_R8UI, GL_R16UI, GL_R32UI, GL_RG32UI, GL_RGBA32UI};
    for (std::size_t i = 0; i < slot.parts.size(); ++i) {
        const std::size_t bytes = std::min(each, size - i * each);
        // Registering a buffer is slow, so there is room to spare for the next block size's overhang.
        const std::size_t wanted = std::min(each, round_up<std::size_t>(bytes + bytes / 8, 1 << 16));
        std::unique_ptr<Part>& part = slot.parts[i];
        if (!part || part->capacity < bytes || part->capacity > std::min(each, 8 * wanted)) {
            part.reset();
            part = std::make_unique<Part>(wanted);
        }
        copies.push_back({storage, i * each, bytes, part.get()});
        bytes_copied_ += bytes;
        glBindTexture(GL_TEXTURE_BUFFER, part->texture.name());
        glTexBuffer(GL_TEXTURE_BUFFER, formats.at(std::countr_zero(input.item_bytes)), part->buffer.name());
        slot.loaded.textures.push_back(part->texture.name());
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
        if (!part.shared) part.shared = gpu->share(part.buffer.name());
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
