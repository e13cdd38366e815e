#include "run/capture_cache.hpp"

#include "engine/program_file.hpp"

namespace gridlens {

std::shared_ptr<const RecordedLaunch> CaptureCache::launch(const Setup& setup) {
    const std::filesystem::path file = setup.source.file();
    if (const FileStamp stamp = stamp_of(file); file != file_ || stamp != stamp_) {
        const auto program = load_program(file);
        if (program) {
            first_ = program->kept_launches().front();
        } else {
            const auto [capture, analysis] = load_capture(file);
            first_ =
                std::make_shared<const RecordedLaunch>(RecordedLaunch{.capture = capture, .saved_analysis = analysis});
        }
        program_ = program;
        file_ = file;
        stamp_ = stamp;
    }
    return setup.launch == 0 ? first_ : launch_numbered(program_.get(), setup.launch);
}

}  // namespace gridlens
