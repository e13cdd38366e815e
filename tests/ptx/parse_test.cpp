#include "ptx/parse.hpp"

#include <algorithm>
#include <set>

#include "engine/toolchain.hpp"
#include "ptx/names.hpp"
#include "ptx/origins.hpp"
#include "ptx/print.hpp"
#include "support/errors.hpp"
#include "support/kernels.hpp"

namespace gridlens::ptx {
namespace {

constexpr const char* varied = R"(#include <cassert>
#include <cstdio>
__device__ int twice(int x) { return 2 * x; }
__device__ __noinline__ int depth(int x) { return x < 2 ? 1 : depth(x - 1) + depth(x - 2); }
__device__ int (*table[2])(int) = {twice, depth};
__constant__ float weights[4] = {1, 2};
__global__ void __launch_bounds__(128) varied(double* out, int n) {
    __shared__ int left[32], right[32];
    left[n] = threadIdx.x;
    right[threadIdx.x] = __shfl_down_sync(~0u, n, 1);
    __syncthreads();
    asm volatile("{ .reg .pred p; again: setp.eq.s32 p, %0, -7; @p bra again; }" ::"r"(n));
    asm volatile("{ .reg .pred p; again: setp.eq.s32 p, %0, -8; @p bra again; }" ::"r"(n));
    assert(n > 0);
    printf("%d\n", n);
    out[n] = sin(out[0]) + table[n & 1](left[1] + right[n]) + weights[n];
})";

std::vector<Instruction> instructions(const Function& function, std::string_view opcode) {
    std::vector<Instruction> found;
    for (const Statement& statement : function.body) {
        const auto* instruction = std::get_if<Instruction>(&statement);
        if (instruction && instruction->opcode == opcode) found.push_back(*instruction);
    }
    return found;
}

TEST(Parse, PrintedPtxAssemblesToTheSameKernel) {
    const std::string original = test::ptx_of(varied);
    const std::string printed = print(parse(original));
    const KernelResources resources = toolchain::resources_of(printed, "_Z6variedPdi", 90).value();
    EXPECT_EQ(resources, toolchain::resources_of(original, "_Z6variedPdi", 90));
    EXPECT_EQ(resources.shared_bytes, 256U);
    EXPECT_GT(resources.registers, 8U);
    EXPECT_EQ(print(parse(printed)), printed);
    EXPECT_TRUE(toolchain::resources_of(print(parse(test::ptx_of(varied, true))), "_Z6variedPdi", 90));
}

TEST(Parse, BlamesInlinedHeaderCodeOnTheUsersLine) {
    const Module module = parse(test::ptx_of(varied));
    const Function& entry = *module.find("_Z6variedPdi");
    EXPECT_EQ(instructions(entry, "shfl").at(0).line, 10);
    EXPECT_EQ(instructions(entry, "bar").at(0).line, 11);
    EXPECT_EQ(module.find("__internal_trig_reduction_slowpathd")->line, 0);
}

TEST(Parse, ReadsInitialisers) {
    const Module module = parse(test::ptx_of(varied));
    const Variable& weights = *std::ranges::find(module.variables, "weights", &Variable::name);
    EXPECT_EQ(weights.size(), 16U);
    EXPECT_EQ(load_as<float>(&weights.initial.at(4)), 2.0F);
    const Variable& table = *std::ranges::find(module.variables, "table", &Variable::name);
    ASSERT_EQ(table.relocations.size(), 2U);
    EXPECT_EQ(table.relocations[1].offset, 8U);
    EXPECT_EQ(source_name(table.relocations[1].symbol), "depth");
}

TEST(Parse, NamesTheLineOfBadText) {
    EXPECT_TRUE(test::refuses([] { return parse("int main() {}", "a.ptx"); }, {"a.ptx:1", ".version"}));
    EXPECT_TRUE(test::refuses([] { return parse(".version 9.0\n.entry k() {\n ld [; }", "a.ptx"); }, {"a.ptx:3"}));
    EXPECT_TRUE(test::refuses([] { return parse(".version 9.0\n.global .b8 a[99999999999];"); }, {"whole number"}));
}

TEST(Parse, EveryTruncationParsesOrIsRefused) {
    const std::string text = test::ptx_of("__global__ void k(int* p) { p[threadIdx.x] += 1; }");
    int refused = 0;
    for (std::size_t size = 0; size < text.size(); ++size) {
        refused += static_cast<bool>(test::refuses([&] { return parse(text.substr(0, size)); }, {"ptx:"}));
    }
    EXPECT_GT(refused, static_cast<int>(text.size() / 2));
}

TEST(Origins, TraceStoresToTheirArrays) {
    for (const bool as_written : {false, true}) {
        const Module module = parse(test::ptx_of(varied, as_written));
        const Function& entry = *module.find("_Z6variedPdi");
        const Origins origins(module, entry);
        std::set<std::string> names;
        for (const Instruction& store : instructions(entry, "st")) {
            const auto origin = origins.of(store.operands[0]);
            if (!origin || origin->variable->space == Space::local) continue;
            names.insert(origin->variable == entry.parameters.data() ? "out" : source_name(origin->variable->name));
        }
        EXPECT_EQ(names, (std::set<std::string>{"left", "right", "out"}));
    }
}

TEST(Origins, AChoiceOfTwoArraysHasNone) {
    const Module module = parse(test::ptx_of(R"(__global__ void k(int* out, int n) {
        __shared__ int a[32], b[32];
        (n ? a : b)[threadIdx.x] = 1;
        __syncthreads();
        *out = a[1] + b[2];
    })"));
    const Function& entry = module.functions.at(0);
    EXPECT_FALSE(Origins(module, entry).of(instructions(entry, "st").at(0).operands[0]));
}

TEST(Names, AreTheSources) {
    EXPECT_EQ(source_name("_ZN2ns1kIfEEvPKT_"), "ns::k<float>");
    EXPECT_EQ(source_name("_Z6reduceIjLi256EEvPT_"), "reduce<unsigned int, 256>");
    EXPECT_EQ(source_name("_ZZ7productPKfS0_PfiE4left"), "left");
    EXPECT_EQ(source_name("_ZN12_GLOBAL__N_14fillEPi"), "fill");
    EXPECT_EQ(source_name("plain"), "plain");
}

}  // namespace
}  // namespace gridlens::ptx
