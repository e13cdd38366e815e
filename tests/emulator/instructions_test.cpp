#include <fmt/format.h>

#include <bit>

#include "fixture.hpp"
#include "ptx/parse.hpp"

namespace gridlens::test {
namespace {

using u64 = std::uint64_t;

/// PTX that reads its inputs from registers 1 to 3 and writes register 0, of 16 (%h), 32 (%r) or 64 bits (%d), or %p0.
/// [%cell] is a word of global memory that starts as input 1.
struct Case {
    const char* code;
    std::array<u64, 3> inputs;
    u64 expected;
};

constexpr u64 f(float value) { return std::bit_cast<std::uint32_t>(value); }
constexpr u64 d(double value) { return std::bit_cast<u64>(value); }
constexpr u64 ones = ~u64{0}, word_ones = 0xffff'ffff, word_min = 0x8000'0000, wide_min = u64{1} << 63;
constexpr u64 some_nan = 0xffc0'1234, gpu_nan = 0x7fff'ffff, infinity = 0x7f80'0000;

std::string kernel_of(std::span<const Case> cases) {
    std::string body;
    for (std::size_t i = 0; i < cases.size(); ++i) {
        for (int n = 1; n <= 3; ++n) {
            body += fmt::format("ld.global.u64 %d{0}, [%in+{1}]; cvt.u32.u64 %r{0}, %d{0}; cvt.u16.u64 %h{0}, %d{0};\n",
                                n, (3 * i + n - 1) * 8);
        }
        // Lanes 0 and 1 first, while the others rest, and then all together.
        const std::string run = fmt::format("st.global.u64 [%cell], %d1;\n{};\n", cases[i].code);
        body += fmt::format(R"(mov.b64 %d0, 0; mov.b32 %r0, 0; mov.b16 %h0, 0; mov.pred %p0, 0;
            @%rests bra skip{0}; {1} skip{0}: @%again bra all{0}; bra keep{0}; all{0}: {1} keep{0}:
            cvt.u64.u32 %t, %r0; or.b64 %d0, %d0, %t; cvt.u64.u16 %t, %h0; or.b64 %d0, %d0, %t;
            selp.b64 %t, 1, 0, %p0; or.b64 %d0, %d0, %t; st.global.u64 [%out+{2}], %d0;
            )",
                            i, run, (i + 1) * 64 * 8);
    }
    return R"(.version 8.7
        .target sm_90
        .address_size 64
        .entry cases(.param .u64 in, .param .u64 out) {
        .reg .b64 %d<4>, %in, %out, %cell, %t; .reg .b32 %r<4>, %id, %w; .reg .b16 %h<4>; .reg .pred %p<2>, %rests, %again;
        ld.param.u64 %in, [in]; ld.param.u64 %out, [out];
        mov.u32 %id, %tid.x; mad.wide.u32 %out, %id, 8, %out; mov.b64 %cell, %out;
        setp.ge.u32 %rests, %id, 2; setp.ge.u32 %again, %id, 32;
        )" +
           body + "ret; }";
}

void check(const std::vector<Case>& cases) {
    std::vector<u64> inputs;
    for (const Case& one : cases) inputs.insert(inputs.end(), one.inputs.begin(), one.inputs.end());
    const Layout results{Scalar::u64, {64, static_cast<std::uint32_t>(cases.size() + 1)}};
    const Capture capture =
        emulate(make_job(kernel_of(cases), {{1}, {64}}, {buffer("in", Scalar::u64, inputs), buffer("out", results)}));
    ASSERT_TRUE(capture.faults.empty());
    const std::vector<u64> out = values_of<u64>(capture, "out");
    for (std::size_t i = 0; i < cases.size(); ++i) {
        const u64* row = &out[(i + 1) * 64];
        const Case& one = cases[i];
        EXPECT_EQ(fmt::format("{:x} {:x} {:x}", row[1], row[2], row[63]), fmt::format("{0:x} 0 {0:x}", one.expected))
            << fmt::format("{} of {:x}, {:x}, {:x}", one.code, one.inputs[0], one.inputs[1], one.inputs[2]);
    }
}

TEST(Instructions, Integers) {
    check({
        {"add.sat.s32 %r0, %r1, %r2", {0x7fff'ffff, 1}, 0x7fff'ffff},
        {"sub.sat.s32 %r0, %r1, %r2", {word_min, 1}, word_min},
        {"add.s16x2 %r0, %r1, %r2", {0x0001'ffff, 0x0002'0001}, 0x0003'0000},
        {"max.s16x2.relu %r0, %r1, %r2", {0xfffe'0005, 0xffff'8000}, 5},
        {"add.cc.u32 %w, %r1, %r2; addc.u32 %r0, %r3, 0", {word_ones, 1, 7}, 8},
        {"sub.cc.u64 %t, %d1, %d2; subc.u64 %d0, %d3, 0", {0, 1, 7}, 6},
        {"mad.lo.cc.u32 %w, %r1, %r2, %r3; madc.hi.u32 %r0, %r1, %r2, 0", {word_ones, word_ones, word_ones}, word_ones},
        {"mul.hi.s16 %h0, %h1, %h2", {0x8000, 0x7fff}, 0xc000},
        {"mul.wide.s16 %r0, %h1, %h2", {0xffff, 2}, 0xffff'fffe},
        {"mul.hi.u32 %r0, %r1, %r2", {word_ones, word_ones}, 0xffff'fffe},
        {"mul.hi.s64 %d0, %d1, %d2", {wide_min, 2}, ones},
        {"mad.wide.s32 %d0, %r1, %r2, %d3", {word_ones, 4, 1}, ones - 2},
        {"mul24.hi.s32 %r0, %r1, %r2", {0x1280'0000, 0x100}, 0xffff'8000},
        {"div.s32 %r0, %r1, %r2", {word_min, word_ones}, word_min},
        {"div.s32 %r0, %r1, %r2", {word_ones - 6, 2}, word_ones - 2},
        {"div.u32 %r0, %r1, %r2", {word_ones, 1}, word_ones},
        {"div.u32 %r0, %r1, %r2", {5, 0}, word_ones},
        {"rem.s32 %r0, %r1, %r2", {word_ones - 6, 2}, word_ones},
        {"rem.u32 %r0, %r1, %r2", {word_ones - 1, word_ones}, word_ones - 1},
        {"div.s64 %d0, %d1, %d2", {wide_min, ones}, wide_min},
        {"rem.s16 %h0, %h1, %h2", {0xfff9, 4}, 0xfffd},
        {"abs.s32 %r0, %r1", {word_min}, word_min},
        {"abs.s16 %h0, %h1", {0xfffb}, 5},
        {"min.u64 %d0, %d1, %d2", {ones, 3}, 3},
        {"sad.s32 %r0, %r1, %r2, %r3", {word_ones, 4, 10}, 15},
        {"dp4a.s32.u32 %r0, %r1, %r2, %r3", {0x0102'03ff, 0x0101'01ff, 1000}, 751},
        {"dp2a.hi.u32.s32 %r0, %r1, %r2, %r3", {0x0002'0003, 0xff04'0000, 1}, 11},
        {"vabsdiff4.u32.u32.u32 %r0, %r1, %r2, %r3", {0x00ff'1020, 0xff00'2010}, 0xffff'1010},
        {"vabsdiff2.u32.s32.s32.add %r0, %r1, %r2, %r3", {0x8000'0001, 0x7fff'ffff, 1}, 0x1'0002},
        {"setp.lt.s16 %p0, %h1, %h2", {0x8000, 1}, 1},
        {"setp.hs.u64 %p0, %d1, %d2", {wide_min, 1}, 1},
        {"setp.ne.u32 %p1, %r3, 0; setp.eq.or.u32 %p1|%p0, %r1, %r2, !%p1", {1, 1, 1}, 0},
        {"set.le.f32.s32 %r0, %r1, %r2", {word_ones, 0}, f(1)},
        {"slct.b32.s32 %r0, %r1, %r2, %r3", {1, 2, word_ones}, 2},
    });
}

TEST(Instructions, Bits) {
    check({
        {"shl.b32 %r0, %r1, %r2", {1, 32}, 0},
        {"shl.b64 %d0, %d1, %r2", {1, 63}, wide_min},
        {"shr.s32 %r0, %r1, %r2", {word_min, 200}, word_ones},
        {"shr.u64 %d0, %d1, %r2", {ones, 64}, 0},
        {"shr.s16 %h0, %h1, %r2", {0x8000, 3}, 0xf000},
        {"shf.l.wrap.b32 %r0, %r1, %r2, %r3", {0xa000'0000, 1, 36}, 0x1a},
        {"shf.r.clamp.b32 %r0, %r1, %r2, %r3", {1, 2, 36}, 2},
        {"lop3.b32 %r0, %r1, %r2, %r3, 0xca", {0xff00, 0x1234, 0x5678}, 0x1278},
        {"cnot.b16 %h0, %h1", {0x1'0000}, 1},
        {"popc.b64 %r0, %d1", {ones}, 64},
        {"clz.b32 %r0, %r1", {0}, 32},
        {"bfind.s32 %r0, %r1", {word_ones}, word_ones},
        {"bfind.shiftamt.u64 %r0, %d1", {16}, 59},
        {"brev.b32 %r0, %r1", {0x0000'0013}, 0xc800'0000},
        {"bfe.s32 %r0, %r1, %r2, %r3", {0x0000'0a00, 8, 4}, 0xffff'fffa},
        {"bfe.u64 %d0, %d1, %r2, %r3", {ones, 60, 20}, 15},
        {"bfi.b32 %r0, %r1, %r2, %r3, 8", {0xab, 0x1111'1111, 28}, 0xb111'1111},
        {"bmsk.clamp.b32 %r0, %r1, %r2", {28, 40}, 0xf000'0000},
        {"szext.wrap.s32 %r0, %r1, %r2", {0x1c, 3}, 0xffff'fffc},
        {"fns.b32 %r0, %r1, %r2, %r3", {0xaaaa'aaaa, 3, 2}, 5},
        {"prmt.b32 %r0, %r1, %r2, %r3", {0x3322'1180, 0x7766'5544, 0x7184}, 0x7711'ff44},
        {"prmt.b32.b4e %r0, %r1, %r2, %r3", {0x3322'1100, 0x7766'5544, 1}, 0x6677'0011},
        {"mov.b64 %d0, {%h1, %h2, %h3, %h1}", {0x1'0001, 2, 3}, 0x0001'0003'0002'0001},
        {"mov.b64 {%h1, %h2, %h0, %h3}, %d1", {0x0004'0003'0002'0001}, 3},
    });
}

TEST(Instructions, Reals) {
    check({
        {"add.rp.f32 %r0, %r1, %r2", {f(1), f(1e-20F)}, f(1) + 1},
        {"sub.rm.f32 %r0, %r1, %r2", {f(1), f(1)}, f(-0.0F)},
        {"mul.rz.f32 %r0, %r1, %r2", {f(1e30F), f(1e30F)}, infinity - 1},
        {"add.f32 %r0, %r1, %r2", {some_nan, f(1)}, gpu_nan},
        {"add.ftz.f32 %r0, %r1, %r2", {1, 1}, 0},
        {"add.sat.f32 %r0, %r1, %r2", {some_nan, 0}, 0},
        {"fma.rn.f32 %r0, %r1, %r1, %r2", {f(1 + 0x1p-12F), f(-1 - 0x1p-11F)}, f(0x1p-24F)},
        {"fma.rm.f64 %d0, %d1, %d2, %d3", {d(-1e-30), d(1e-30), d(1)}, d(1) - 1},
        {"div.rz.f32 %r0, %r1, %r2", {f(1), f(3)}, f(1.0F / 3) - 1},
        {"div.approx.f32 %r0, %r1, %r2", {f(8), f(0x1p127F)}, 0},
        {"sqrt.rp.f64 %d0, %d1", {d(4) + 1}, d(2) + 1},
        {"rcp.rn.f32 %r0, %r1", {f(-0.0F)}, infinity | word_min},
        {"rsqrt.approx.ftz.f64 %d0, %d1", {d(16) + 5}, d(0.25)},
        {"ex2.approx.ftz.f32 %r0, %r1", {f(-130)}, 0},
        {"min.f32 %r0, %r1, %r2", {f(0), f(-0.0F)}, f(-0.0F)},
        {"max.f64 %d0, %d1, %d2", {d(-0.0), d(0)}, 0},
        {"max.f32 %r0, %r1, %r2", {some_nan, f(-2)}, f(-2)},
        {"min.NaN.f32 %r0, %r1, %r2", {f(1), some_nan}, gpu_nan},
        {"max.xorsign.abs.f32 %r0, %r1, %r2", {f(-3), f(2)}, f(-3)},
        {"copysign.f64 %d0, %d1, %d2", {d(-1), d(5)}, d(-5)},
        {"setp.ne.f32 %p0, %r1, %r2", {some_nan, 0}, 0},
        {"setp.ltu.f64 %p0, %d1, %d2", {ones, 0}, 1},
        {"testp.subnormal.f32 %p0, %r1", {1}, 1},
        {"add.f16 %h0, %h1, %h2", {0x3c01, 0x1000}, 0x3c02},
        {"mul.f16x2 %r0, %r1, %r2", {0x7bff'0001, 0x4000'3800}, 0x7c00'0000},
        {"fma.rn.relu.f16 %h0, %h1, %h2, %h3", {0xbc00, 0x4000, 0x3c00}, 0},
        {"sub.f16 %h0, %h1, %h2", {0x7c00, 0x7c00}, 0x7fff},
        {"fma.rn.bf16 %h0, %h1, %h2, %h3", {0x3fc0, 0x3f81, 0x8001}, 0x3fc1},
        {"set.gt.f16x2.f16x2 %r0, %r1, %r2", {0x4000'0000, 0x3c00'3c00}, 0x3c00'0000},
        {"setp.lt.bf16x2 %p1|%p0, %r1, %r2", {0xbf80'3f80, 0}, 1},
    });
}

TEST(Instructions, Conversions) {
    check({
        {"cvt.s64.s8 %d0, %r1", {0x180}, ones - 127},
        {"cvt.u16.s8 %r0, %r1", {0x80}, 0xff80},
        {"cvt.sat.u8.s32 %r0, %r1", {300}, 255},
        {"cvt.sat.s32.u64 %r0, %d1", {ones}, 0x7fff'ffff},
        {"cvt.pack.sat.u8.s32.b32 %r0, %r1, %r2, %r3", {300, word_ones, 0xabcd}, 0xabcd'ff00},
        {"cvt.rz.f32.u32 %r0, %r1", {word_ones}, f(0x1p32F) - 1},
        {"cvt.rm.f32.u32 %r0, %r1", {0}, 0},
        {"cvt.rp.f32.u32 %r0, %r1", {0x8000'0001}, f(0x1p31F) + 1},
        {"cvt.rm.f64.u64 %d0, %d1", {ones}, d(0x1p64) - 1},
        {"cvt.rn.f16.s32 %h0, %r1", {2049}, 0x6800},
        {"cvt.rn.bf16.u64 %h0, %d1", {0x8080'0000'0000'0001}, 0x5f01},
        {"cvt.rni.s32.f32 %r0, %r1", {f(2.5F)}, 2},
        {"cvt.rmi.s32.f32 %r0, %r1", {f(-0.5F)}, word_ones},
        {"cvt.rzi.s32.f32 %r0, %r1", {f(3e9F)}, 0x7fff'ffff},
        {"cvt.rzi.u32.f32 %r0, %r1", {f(3e9F)}, 3'000'000'000},
        {"cvt.rzi.u32.f32 %r0, %r1", {f(-7)}, 0},
        {"cvt.rzi.s32.f32 %r0, %r1", {some_nan}, 0},
        {"cvt.rzi.s32.f64 %r0, %d1", {ones}, word_min},
        {"cvt.rpi.u64.f64 %d0, %d1", {d(1e30)}, ones},
        {"cvt.rzi.u8.f32 %r0, %r1", {f(256)}, 255},
        {"cvt.rpi.f32.f32 %r0, %r1", {f(-0.5F)}, f(-0.0F)},
        {"cvt.rz.f32.f64 %r0, %d1", {d(1e300)}, infinity - 1},
        {"cvt.rn.f16.f32 %h0, %r1", {f(65520)}, 0x7c00},
        {"cvt.rz.f16.f32 %h0, %r1", {f(1e9F)}, 0x7bff},
        {"cvt.rp.f16.f64 %h0, %d1", {1}, 1},
        {"cvt.rn.bf16x2.f32 %r0, %r1, %r2", {f(1), f(-2)}, 0x3f80'c000},
        {"cvt.f32.f16 %r0, %h1", {0x8001}, f(-0x1p-24F)},
        {"cvt.rna.tf32.f32 %r0, %r1", {f(1) + 0x1000}, f(1) + 0x2000},
        {"cvt.rn.satfinite.e4m3x2.f32 %h0, %r1, %r2", {f(1e6F), f(-1)}, 0x7eb8},
        {"cvt.rn.f16x2.e5m2x2 %r0, %h1", {0x3cc0}, 0x3c00'c000},
    });
}

TEST(Instructions, Memory) {
    check({
        {"ld.global.s8 %d0, [%cell+1]", {0x8000}, ones - 127},
        {"ld.v4.u16 {%h1, %h2, %h0, %h3}, [%cell]", {0x0004'0003'0002'0001}, 3},
        {"st.v2.u8 [%cell+2], {%h2, %h3}; ld.u64 %d0, [%cell]", {ones, 1, 2}, 0xffff'ffff'0201'ffff},
        {"atom.add.u32 %r0, [%cell], %r2", {5, 1}, 5},
        {"red.min.s32 [%cell], %r2; ld.u64 %d0, [%cell]", {5, word_ones}, word_ones},
        {"red.max.u64 [%cell], %d2; ld.u64 %d0, [%cell]", {5, ones}, ones},
        {"red.inc.u32 [%cell], %r2; ld.u32 %r0, [%cell]", {5, 5}, 0},
        {"red.dec.u32 [%cell], %r2; ld.u32 %r0, [%cell]", {0, 9}, 9},
        {"atom.cas.b16 %h1, [%cell+2], %h2, %h3; ld.u32 %r0, [%cell]", {0x8001'0002, 0x8001, 7}, 0x0007'0002},
        {"red.global.add.f32 [%cell], %r2; ld.u32 %r0, [%cell]", {1, 1}, 0},
        {"red.add.f64 [%cell], %d2; ld.u64 %d0, [%cell]", {d(1), d(2)}, d(3)},
        {"red.add.noftz.f16x2 [%cell], %r2; ld.u32 %r0, [%cell]", {0x3c00'4000, 0x3c00'4000}, 0x4000'4400},
        {"red.global.add.v2.f32 [%cell], {%r2, %r3}; ld.u64 %d0, [%cell]", {f(1), f(1), f(4)}, f(4) << 32 | f(2)},
        {"isspacep.global %p0, %cell", {}, 1},
    });
}

TEST(Instructions, FormsThatAreNotKnownAreRefused) {
    const auto run = [](const std::string& code) {
        Job job = make_job(kernel_of({}), {{1}, {1}}, {ints("in", 1), ints("out", 1)});
        std::string ptx = job.kernel.ptx;
        job.module = std::make_shared<const ptx::Module>(ptx::parse(ptx.insert(ptx.rfind("ret;"), code)));
        return [=] { return emulate(job); };
    };
    EXPECT_TRUE(refuses(run("wgmma.fence.sync.aligned;"), {"test.cu:9:", "'wgmma.fence.sync.aligned'"}));
    EXPECT_TRUE(refuses(run("add.novel.s32 %r0, %r1, %r2;"), {"'add.novel.s32'"}));
    EXPECT_TRUE(refuses(run("add.s32 %r0, %r1;"), {"too few operands"}));
    EXPECT_TRUE(refuses(run("add.s32 %r0, %r1, %p1;"), {"do not fit"}));
    EXPECT_TRUE(refuses(run("bra nowhere;"), {"'nowhere' is not declared"}));
}

}  // namespace
}  // namespace gridlens::test
