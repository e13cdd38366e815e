#include <fmt/format.h>

#include <algorithm>

#include "cases.hpp"
#include "core/files.hpp"
#include "support/kernels.hpp"
#include "values.hpp"

// Each batch of cases is one kernel(in, out), with a thread for each input and eight bytes for each value.
namespace gridlens::differential {
namespace {

constexpr std::size_t cases_per_kernel = 32;
constexpr std::uint32_t block_threads = 256;
constexpr std::string_view source_names = "abce";

std::size_t input_index(std::size_t in_batch, std::size_t source) {
    return (in_batch * most_sources + source) * inputs_per_case;
}

std::string form_code(const Case& form, std::size_t in_batch) {
    std::string text = fmt::format("{{\nadd.u64 %at, %out, {};\n", 8 * in_batch * inputs_per_case);
    for (std::size_t k = 0; k < form.sources.size(); ++k) {
        const std::uint32_t bits = register_bits(form.sources[k]);
        text += fmt::format("ld.global.u64 %word, [%in+{}];\n", 8 * input_index(in_batch, k));
        text += bits == 1 ? fmt::format(".reg .pred %{0}; setp.ne.u64 %{0}, %word, 0;\n", source_names[k])
                          : fmt::format(".reg .b{1} %{0}; cvt.u{1}.u64 %{0}, %word;\n", source_names[k], bits);
    }
    const std::uint32_t bits = register_bits(form.result);
    text += bits == 1 ? fmt::format(".reg .pred %d;\n{}\nselp.u64 %word, 1, 0, %d;", form.code)
                      : fmt::format(".reg .b{0} %d;\n{1}\ncvt.u64.u{0} %word, %d;", bits, form.code);
    return text + "\nst.global.u64 [%at], %word;\n}\n";
}

std::string forms_ptx(std::span<const Case> batch) {
    std::string text = fmt::format(R"(.version 8.0
.target sm_90
.address_size 64
.visible .entry batch_0_(.param .u64 in, .param .u64 out) {{
.reg .b64 %in, %out, %at, %word;
.reg .b32 %i, %block, %own;
.reg .pred %p;
.shared .align 8 .b8 cells[{1}];
mov.u32 %i, %tid.x; mov.u32 %block, %ctaid.x;
mov.u32 %own, cells; mad.lo.u32 %own, %i, 8, %own;
mad.lo.u32 %i, %block, {0}, %i;
ld.param.u64 %in, [in]; mad.wide.u32 %in, %i, 8, %in;
ld.param.u64 %out, [out]; mad.wide.u32 %out, %i, 8, %out;
)",
                                   block_threads, 8 * block_threads);
    for (std::size_t i = 0; i < batch.size(); ++i) text += form_code(batch[i], i);
    return text + "ret;\n}\n";
}

/// All batches in one source, since starting the compiler is what takes time.
std::string compiled_ptx(std::span<const Case> cases) {
    std::string text = read_file(test::test_file("differential/prelude.cu"));
    for (const Case& test_case : cases) text += test_case.definition;
    for (std::size_t i = 0; i < cases.size(); ++i) {
        const std::size_t in_batch = i % cases_per_kernel;
        if (in_batch == 0) {
            text += fmt::format(
                "\nextern \"C\" __global__ void batch_{}_(const u64* in, u64* out) {{\n"
                "const u32 i = blockIdx.x * blockDim.x + threadIdx.x;\n",
                i);
        }
        text += "{ ";
        for (std::size_t k = 0; k < cases[i].sources.size(); ++k) {
            text += fmt::format("auto {} = reinterpret<{}>(in[i + {}]); ", source_names[k], cases[i].sources[k],
                                input_index(in_batch, k));
        }
        text += fmt::format("out[i + {}] = reinterpret<u64, {}>({}); }}\n", in_batch * inputs_per_case, cases[i].result,
                            cases[i].code);
        if (in_batch + 1 == cases_per_kernel || i + 1 == cases.size()) text += "}\n";
    }
    return test::ptx_of(text, false, {"-fmad=false"});
}

}  // namespace

std::vector<Answers> run_cases(Engine& engine, Family family, std::span<const Case> cases, std::uint32_t seed) {
    const bool forms = family == Family::forms;
    const std::string compiled = forms ? "" : compiled_ptx(cases);
    std::vector<Answers> answers;
    for (std::size_t first = 0; first < cases.size(); first += cases_per_kernel) {
        const auto batch = cases.subspan(first, std::min(cases_per_kernel, cases.size() - first));
        std::vector<std::uint64_t> inputs;
        for (const Case& test_case : batch) std::ranges::copy(inputs_of(test_case, seed), std::back_inserter(inputs));
        const Layout results{Scalar::u64, {inputs_per_case, static_cast<std::uint32_t>(batch.size())}};
        const Job job =
            test::make_job(forms ? forms_ptx(batch) : compiled, {{inputs_per_case / block_threads}, {block_threads}},
                           {test::buffer("in", Scalar::u64, inputs), test::buffer("out", results)},
                           fmt::format("batch_{}_", forms ? 0 : first));
        Progress progress;
        const Capture capture = engine.run(job, progress);
        if (!capture.faults.empty()) throw Error(capture.faults.front().message);
        const auto values = test::values_of<std::uint64_t>(capture, "out");
        for (auto row = values.begin(); row != values.end(); row += inputs_per_case)
            answers.emplace_back(row, row + inputs_per_case);
    }
    return answers;
}

}  // namespace gridlens::differential
