#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "capture/array.hpp"

namespace gridlens {

/// Copies from a GPU's memory straight into OpenGL's buffers. It and all that it makes are for the thread on which
/// the OpenGL context is current.
class Interop {
public:
    /// An OpenGL buffer that the GPU can write. It must go before the buffer does.
    struct SharedBuffer {
        SharedBuffer() = default;
        SharedBuffer(const SharedBuffer&) = delete;
        SharedBuffer& operator=(const SharedBuffer&) = delete;
        virtual ~SharedBuffer() = default;
    };

    struct Copy {
        const SharedBuffer* target;             ///< Filled from its start.
        std::shared_ptr<const Storage> source;  ///< Held, since an engine uses memory again as soon as it is dropped.
        std::size_t offset, bytes;
    };

    /// Copies under way. OpenGL waits for them; the host goes on, until this is destroyed.
    struct Copying {
        Copying() = default;
        Copying(const Copying&) = delete;
        Copying& operator=(const Copying&) = delete;
        virtual ~Copying() = default;
    };

    /// Whether the current OpenGL context runs on this GPU.
    [[nodiscard]] virtual bool available() const = 0;
    /// Null if the driver refuses the buffer.
    [[nodiscard]] virtual std::unique_ptr<SharedBuffer> share(unsigned gl_buffer) const = 0;
    /// Each source's interop() must be this. Together they cost less than one by one. Null if the driver refuses any.
    [[nodiscard]] virtual std::unique_ptr<Copying> start(std::vector<Copy> copies) const = 0;

protected:
    ~Interop() = default;
};

}  // namespace gridlens
