#include <fmt/format.h>

#include <map>
#include <random>

#include "cases.hpp"

namespace gridlens::differential {
namespace {

struct Rule {
    std::vector<std::string_view> leaves, branches;
};

/// $U, $L, $F and $D are expressions of type u32, u64, float and double, $C a condition, $S a statement, and $B one
/// that the whole block must reach. Nothing here is undefined or shows the bits of a NaN.
const std::map<char, Rule>& grammar() {
    static const std::map<char, Rule> rules{
        {'u', {{"u0", "u1", "u2"}}},
        {'U',
         {{"$u", "$u", "threadIdx.x", "7u", "0x80000001u", "(u32)w", "table[$u % 8]"},
          {"($U + $U)",
           "($U - $U)",
           "($U * $U)",
           "($U ^ $U)",
           "($U & ~$U)",
           "($U << $U % 32)",
           "($U >> $U % 32)",
           "(u32)((s32)$U >> $U % 32)",
           "($U / ($U | 1))",
           "($U % 1000)",
           "(u32)((s32)$U / -7)",
           "(u32)min((s32)$U, (s32)$U)",
           "(u32)(s8)$U",
           "(u32)(u16)$U",
           "(u32)__popc($U)",
           "($C ? $U : $U)",
           "(u32)__float2int_rz($F)",
           "__double2uint_rn($D)",
           "(u32)($L >> 32)",
           "own[$U % 8]",
           "mixed($U, make_uint2($U, $U)).y",
           "(u32)weights[$U % 8]"}}},
        {'L',
         {{"w", "(u64)$u", "(u64)(s32)$u"},
          {"($L + $L)", "($L * $L)", "($L >> $U % 64)", "($L << $U % 64)", "($L % ($L | 1))", "(u64)((s64)$L / 1000)",
           "(u64)__double2ll_rd($D)"}}},
        {'F',
         {{"f", "g", "0.1f", "(float)($u % 999)"},
          {"($F + $F)", "($F - $F)", "($F * $F)", "($F / $F)", "fmaf($F, $F, $F)", "sqrtf(fabsf($F))", "fminf($F, $F)",
           "floorf($F)", "(float)$D", "(float)(s32)$U", "(float)$L", "($C ? $F : -$F)",
           "__half2float(__float2half($F))"}}},
        {'D',
         {{"d", "0.3", "(double)f"}, {"($D + $D)", "($D * $D)", "($D / $D)", "sqrt(fabs($D))", "(double)(s64)$L"}}},
        {'C',
         {{"($u % 2 == 0)", "(threadIdx.x % 3 == 0)", "(f < g)"},
          {"($U < $U)", "((s32)$U >= (s32)$U)", "($F > $F)", "!($D <= $D)", "($L > $L)", "($C && $C)", "($C || $C)"}}},
        {'S',
         {{"$u += $U;", "$u ^= $U;", "w += $L;", "f = $F;", "g = $F;", "d = $D;", "own[$U % 8] = $U;",
           "((u8*)own)[$U % 32] = $U;", "*($C ? &own[1] : &tile[threadIdx.x]) += $U;"},
          {"$S $S", "if ($C) { $S }", "if ($C) { $S } else { $S }", "for (u32 i = $U % 6; i > 0; --i) { $S $u += i; }",
           "for (u32 i = 0; i < 5; ++i) { if ($C) continue; $S if ($C) break; }",
           ("switch ($U % 7) { case 0: $S break; case 1: $S case 2: $S break; case 3: case 5: $S break; default: $S "
            "}")}}},
        {'B',
         {{"$u += __shfl_xor_sync(~0u, $U, 5);", "w ^= __shfl_sync(~0u, $L, $U);", "f = __shfl_up_sync(~0u, $F, 3, 8);",
           "$u ^= __ballot_sync(~0u, $C);", "$u += __syncthreads_count($C);",
           ("{ const bool in = $C; const u32 lanes = __ballot_sync(~0u, in); if (in) $u += __match_any_sync(lanes, $u "
            "% "
            "4); }"),
           "{ __syncthreads(); const u32 seen = tile[$U % 256]; __syncthreads(); $u += seen; }",
           "__syncthreads(); atomicAdd(&tile[$U % 256], $U); __syncthreads();",
           "__syncthreads(); atomicMax(&tile[$U % 16], $U); __syncthreads();"}}},
    };
    return rules;
}

/// Left to right, so that a seed gives the same text with every compiler.
std::string derive(std::string_view pattern, int depth, std::mt19937& random) {
    std::string text;
    for (std::size_t i = 0; i < pattern.size(); ++i) {
        if (pattern[i] != '$') {
            text += pattern[i];
            continue;
        }
        const Rule& rule = grammar().at(pattern[++i]);
        const bool stop = depth <= 0 || rule.branches.empty() || random() % 4 == 0;
        const auto& choices = stop ? rule.leaves : rule.branches;
        text += derive(choices[random() % choices.size()], depth - 1, random);
    }
    return text;
}

}  // namespace

std::vector<Case> random_programs(std::uint32_t seed, int count) {
    std::mt19937 random(seed);
    std::vector<Case> cases;
    cases.reserve(count);
    for (int i = 0; i < count; ++i) {
        const std::string name = fmt::format("program_{}_{}", seed, i);
        cases.push_back({.code = name + "(a, b, c, e)",
                         .result = "u64",
                         .sources = {"u32", "u64", "f32", "f64"},
                         .definition = fmt::format(R"(
__device__ __noinline__ u64 {}(u32 u0, u64 w, float f, double d) {{
    u32 u1 = w, u2 = w >> 32, own[8] = {{u0, u1, u2}};
    float g = u0 % 100;
    tile[threadIdx.x] = u0;
    {}
    u64 sum = digest(digest(digest(digest(w, u0), u1), u2), tile[threadIdx.x]);
    for (u32 value : own) sum = digest(sum, value);
    return digest(digest(digest(sum, bits(f)), bits(g)), bits(d));
}})",
                                                   name, derive("$S\n$S\n$B\n$S\n$S\n$B\n$S", 3, random))});
    }
    return cases;
}

}  // namespace gridlens::differential
