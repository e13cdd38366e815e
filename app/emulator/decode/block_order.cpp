#include <algorithm>
#include <map>
#include <numeric>
#include <queue>

#include "emulator/decode/draft.hpp"

namespace gridlens::emulator {
namespace {

class Orderer {
public:
    explicit Orderer(RoutineDraft& routine) : blocks_(routine.blocks), order_(routine.order) {}

    /// Lays out what `head` reaches among `members`, where no edge leads back to it.
    void lay_out(u32 head, const std::vector<u32>& members) {
        const Components components = components_from(head, members);
        std::vector<u32> edges_in(components.members.size());
        for_each_exit(components, [&](u32 /*from*/, u32 to) { ++edges_in[components.of.at(to)]; });
        std::vector<std::vector<u32>> exits(components.members.size());
        for_each_exit(components, [&](u32 from, u32 to) { exits[from].push_back(components.of.at(to)); });

        using Entry = std::pair<u32, u32>;  // Position in the PTX, and component.
        std::priority_queue<Entry, std::vector<Entry>, std::greater<>> ready;
        ready.emplace(0, components.of.at(head));
        while (!ready.empty()) {
            const u32 component = ready.top().second;
            ready.pop();
            const std::vector<u32>& blocks = components.members[component];
            if (blocks.size() == 1 && !leads_to(blocks[0], blocks[0])) {
                order_.push_back(blocks[0]);
            } else {
                lay_out_loop(blocks);
            }
            for (const u32 next : exits[component]) {
                if (--edges_in[next] == 0) ready.emplace(blocks_[components.members[next][0]].position, next);
            }
        }
    }

private:
    /// The strongly connected components. Each lists first the block through which it was entered.
    struct Components {
        std::map<u32, u32> of;
        std::vector<std::vector<u32>> members;
    };

    [[nodiscard]] bool leads_to(u32 from, u32 to) const { return std::ranges::count(blocks_[from].successors, to) > 0; }

    template <typename Visit>
    void for_each_exit(const Components& components, Visit visit) const {
        for (const auto& [block, component] : components.of) {
            for (const u32 next : blocks_[block].successors) {
                const auto found = components.of.find(next);
                if (found != components.of.end() && found->second != component) visit(component, next);
            }
        }
    }

    /// Kosaraju's algorithm, without recursion.
    [[nodiscard]] Components components_from(u32 head, const std::vector<u32>& members) const {
        std::map<u32, bool> seen;
        for (const u32 block : members) seen[block] = block == head;
        std::map<u32, std::vector<u32>> predecessors;
        std::vector<u32> finished;
        std::vector<std::pair<u32, std::size_t>> path{{head, 0}};
        while (!path.empty()) {
            const auto [block, edge] = path.back();
            if (edge == blocks_[block].successors.size()) {
                finished.push_back(block);
                path.pop_back();
                continue;
            }
            ++path.back().second;
            const auto next = seen.find(blocks_[block].successors[edge]);
            if (next == seen.end()) continue;
            predecessors[next->first].push_back(block);
            if (!std::exchange(next->second, true)) path.emplace_back(next->first, 0);
        }

        Components components;
        std::ranges::reverse(finished);
        for (const u32 root : finished) {
            const auto number = static_cast<u32>(components.members.size());
            if (!components.of.emplace(root, number).second) continue;
            std::vector<u32>& found = components.members.emplace_back(1, root);
            for (std::size_t i = 0; i < found.size(); ++i) {
                for (const u32 before : predecessors[found[i]]) {
                    if (components.of.emplace(before, number).second) found.push_back(before);
                }
            }
        }
        return components;
    }

    /// All edges back to the head go through one last block, so that lanes start each round together.
    void lay_out_loop(const std::vector<u32>& members) {
        const u32 head = members[0];
        const auto latch = static_cast<u32>(blocks_.size());
        std::vector<u32> repeating;
        for (const u32 block : members) {
            if (leads_to(block, head)) repeating.push_back(block);
            std::ranges::replace(blocks_[block].successors, head, latch);
        }
        blocks_.push_back({.end = BasicBlock::End::jump, .successors = {head}, .line = blocks_[repeating[0]].line});
        lay_out(head, members);

        std::vector<u32>& last_edges = blocks_[order_.back()].successors;
        const bool last_will_do = repeating == std::vector{order_.back()} &&
                                  std::ranges::find_first_of(last_edges, members) == last_edges.end();
        if (last_will_do) {
            std::ranges::replace(last_edges, latch, head);
        } else {
            order_.push_back(latch);
        }
    }

    std::vector<BasicBlock>& blocks_;
    std::vector<u32>& order_;
};

}  // namespace

void order_blocks(RoutineDraft& routine) {
    std::vector<u32> all(routine.blocks.size());
    std::iota(all.begin(), all.end(), 0);
    Orderer(routine).lay_out(0, all);
}

}  // namespace gridlens::emulator
