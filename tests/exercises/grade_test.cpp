#include <zip.h>

#include <fmt/ranges.h>

#include <set>

#include "class_folder.hpp"
#include "grade/sheets.hpp"

namespace gridlens::test {
namespace {

using Entries = std::vector<std::pair<std::string, std::string>>;

class Grade : public testing::Test, public ClassFolder {
protected:
    std::string zipped(const std::string& name, const Entries& entries) const {
        zip_t* zip = zip_open(file(name).c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
        for (const auto& [path, text] : entries)
            EXPECT_GE(zip_file_add(zip, path.c_str(), zip_source_buffer(zip, text.data(), text.size(), 0), 0), 0);
        EXPECT_EQ(zip_close(zip), 0);
        return file(name);
    }

    [[nodiscard]] Json graded(const Entries& files, Words more = {}) const {
        for (const auto& [name, text] : files) more.push_back(put(name, text));
        return grade(exercise, more);
    }

    std::string exercise = put("teacher/own.exercise", doubling);
};

TEST_F(Grade, TakesTheZipsThatCourseSitesExport) {
    const std::string with_header =
        "#include \"lib/help.cuh\"\n#include \"cuda_runtime.h\"\n#include <cstdio>\n" + doubler("i = same(i);");
    const std::string zip =
        zipped("class.zip",
               {{"export/one_12_345_twice.cu", doubler()},
                {"export/one_12_345_report.pdf", "%PDF"},
                {"export/Student Two_7_assignsubmission_file_/twice.cu", with_header},
                {"export/Student Two_7_assignsubmission_file_/lib/help.cuh", "#include \"../more.h\"\n"},
                {"export/Student Two_7_assignsubmission_file_/more.h", "__device__ int same(int i) { return i; }"},
                {"export/Student Two_7_assignsubmission_file_/scratch.cu", "int main() {}"},
                {"export/three/essay.docx", "PK"},
                {"export/with_zip.zip", read_file(zipped("inner.zip", {{"work/Twice.CU", doubler()}}))},
                {"export/yet_another.zip", "not a zip"},
                {"__MACOSX/export/._one_12_345_twice.cu", "litter"}});
    const Json rows = grade(exercise, {zip});
    ASSERT_EQ(rows.size(), 5) << rows;
    EXPECT_EQ(rows[0].at("file"), zip + "/export/Student Two_7_assignsubmission_file_/twice.cu");
    for (const int row : {0, 1, 3}) EXPECT_TRUE(passes(rows[row]));
    EXPECT_TRUE(fails_for(rows[2], "submission", {"no .cu file"}));
    EXPECT_TRUE(fails_for(rows[4], "submission", {"no zip"}));
}

TEST_F(Grade, AFileAsPeopleSaveItPasses) {
    const auto with_ends = [](const char* end) {
        std::string text;
        for (const char letter :
             "// Gr\xF6\xDF"
             "e\n#include <stdio.h>\n" +
                 doubler())
            text += letter == '\n' ? end : std::string(1, letter);
        return text;
    };
    const Json rows = graded({{"windows.cu", "\xEF\xBB\xBF" + with_ends("\r\n")},
                              {"old mac.cu", with_ends("\r")},
                              {"$(touch x) é.cu.txt", doubler() + "/*\n#1 a note\n#include \"/old/path.h\"\n*/"},
                              {"no launch.cu", replaced(doubler(), "//! block: 64", "")}});
    for (const Json& row : rows) EXPECT_TRUE(passes(row));
}

TEST_F(Grade, ARaceFailsThoughTheNumbersAreRight) {
    const std::string racy = "__shared__ int last; last = i; if (last < 0) out[0] = 1;";
    const Json rows = graded(
        {{"racy.cu", doubler(racy)}, {"hidden.cu", doubler("\n#ifndef __CUDACC_DEBUG__\n" + racy + "\n#endif")}});
    EXPECT_TRUE(fails_for(rows[1], "race"));
    EXPECT_TRUE(fails_for(rows[0], "race", {"line 3"}));
    EXPECT_EQ(rows[0].dump().find("wrong-result"), std::string::npos);
}

TEST_F(Grade, ACheckThatCoveredOnlyAPartNeverPasses) {
    // The checks cannot follow a block that waits for a later one.
    const std::string waits =
        "while (blockIdx.x == 0 && gridDim.x > 1 && atomicAdd(&flag, 0) == 0) "
        "{}\natomicAdd(&flag, 1);";
    const Json rows = graded({{"waits.cu", "__device__ int flag;\n" + doubler(waits)}}, {"--time-limit", "1"});
    EXPECT_TRUE(fails_for(rows[0], "incomplete", {"n=100"}));
}

TEST_F(Grade, OneBadSubmissionCostsOnlyItsOwnRow) {
    std::string growing = "#define M0 0, 0, 0, 0, 0, 0, 0, 0\n";
    for (int i = 1; i <= 12; ++i)
        growing += fmt::format("#define M{0} M{1}, M{1}, M{1}, M{1}, M{1}, M{1}, M{1}, M{1}\n", i, i - 1);
    const std::string host_code =
        fmt::format("int made = fopen(\"{}\", \"w\") != 0;\nint main() {{ return made; }}\n", file("ran"));
    const Json rows = graded(
        {{"broken.cu", doubler("oops")},
         {"endless.cu", doubler("while (((volatile int*)in)[0] >= 0) {}")},
         {"prints.cu", doubler("while (n > 0) printf(\"again and again %d\\n\", i);")},
         {"large.cu", "__device__ char large[1900000000], more[1900000000];\n" + doubler("large[i] = more[i]++;")},
         {"growing.cu", growing + "int all[] = {M12};\n" + doubler()},
         {"grid.cu", doubler() + "//! grid: 2000000000\n"},
         {"binary.cu", std::string("\xFF\xFE_\0_\0", 6)},
         {"empty.cu", ""},
         {"host.cu", "#include <cstdio>\n" + doubler() + host_code}},
        {"--time-limit", "1"});
    EXPECT_TRUE(fails_for(rows[0], "compile-error", {"line 3", "broken.cu(3)", "oops"}));
    EXPECT_TRUE(fails_for(rows[1], "timeout"));
    EXPECT_TRUE(fails_for(rows[2], "timeout"));
    for (const int row : {3, 4}) EXPECT_TRUE(fails_for(rows[row], ""));
    EXPECT_TRUE(fails_for(rows[5], "launch", {"threads"}));
    EXPECT_TRUE(fails_for(rows[6], "submission", {"UTF-8"}));
    EXPECT_TRUE(fails_for(rows[7], "contract", {"twice(const int* in, int* out, int n)"}));
    EXPECT_TRUE(passes(rows[8]));
    EXPECT_FALSE(std::filesystem::exists(file("ran")));
    EXPECT_LT(rows.dump().size(), 20000);
}

TEST_F(Grade, ASubmissionReadsNoFileButItsOwn) {
    const std::string right = put("teacher/right.cu", "// secret\n" + doubler("int secret = 0; i += secret;")),
                      quoted = '"' + right + '"';
    std::filesystem::create_directories(file("class/linked"));
    std::filesystem::create_symlink(right, file("class/linked/twice.cu"));
    put("class/linked/notes.txt", "");
    put("class/zz_right.cu", doubler());
    const Words texts{"#include " + quoted,
                      "#include \"../teacher/right.cu\"",
                      "#include \"zz_right.cu\"",
                      "#include <../../../../../../../../../../../.." + right + ">",
                      "#define FILE " + quoted + "\n#include FILE",
                      "/* a\n*/ %: /* b */ inc\\ \nlude_next " + quoted,
                      "\xEF\xBB\xBF\xEF\xBB\xBF#include " + quoted,
                      "// a\r#import " + quoted,
                      "#line 1 " + quoted + "\noops",
                      "# 1 " + quoted + "\n#error",
                      "#define MARK #\nMARK include " + quoted,
                      "#define MARK #\nMARK 1 " + quoted + "\noops"};
    for (const std::string& text : texts)
        put(fmt::format("class/try{:02}.cu", &text - texts.data()), text + "\n//! block: 32\n");
    const Json rows = grade(exercise, {file("class"), "--feedback", file("pages")});
    ASSERT_EQ(rows.size(), texts.size() + 2);
    EXPECT_TRUE(fails_for(rows[0], "submission", {"no .cu file"}));
    for (std::size_t i = 1; i <= texts.size(); ++i)
        EXPECT_TRUE(fails_for(rows[i], "compile-error", {"a submission may"}));
    EXPECT_TRUE(passes(rows.back()));
    EXPECT_EQ(rows.dump().find("secret"), std::string::npos);
    for (const auto& page : std::filesystem::directory_iterator(file("pages")))
        EXPECT_EQ(read_file(page).find("secret"), std::string::npos) << page;
}

TEST_F(Grade, NamesInAZipReachNoOtherFolderAndStayText) {
    variables["TMPDIR"] = file("temporary");
    std::filesystem::create_directory(file("temporary"));
    const std::string zip = zipped("class.zip", {{"../../escaped.cu", doubler()},
                                                 {file("absolute.cu"), doubler()},
                                                 {"=cmd|' \",x.cu", doubler()},
                                                 {"<script>a.cu", "#error <img src=x onerror=alert(1)>\n"},
                                                 {"index.cu", doubler("if (i == 99) return;")},
                                                 {"vast.cu", std::string(50 << 20, ' ')}});
    const ProcessResult result = command({"grade", exercise, zip, put("=sum\n\x1b[2J.cu", doubler()), "--csv",
                                          file("marks.csv"), "--feedback", file("pages/all")});
    EXPECT_EQ(result.status, 1);
    EXPECT_TRUE(mentions(result.output, {"4 of 7 submissions passed", "vast.cu is larger than 1 MiB"}));
    EXPECT_EQ(result.output.find('\x1b'), std::string::npos);
    EXPECT_TRUE(std::filesystem::is_empty(file("temporary")));
    std::set<std::string> made;
    for (const auto& each : std::filesystem::directory_iterator(file(""))) made.insert(each.path().filename());
    EXPECT_EQ(made,
              (std::set<std::string>{"=sum\n\x1b[2J.cu", "class.zip", "marks.csv", "pages", "teacher", "temporary"}));

    const std::string csv = read_file(file("marks.csv"));
    EXPECT_EQ(std::ranges::count(csv, '\n'), 8);
    EXPECT_TRUE(
        mentions(csv, {"file,passed,score,max_score,reasons,\"n=1\"", "=cmd|' \"\",x.cu\",true,100,100,\"\",passed"}));
    int pages = 0;
    for (const auto& page : std::filesystem::directory_iterator(file("pages/all"))) {
        const std::string html = read_file(page);
        EXPECT_EQ(html.find("<script"), std::string::npos);
        EXPECT_EQ(html.find("<img src=x"), std::string::npos);
        pages += html.find("src=\"data:image/png;base64,") != std::string::npos;
    }
    EXPECT_EQ(pages, 7);
    EXPECT_TRUE(
        mentions(read_file(file("pages/all/index-2.html")), {"Not passed: 25 of 100", "out[99]", "Wrong, in red: 1"}));
}

TEST_F(Grade, ACellNeverBeginsAFormula) {
    grade::Row row{{.file = " =1+1.cu"}, {checks_of(read_exercise(exercise)), {{"@kind", 0, "words"}}}};
    EXPECT_TRUE(
        mentions(grade::csv_text(read_exercise(exercise), {&row, 1}), {"\"' =1+1.cu\",false,0,100,\"'@kind: words\""}));
}

TEST_F(Grade, GradescopeGetsResultsWhateverWasSent) {
    const auto results = [&] {
        static_cast<void>(command({"grade", exercise, file("submission"), "--gradescope", file("results.json")}));
        return Json::parse(read_file(file("results.json")));
    };
    put("submission/notes.txt", "");
    EXPECT_EQ(results().at("score"), 0);
    put("submission/help.h", "#define SKIP 70\n");
    put("submission/twice.cu", "#include \"help.h\"\n" + doubler("if (i == SKIP) return;"));
    const Json partly = results();
    EXPECT_EQ(partly.at("score"), 25);
    EXPECT_EQ(partly.at("tests")[0].at("status"), "passed");
    EXPECT_TRUE(mentions(partly.at("tests")[1].at("output").get<std::string>(), {"out[70]"}));
    put("submission/other.cu", doubler());
    EXPECT_TRUE(mentions(results().at("output").get<std::string>(), {"Send one"}));
}

TEST_F(Grade, AnotherSeedDefeatsAnswersLearntByHeart) {
    ASSERT_EQ(command({"exercise", exercise, "--handout", file("copy.exercise")}).status, 0);
    const Exercise copy = read_exercise(file("copy.exercise"));
    const auto* right = reinterpret_cast<const int*>(copy.answers->results[1].at("out").values.all().data());
    const Entries files{
        {"learnt.cu", fmt::format("__constant__ int learnt[] = {{{}}};\n", fmt::join(right, right + 100, ",")) +
                          replaced(doubler(), "in[i] + in[i]", "learnt[i]")}};
    EXPECT_TRUE(passes(graded(files)[0]));
    EXPECT_TRUE(fails_for(graded(files, {"--seed", "9"})[0], "wrong-result"));
}

TEST_F(Grade, TheTotalTimeLeavesARowForEach) {
    const std::string endless = doubler("while (((volatile int*)in)[0] >= 0) {}");
    const Json rows =
        graded({{"a.cu", endless}, {"b.cu", endless}, {"c.cu", endless}}, {"--time-limit", "500", "--total-time", "4"});
    ASSERT_EQ(rows.size(), 3);
    for (const Json& row : rows) EXPECT_TRUE(fails_for(row, "timeout", {"not graded"}));
}

TEST_F(Grade, BadUseIsRefusedAndCostsNothing) {
    const std::string work = put("class/one.cu", doubler());
    EXPECT_TRUE(refused({"grade", exercise, file("missing.cu")}, {"missing.cu"}));
    EXPECT_TRUE(refused({"grade", exercise, file("teacher")}, {"no .cu file"}));
    EXPECT_TRUE(refused({"grade", exercise, file("class"), "--csv", work}, {"would overwrite"}));
    EXPECT_TRUE(refused({"grade", exercise, work, "--csv", exercise}, {"would overwrite"}));
    EXPECT_EQ(read_file(work), doubler());
    variables["GRIDLENS_NVCC"] = "/none";
    const ProcessResult result = command({"grade", exercise, work});
    EXPECT_EQ(result.status, 2);
    EXPECT_TRUE(mentions(result.errors, {"nvcc was not found"}));
}

}  // namespace
}  // namespace gridlens::test
