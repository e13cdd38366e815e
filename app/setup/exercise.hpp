#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "capture/array.hpp"
#include "setup/formula.hpp"
#include "setup/setup.hpp"

// What a teacher sets; docs/exercises.md describes the file.
namespace gridlens {

/// Code, and where its first line stands.
struct Listing {
    std::string text;
    std::filesystem::path file;
    int line = 1;
};

struct ExerciseSize {
    std::string name;  ///< "m=17 k=5 n=33".
    FormulaValues values;
    int line = 0;
};

/// A bound on one of the figures of query/budgets.hpp, at the largest size.
struct Budget {
    std::string figure;
    bool at_least = false;
    std::string formula;  ///< In which a kernel's name stands for that kernel's figure.
    int line = 0;
};

/// All that running the reference and the baselines tells, so that a student's copy can do without them.
struct Answers {
    struct Parameter {
        std::string name, type;
        bool is_pointer = false;
        Scalar scalar = Scalar::f32;
        std::uint32_t channels = 1;
    };
    struct Result {
        Layout layout;
        Array<std::byte> values;
    };

    std::vector<Parameter> parameters;
    std::vector<std::map<std::string, Result>> results;  ///< For each size, by buffer.
    std::vector<std::int64_t> limits;                    ///< For each budget.
};

struct Exercise {
    struct Argument {
        std::string value;
        int line = 0;
    };
    using Paragraphs = std::vector<std::string>;

    std::filesystem::path file;
    std::string name, title;
    Paragraphs task;
    std::vector<Paragraphs> hints;

    std::string kernel;
    int kernel_line = 0;
    bool launch_only = false;         ///< The starter's code stays as it is, and the grid must be stated.
    std::vector<ExerciseSize> sizes;  ///< From the smallest.
    std::map<std::string, Argument> arguments;
    std::map<std::string, int> checked;  ///< Buffers, with their lines; with none, those that the reference writes.
    Argument cover;                      ///< The buffer that a grid is fitted to.
    std::vector<Budget> budgets;
    Setup common;  ///< The device, the seed, the tolerance and the time limit.
    double points = 100;
    double budget_share = 0.5;  ///< Of the points, if there are budgets.

    Listing starter;
    std::map<std::string, Listing> kernels;  ///< "reference", and the baselines.
    std::shared_ptr<const Answers> answers;  ///< In a student's copy, in place of those.
    std::string open_text;                   ///< The file without those or its comments, and with the starter inside.
};

}  // namespace gridlens
