#include "cli/command.hpp"

// Ways of writing a kernel that are rare, and valid.
namespace gridlens::test {
namespace {

Json report_on(const std::string& source, const Words& options = {}) {
    const TemporaryDirectory folder;
    write_file(folder.path() / "a.cu", source);
    Words words{folder.path() / "a.cu", "--block", "32"};
    words.insert(words.end(), options.begin(), options.end());
    return report(words);
}

TEST(SourceForms, ATemplateRunsWithItsDefaults) {
    const Json whole = report_on(R"(#include <cstdint>
        #include <cstdio>
        template <typename T = std::int16_t, int A = 1 << 4, int N = 1'000 + A, bool B = (N * 2 > 2'020), unsigned long U = 3>
        __global__ void __launch_bounds__(sizeof(T) * 64) tell() {
            if (threadIdx.x == 0) printf("%d %d %d %d %d", (int)sizeof(T), A, N, B, (int)U);
        })",
                                 {"--grid", "1"});
    EXPECT_EQ(whole["printf"], "2 16 1016 1 3");
}

TEST(SourceForms, ADefaultTakesOnlyTheNamesOfEarlierParameters) {
    const Json whole = report_on(R"(#include <cstdio>
        struct Sizes { static constexpr int N = 4; };
        template <unsigned int, typename U = int, int N = 2 - -1, int M = Sizes::N * N, class P = const U*, class Q = P>
        __global__ void tell() { if (threadIdx.x == 0) printf("%d %d %d", (int)sizeof(U), M, (int)sizeof(Q)); })",
                                 {"--grid", "1"});
    EXPECT_EQ(whole["printf"], "4 12 8");
}

TEST(SourceForms, AnExtensionKeepsTheFunctionsThatItsKernelsCall) {
    const Json whole = report_on(R"(#include <torch/extension.h>
        C10_HOST_DEVICE inline float widen(at::Half value) { return value; }
        __global__ void wide(const at::Half* in, float* out) { out[threadIdx.x] = widen(in[threadIdx.x]); }
        void check(torch::Tensor data) { if (data.numel() > 1'024) {
            throw 1;
        } })",
                                 {"--grid", "1"});
    EXPECT_EQ(whole["launch"]["kernel"], "wide");
}

TEST(SourceForms, ARaceNamesItsCellInAnySharedArray) {
    const std::string source = R"(
        __device__ float helper() { __shared__ float t[4][8]; t[2][3] = threadIdx.x; __syncthreads(); return t[2][3]; }
        __global__ void inner(float* out) { out[threadIdx.x] = helper(); }
        __global__ void twice(float* out) {
            { __shared__ float s[64]; s[40] = threadIdx.x; __syncthreads(); out[threadIdx.x] = s[40]; }
            { __shared__ char s[4][8]; s[threadIdx.x / 8][threadIdx.x % 8] = 1; __syncthreads(); out[threadIdx.x] += s[0][0]; }
        }
        __global__ void deep(int* out) { __shared__ int s[2][2][2][4]; s[1][0][1][3] = threadIdx.x; }
        __global__ void rows(int* out) { extern __shared__ int d[][4]; d[1][3] = threadIdx.x; }
        __global__ void bytes(int* out) { extern __shared__ char raw[]; ((float*)raw)[3] = threadIdx.x; })";
    for (const auto& [kernel, cell] : std::map<std::string, std::string>{{"inner", "t[2][3]"},
                                                                         {"twice", "s[40]"},
                                                                         {"deep", "s[1][0][1][3]"},
                                                                         {"rows", "d[1][3]"},
                                                                         {"bytes", "raw[3]"}}) {
        const Json whole = report_on(source, {"--kernel", kernel, "--grid", "1", "--shared", "128"});
        EXPECT_TRUE(mentions(whole["findings"].at(0)["message"].get<std::string>(), {"shared " + cell}));
    }
}

TEST(SourceForms, LocalMemoryKeepsNothingOfAnEarlierBlock) {
    const Json whole = report_on(R"(#include <cassert>
        __global__ void counts(int first) {
            volatile int bins[16];
            assert(bins[(threadIdx.x + first) % 16] == 0);
            bins[(threadIdx.x + first) % 16] = 1;
        })",
                                 {"--grid", "64", "--arg", "first=1", "--no-check"});
    EXPECT_EQ(whole["findings"], Json::array());
}

TEST(SourceForms, FunctionsAndPointersOfAnotherFileAreLinked) {
    const TemporaryDirectory folder;
    write_file(folder.path() / "main.cu", R"(#include <cstdio>
        __device__ const char* name_of(int);
        extern "C" __device__ int second();
        extern __device__ int (*table[2])(int);
        __global__ void tell() { printf("%s %d %d", name_of(1), second(), table[0](3)); }
        int main() { tell<<<1, 1>>>(); return cudaDeviceSynchronize(); })");
    write_file(folder.path() / "other.cu", R"(
        static __device__ const char* names[] = {"zero", "one"};
        __device__ int by_table(int);
        __device__ int plus_two(int x) { return x + 2; }
        __device__ int (*table[2])(int) = {by_table, plus_two};
        __device__ int (**current)(int) = table;
        __device__ int by_table(int x) { return current[1](x); }
        __device__ int numbers[2] = {7, 8};
        __device__ int* last = numbers + 1;
        __device__ const char* name_of(int i) { return names[i]; }
        extern "C" __device__ int second() { return *last; })");
    const ProcessResult result =
        gridlens({"program", folder.path() / "main.cu", folder.path() / "other.cu", "--engine", "emulator"});
    EXPECT_EQ(result.output, "one 8 5") << result.errors;
}

}  // namespace
}  // namespace gridlens::test
