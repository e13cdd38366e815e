#include "desktop/headless.hpp"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <array>

#include "core/error.hpp"
#include "render/gl.hpp"

namespace gridlens::desktop {

HeadlessContext::HeadlessContext() {
    std::array<EGLDeviceEXT, 16> devices{};
    EGLint count = 0;
    const auto query = reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
    if (query) query(devices.size(), devices.data(), &count);

    constexpr std::array attributes{
        EGL_CONTEXT_MAJOR_VERSION,           3,       EGL_CONTEXT_MINOR_VERSION, 3, EGL_CONTEXT_OPENGL_PROFILE_MASK,
        EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE};
    for (EGLint i = 0; i < count; ++i) {
        display_ = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[i], nullptr);
        if (!eglInitialize(display_, nullptr, nullptr) || !eglBindAPI(EGL_OPENGL_API)) continue;
        context_ = eglCreateContext(display_, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes.data());
        if (context_ && eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_)) {
            render::load_opengl([](const char* name) { return reinterpret_cast<void*>(eglGetProcAddress(name)); });
            return;
        }
        eglTerminate(display_);
    }
    throw Error(
        "no OpenGL 3.3 driver answers through EGL; on Debian or Ubuntu: sudo apt-get install libegl-mesa0 "
        "libgl1-mesa-dri");
}

HeadlessContext::~HeadlessContext() {
    eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(display_, context_);
}

}  // namespace gridlens::desktop
