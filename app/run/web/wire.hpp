#pragma once

#include <emscripten/val.h>

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <ranges>
#include <variant>
#include <vector>

#include "core/error.hpp"
#include "run/web/script_storage.hpp"

// Carries values between two instances of this same program, so it needs no format and no list of fields: a class is
// taken apart into its members, whatever they are. One that holds a pointer or a view does not compile here.
namespace gridlens::wire {

template <typename T, template <typename...> typename Template>
inline constexpr bool is_a = false;
template <template <typename...> typename Template, typename... Arguments>
inline constexpr bool is_a<Template<Arguments...>, Template> = true;

/// These mean nothing elsewhere, and arrive empty.
template <typename T>
inline constexpr bool stays =
    std::is_empty_v<T> || is_a<T, std::function> || std::is_same_v<T, std::shared_ptr<const void>>;

template <typename T>
concept Flat = std::ranges::contiguous_range<T> && std::is_trivially_copyable_v<std::ranges::range_value_t<T>>;

/// One end of a conversation, whose parcels must all be opened, and in order. A shared object crosses once: each end
/// numbers them as they pass, so what comes back is the very object that was sent.
class End {
public:
    /// `{head, arrays, moved}` for postMessage, where `moved` is its list of transfers.
    template <typename T>
    [[nodiscard]] emscripten::val pack(const T& value) {
        head_.clear();
        arrays_ = emscripten::val::array();
        moved_ = emscripten::val::array();
        write(value);
        emscripten::val parcel = emscripten::val::object();
        parcel.set("head", to_move(view_of(head_).call<emscripten::val>("slice")));
        parcel.set("arrays", std::exchange(arrays_, {}));
        parcel.set("moved", std::exchange(moved_, {}));
        return parcel;
    }

    template <typename T>
    [[nodiscard]] T open(const emscripten::val& parcel) {
        head_.resize(parcel["head"]["length"].as<std::size_t>());
        view_of(head_).call<void>("set", parcel["head"]);
        arrays_ = parcel["arrays"];
        at_ = 0;
        return read<T>();
    }

private:
    /// A smaller array is cheaper in the head, and to read from our own memory.
    static constexpr std::size_t large_array_bytes = std::size_t{1} << 20;

    emscripten::val to_move(emscripten::val array) {
        moved_.call<void>("push", array["buffer"]);
        return array;
    }

    void put(std::span<const std::byte> bytes) { head_.insert(head_.end(), bytes.begin(), bytes.end()); }
    std::span<const std::byte> take(std::size_t size) {
        return std::span(head_).subspan(std::exchange(at_, at_ + size), size);
    }

    template <typename T>
    void write(const T& value) {
        static_assert(!std::is_pointer_v<T> && !std::ranges::borrowed_range<T>, "an address means nothing elsewhere");
        if constexpr (stays<T>) {
            return;
        } else if constexpr (std::is_scalar_v<T>) {
            put(std::as_bytes(std::span(&value, 1)));
        } else if constexpr (std::is_same_v<T, std::filesystem::path>) {
            write(value.native());
        } else if constexpr (std::is_same_v<T, Error>) {
            write(std::pair(std::string(value.what()), value.subject()));
        } else if constexpr (is_a<T, std::shared_ptr>) {
            write_shared(value);
        } else if constexpr (is_a<T, std::optional>) {
            write(value.has_value());
            if (value) write(*value);
        } else if constexpr (is_a<T, std::variant>) {
            write(value.index());
            std::visit([&](const auto& held) { write(held); }, value);
        } else if constexpr (std::ranges::range<T> && !requires { std::tuple_size<T>::value; }) {
            write(value.size());
            if constexpr (Flat<T>) put(std::as_bytes(std::span(value)));
            // Never taken for a flat one, but its items are still held to the rules.
            for (const auto& item : value | std::views::take(Flat<T> ? 0 : value.size())) write(item);
        } else {
            const auto& [... members] = value;
            (write(members), ...);
        }
    }

    template <typename T>
    T read() {
        if constexpr (stays<T>) {
            return {};
        } else if constexpr (std::is_scalar_v<T>) {
            return load_as<T>(take(sizeof(T)).data());
        } else if constexpr (std::is_same_v<T, std::filesystem::path>) {
            return read<std::string>();
        } else if constexpr (std::is_same_v<T, Error>) {
            auto [message, subject] = read<std::pair<std::string, std::string>>();
            return Error(message, std::move(subject));
        } else if constexpr (is_a<T, std::shared_ptr>) {
            return read_shared<std::remove_const_t<typename T::element_type>>();
        } else if constexpr (is_a<T, std::optional>) {
            return read<bool>() ? T(read<typename T::value_type>()) : T();
        } else if constexpr (is_a<T, std::variant>) {
            return read_alternative<T>(read<std::size_t>());
        } else if constexpr (std::ranges::range<T> && !requires { std::tuple_size<T>::value; }) {
            return read_items<T>(read<std::size_t>());
        } else {
            T value{};
            auto& [... members] = value;
            ((members = read<std::remove_cvref_t<decltype(members)>>()), ...);
            return value;
        }
    }

    template <typename Variant, std::size_t Index = 0>
    Variant read_alternative(std::size_t index) {
        if constexpr (Index + 1 < std::variant_size_v<Variant>) {
            if (index != Index) return read_alternative<Variant, Index + 1>(index);
        }
        return Variant(std::in_place_index<Index>, read<std::variant_alternative_t<Index, Variant>>());
    }

    template <typename T>
    T read_items(std::size_t count) {
        T items;
        if constexpr (Flat<T>) {
            items.resize(count);
            const std::span into = std::as_writable_bytes(std::span(items));
            std::ranges::copy(take(into.size()), into.begin());
        } else if constexpr (is_a<T, std::map>) {
            while (count-- > 0)
                items.insert(items.end(), read<std::pair<typename T::key_type, typename T::mapped_type>>());
        } else {
            while (count-- > 0) items.insert(items.end(), read<typename T::value_type>());
        }
        return items;
    }

    template <typename T>
    void write_shared(const std::shared_ptr<const T>& object) {
        const auto [entry, fresh] = numbers_.try_emplace(object.get(), objects_.size());
        write(entry->second);
        if (!fresh) return;
        objects_.push_back(object);
        if constexpr (std::is_same_v<T, Storage>) {
            write_storage(*object);
        } else {
            write(*object);
        }
    }

    template <typename T>
    std::shared_ptr<const T> read_shared() {
        const auto number = read<std::size_t>();
        if (number == objects_.size()) {
            objects_.emplace_back();  // Before those inside it, as the writer counts.
            std::shared_ptr<const T> object;
            if constexpr (std::is_same_v<T, Storage>) {
                object = read_storage();
            } else {
                object = std::make_shared<const T>(read<T>());
            }
            numbers_[object.get()] = number;
            objects_[number] = std::move(object);
        }
        return std::static_pointer_cast<const T>(objects_.at(number));
    }

    void write_storage(const Storage& storage) {
        write(storage.size());
        if (storage.size() < large_array_bytes) return put(storage.host());
        const auto* sent = dynamic_cast<const ScriptStorage*>(&storage);
        arrays_.call<void>("push", sent && !sent->array().isUndefined() ? sent->array() : to_move(copy_out(storage)));
    }

    std::shared_ptr<const Storage> read_storage() {
        const auto size = read<std::size_t>();
        if (size < large_array_bytes) return host_storage(Bytes(take(size)));
        return std::make_shared<const ScriptStorage>(arrays_.call<emscripten::val>("shift"));
    }

    std::vector<std::byte> head_;
    std::size_t at_ = 0;
    emscripten::val arrays_, moved_;
    std::vector<std::shared_ptr<const void>> objects_{nullptr};
    std::map<const void*, std::size_t> numbers_{{nullptr, 0}};
};

}  // namespace gridlens::wire
