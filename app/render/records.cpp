#include "render/records.hpp"

#include <glad/glad.h>

#include <algorithm>
#include <array>
#include <bit>

#include "core/dim3.hpp"
#include "core/error.hpp"
#include "core/system.hpp"
#include "render/gl.hpp"
#include "render/interop.hpp"

namespace gridlens::render {

bool ArrayInput::operator==(const ArrayInput& other) const {
    return name == other.name && item_bytes == other.item_bytes && !storage.owner_before(other.storage) &&
           !other.storage.owner_before(storage);
}

struct Records::Part {
    GlObject buffer{GlObject::Kind::buffer}, texture{GlObject::Kind::texture};
    std::optional<SharedBuffer> shared;
    std::size_t capacity;

    explicit Part(std::size_t bytes) : capacity(bytes) {
        glBindBuffer(GL_TEXTURE_BUFFER, buffer.name());
        glBufferData(GL_TEXTURE_BUFFER, static_cast<GLsizeiptr>(bytes), nullptr, GL_STATIC_DRAW);
        if (glGetError() == GL_OUT_OF_MEMORY)
            throw Error("OpenGL has no memory left to draw this launch; try a smaller one");
    }
};

Records::Records(std::size_t part_bytes) : part_bytes_(part_bytes) {
    if (environment_variable("GRIDLENS_HOST_COPY") == "1") interop_ = false;
}

Records::~Records() = default;

void Records::clear() { slots_.clear(); }

const Records::Parts& Records::load(const ArrayInput& input) {
    Slot& slot = slots_[input.name];
    if (slot.held == input) return slot.loaded;
    slot.held.reset();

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
        copy(*storage, i * each, bytes, *part);
        glBindTexture(GL_TEXTURE_BUFFER, part->texture.name());
        glTexBuffer(GL_TEXTURE_BUFFER, formats.at(std::countr_zero(input.item_bytes)), part->buffer.name());
        slot.loaded.textures.push_back(part->texture.name());
    }
    slot.held = input;
    return slot.loaded;
}

void Records::copy(const Storage& storage, std::size_t offset, std::size_t bytes, Part& part) {
    bytes_copied_ += bytes;
    if (const auto* on_device = static_cast<const std::byte*>(storage.device_pointer())) {
        if (!interop_) interop_ = interop_available();
        if (*interop_) {
            if (!part.shared) part.shared.emplace(part.buffer.name());
            interop_ = part.shared->fill(on_device + offset, bytes);
        }
        transfer_ = *interop_ ? Transfer::interop : Transfer::host_copy;
        if (*interop_) return;
    }
    part.shared.reset();
    glBindBuffer(GL_TEXTURE_BUFFER, part.buffer.name());
    const auto unmap = [](void*) { glUnmapBuffer(GL_TEXTURE_BUFFER); };
    const std::unique_ptr<void, decltype(unmap)> mapped(glMapBufferRange(
        GL_TEXTURE_BUFFER, 0, static_cast<GLsizeiptr>(bytes), GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT));
    if (!mapped) throw Error("OpenGL could not take this launch's records; try a smaller one");
    storage.read(offset, {static_cast<std::byte*>(mapped.get()), bytes});
}

}  // namespace gridlens::render
