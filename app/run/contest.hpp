#pragma once

#include <set>

#include "query/contender.hpp"
#include "run/run.hpp"

namespace gridlens {

/// Runs kernels one after another on the data of the first, and holds their results against its.
///
/// A parameter takes the first kernel's argument of the same name. Where the two have as many parameters, one with
/// another name takes that of its position.
class Contest {
public:
    struct Entry {
        Run run;  ///< Its set-up has the arguments under its own names.
        Contender contender;
    };

    /// `rivals` are all that will enter, so that each gets a name of its own.
    Contest(std::vector<Setup> rivals, Runner& runner) : rivals_(std::move(rivals)), runner_(runner) {}

    [[nodiscard]] std::string name_of(std::size_t index) const;
    /// Throws as Runner::run does.
    [[nodiscard]] Entry enter(std::size_t index, Progress& progress);
    /// Throws an Error for an argument that no kernel has taken.
    void check_arguments() const;

private:
    /// For each of a kernel's parameters, the name that the first kernel has for it.
    using Names = std::map<std::string, std::string>;

    [[nodiscard]] Names names_for(const std::vector<ptx::Parameter>& parameters) const;
    void keep_own_arguments(Setup& setup, const std::vector<ptx::Parameter>& parameters);
    [[nodiscard]] SameData take_first_data(Setup& setup, const Names& names) const;
    [[nodiscard]] std::string difference_of(const Run& run, const Names& names) const;

    std::vector<Setup> rivals_;
    Runner& runner_;
    Outcome first_;
    std::vector<ptx::Parameter> first_parameters_;
    std::set<std::string> taken_;
};

}  // namespace gridlens
