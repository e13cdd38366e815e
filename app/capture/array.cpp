#include "capture/array.hpp"

#include <algorithm>

#include "core/error.hpp"

namespace gridlens {
namespace {

class HostStorage : public Storage {
public:
    explicit HostStorage(Bytes bytes) : bytes_(std::move(bytes)) {}

    [[nodiscard]] std::size_t size() const override { return bytes_.size(); }
    [[nodiscard]] std::span<const std::byte> host() const override { return bytes_.span(); }
    void read(std::size_t offset, std::span<std::byte> into) const override {
        require(offset <= size() && into.size() <= size() - offset);
        std::ranges::copy(host().subspan(offset, into.size()), into.begin());
    }

private:
    Bytes bytes_;
};

}  // namespace

std::shared_ptr<const Storage> host_storage(Bytes bytes) { return std::make_shared<HostStorage>(std::move(bytes)); }

}  // namespace gridlens
