#include "engine/toolchain.hpp"

#include "core/files.hpp"
#include "ptx/diagnostics.hpp"
#include "support/errors.hpp"

namespace gridlens::toolchain {
namespace {

namespace fs = std::filesystem;

TEST(Compile, NamesStayTextAndChangedHeadersAreNoticed) {
    const TemporaryDirectory root;
    const fs::path folder = root.path() / "mes élèves $(echo x), `y`";
    fs::create_directories(folder / "more");
    write_file(folder / "beside.h", "#define BESIDE 1000\n");
    write_file(folder / "more/far.h", "#define FAR 200\n");
    const CompileRequest request{.path = folder / "it's $HOME.cu",
                                 .source =
                                     "\xEF\xBB\xBF#include \"beside.h\"\r\n#include <far.h>\r\n__global__ void k(int* "
                                     "p) { *p = BESIDE + FAR + SUM; }",
                                 .include_directories = {folder / "more"},
                                 .defines = {"SUM=(30 + 4)"}};
    EXPECT_TRUE(test::mentions(compile(request).ptx, {"1234"}));
    write_file(folder / "beside.h", "#define BESIDE 7000\n");
    EXPECT_TRUE(test::mentions(compile(request).ptx, {"7234"}));
    // New files that are found before the old ones.
    write_file(folder / "more/deeper.h", "#define FAR 300\n");
    write_file(folder / "more/far.h", "#include \"deeper.h\"\n#include <cfloat>\n");
    EXPECT_TRUE(test::mentions(compile(request).ptx, {"7334"}));
    write_file(folder / "more/cfloat", "#undef FAR\n#define FAR 400\n");
    EXPECT_TRUE(test::mentions(compile(request).ptx, {"7434"}));
}

TEST(Compile, ANewHeaderBesideTheSourceShadowsOneInAFolder) {
    const TemporaryDirectory root;
    fs::create_directories(root.path() / "more");
    write_file(root.path() / "more/size.h", "#define SIZE 1111\n");
    const CompileRequest request{.path = root.path() / "k.cu",
                                 .source = "#include \"size.h\"\n__global__ void k(int* p) { *p = SIZE; }",
                                 .include_directories = {root.path() / "more"}};
    EXPECT_TRUE(test::mentions(compile(request).ptx, {"1111"}));
    write_file(root.path() / "size.h", "#define SIZE 2222\n");
    EXPECT_TRUE(test::mentions(compile(request).ptx, {"2222"}));
}

TEST(Compile, ErrorsHaveTheirFileAndLine) {
    for (const char* source : {"\n__global__ void k() { oops = 1; }", "\n#include \"oops.h\""}) {
        try {
            static_cast<void>(compile({.path = "/my kernel.cu", .source = source}));
            FAIL() << source;
        } catch (const ptx::CompileError& error) {
            ASSERT_FALSE(ptx::diagnostics_in(error.what()).empty()) << error.what();
            EXPECT_EQ(ptx::diagnostics_in(error.what())[0].file, "my kernel.cu");
            EXPECT_EQ(ptx::diagnostics_in(error.what())[0].line, 2);
            EXPECT_TRUE(test::mentions(ptx::diagnostics_in(error.what())[0].message, {"oops"}));
        }
    }
}

TEST(Compile, AQuotedLineIsNoDiagnostic) {
    const Compiled compiled =
        compile({.path = "/k.cu", .source = "__global__ void k() { int unused = sizeof(\"k: error: x\"); }"});
    const auto diagnostics = ptx::diagnostics_in(compiled.warnings);
    ASSERT_EQ(diagnostics.size(), 1U) << compiled.warnings;
    EXPECT_FALSE(diagnostics[0].is_error);
}

TEST(Compile, NvccsOwnVariablesAreNoticed) {
    const CompileRequest request{.path = "/k.cu",
                                 .source = "#ifndef V\n#define V 1111\n#endif\n__global__ void k(int* p) { *p = V; }"};
    EXPECT_TRUE(test::mentions(compile(request).ptx, {"1111"}));
    setenv("NVCC_APPEND_FLAGS", "-DV=2222", 1);
    EXPECT_TRUE(test::mentions(compile(request).ptx, {"2222"}));
    unsetenv("NVCC_APPEND_FLAGS");
}

}  // namespace
}  // namespace gridlens::toolchain
