#pragma once
#include <vector>

void double_all(int* device, int n);
std::vector<int> count_up(int n);
