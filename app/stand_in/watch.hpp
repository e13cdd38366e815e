#pragma once

#include <cstddef>
#include <cstdio>

// gridlens protects the pages of managed and pinned memory while unfinished work uses them. This tells it when host
// code touches one.
namespace gridlens::stand_in {

void catch_faults();

[[nodiscard]] bool protect(void* address, std::size_t size, int protection);

/// fwrite, for the stand-in itself.
std::size_t write_unwatched(const void* from, std::size_t size, std::size_t count, std::FILE* file);

}  // namespace gridlens::stand_in
