#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "ptx/module.hpp"

// The matrices of the tensor cores' instructions, and which lane of a warp holds which element.
namespace gridlens::ptx {

/// D = A × B + C, where A has m rows and k columns, and B has k and n.
struct TileShape {
    std::uint32_t m = 0, n = 0, k = 0;

    bool operator==(const TileShape&) const = default;
};

/// One matrix, spread over a warp's registers. For mma.sync the PTX manual says how. For wmma it is left open, and this
/// is what an H100 does.
struct Fragment {
    enum class Matrix { a, b, sum };
    struct Cell {
        std::uint32_t row = 0, column = 0;
    };

    TileShape shape;
    Matrix matrix = Matrix::sum;
    std::string type;  ///< Of an element: "f16".

    bool operator==(const Fragment&) const = default;

    [[nodiscard]] std::uint32_t rows() const { return matrix == Matrix::b ? shape.k : shape.m; }
    [[nodiscard]] std::uint32_t columns() const { return matrix == Matrix::a ? shape.k : shape.n; }
    [[nodiscard]] std::uint32_t element_bytes() const;
    [[nodiscard]] std::uint32_t per_register() const;
    /// Where an instruction names more registers than these fill, the others repeat them.
    [[nodiscard]] std::uint32_t per_lane() const;
    [[nodiscard]] Cell cell(std::uint32_t lane, std::uint32_t element) const;
};

struct TileInstruction {
    enum class Kind { load, store, multiply };

    Kind kind = Kind::multiply;
    std::vector<Fragment> fragments;  ///< The one that is moved, or else D, A, B and C, as the operands are.
    bool by_columns = false;          ///< The order in memory of the one that is moved.
};

/// For wmma and mma.sync. Empty for any other instruction, and for sparse forms, those of less than a byte an element,
/// and Volta's own.
[[nodiscard]] std::optional<TileInstruction> tile_instruction(const Instruction& instruction);

/// The matrices of 8 × 8 that an ldmatrix or stmatrix moves; 0 for any other instruction or shape.
[[nodiscard]] std::uint32_t matrices_moved(const Instruction& instruction);

/// One of each kind of product that the kernel makes, with its line.
[[nodiscard]] std::vector<std::pair<TileInstruction, int>> products_of(const Module& module, const Function& entry);

}  // namespace gridlens::ptx
