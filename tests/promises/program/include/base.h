constexpr int base = 100;
