#include "steps.h"

std::vector<int> count_up(int n) {
    std::vector<int> values;
    while ((int)values.size() < n) values.push_back(values.size());
    return values;
}
