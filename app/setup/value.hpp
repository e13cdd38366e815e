#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "data/fill.hpp"
#include "data/texture.hpp"

namespace gridlens {

/// `76`, `0.5`, `0xff`, `true`, `1,2,1`. They keep their digits until a parameter's type says what they are.
struct Numbers {
    std::vector<std::string> items;
    bool operator==(const Numbers&) const = default;
};

/// `[height,width]`: names of parameters, `blocks` or numbers, one for each axis.
struct SizeFormula {
    std::vector<std::string> terms;
    bool operator==(const SizeFormula&) const = default;
};

struct DataFile {
    std::string path;
    bool operator==(const DataFile&) const = default;
};

/// `76x62:rgb:iota`, `photo.jpg:planar`, `2x2:{1,2,3,4}`. A part that is left out follows the parameter, or is guessed.
struct BufferValue {
    std::variant<std::monostate, Dim3, SizeFormula> size;
    std::variant<std::monostate, Fill, Numbers, DataFile> contents;
    std::optional<Scalar> scalar;
    std::optional<std::uint32_t> channels;
    bool planar = false;
    std::optional<Sampling> sampling;  ///< For a texture.

    bool operator==(const BufferValue&) const = default;

    /// What gives this layout to a parameter whose own element is `element`.
    [[nodiscard]] static BufferValue of(const Layout& layout, const Layout& element);
    /// The reverse; without a size, the extent stays the element's.
    [[nodiscard]] Layout layout(const Layout& element) const;

    [[nodiscard]] const Dim3* extent() const { return std::get_if<Dim3>(&size); }
    [[nodiscard]] const DataFile* file() const { return std::get_if<DataFile>(&contents); }
    [[nodiscard]] std::string size_text() const;
    [[nodiscard]] std::string contents_text() const;
    [[nodiscard]] std::string text() const;
};

/// What an argument is given; docs/data.md lists the forms. Text that is none of them is kept, so that it can be
/// refused in the terms of its parameter, and shown beside its control.
class Value {
public:
    Value() : Value("") {}
    Value(std::string_view text);
    Value(const char* text) : Value(std::string_view(text)) {}
    Value(const std::string& text) : Value(std::string_view(text)) {}
    Value(const BufferValue& buffer) : text_(buffer.text()), meaning_(buffer) {}

    bool operator==(const Value& other) const { return text_ == other.text_; }

    /// As it was typed.
    [[nodiscard]] const std::string& text() const { return text_; }

    [[nodiscard]] bool is_null() const { return std::holds_alternative<Null>(meaning_); }
    [[nodiscard]] const Numbers* numbers() const { return std::get_if<Numbers>(&meaning_); }
    /// Empty unless it is one whole number below 2^32.
    [[nodiscard]] std::optional<std::uint32_t> whole() const;
    /// Whole numbers are a size. Throws an Error that names the part which cannot be read.
    [[nodiscard]] BufferValue buffer() const;
    /// Likewise, but empty where that throws.
    [[nodiscard]] std::optional<BufferValue> buffer_if_any() const;
    /// What stands between its commas, for the fields of a struct.
    [[nodiscard]] std::vector<Value> fields() const;

private:
    struct Null {};
    struct Unreadable {
        std::string why;
    };

    std::string text_;
    std::variant<Null, Numbers, BufferValue, Unreadable> meaning_;
};

}  // namespace gridlens
