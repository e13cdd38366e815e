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

}  // namespace
}  // namespace gridlens::toolchain
