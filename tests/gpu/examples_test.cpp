#include "setup/examples.hpp"
#include "probes_fixture.hpp"
#include "run/runner.hpp"

namespace gridlens::test {
namespace {

TEST_P(Probes, RecordEveryExampleAsTheEmulatorDoes) {
    Runner runner;
    Progress progress;
    ASSERT_FALSE(examples().empty());
    for (const Example& example : examples()) {
        SCOPED_TRACE(example.name);
        Job job = *runner.run({.source = example.name, .engine = EngineChoice::emulator}, progress).job;
        job.time_limit_s = 1000;
        run_and_compare(job, Values::may_differ);
    }
}

}  // namespace
}  // namespace gridlens::test
