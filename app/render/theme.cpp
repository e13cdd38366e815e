#include "render/theme.hpp"

namespace gridlens::render {

const Theme dark_theme{.window = rgb(0x0d1015),
                       .panel = rgb(0x191d25),
                       .canvas = rgb(0x11141a),
                       .field = rgb(0x272d39),
                       .border = rgb(0x313846),
                       .text = rgb(0xe6eaf1),
                       .muted = rgb(0x9aa4b6),
                       .accent = rgb(0x6cb2ff),
                       .good = rgb(0x62c9a0),
                       .warning = rgb(0xf2b84b),
                       .error = rgb(0xff7b86),
                       .unwritten = rgb(0x47232e),
                       .keyword = rgb(0xc7a2f7),
                       .builtin = rgb(0x6cc6ff),
                       .number = rgb(0xf2b87b)};

const Theme light_theme{.window = rgb(0xdde1e8),
                        .panel = rgb(0xf5f6f9),
                        .canvas = rgb(0xffffff),
                        .field = rgb(0xe4e8ef),
                        .border = rgb(0xcbd1db),
                        .text = rgb(0x1b212c),
                        .muted = rgb(0x586275),
                        .accent = rgb(0x1766cf),
                        .good = rgb(0x11795a),
                        .warning = rgb(0x9a6200),
                        .error = rgb(0xc4263b),
                        .unwritten = rgb(0xf6d5da),
                        .keyword = rgb(0x7a3cc2),
                        .builtin = rgb(0x0b69b5),
                        .number = rgb(0xa85408)};

const Theme contrast_dark_theme{.window = rgb(0x3c4350),
                                .panel = rgb(0x000000),
                                .canvas = rgb(0x0b0d11),
                                .field = rgb(0x262b35),
                                .border = rgb(0x79839a),
                                .text = rgb(0xffffff),
                                .muted = rgb(0xcfd6e3),
                                .accent = rgb(0x7fc4ff),
                                .good = rgb(0x5fe6ad),
                                .warning = rgb(0xffd04d),
                                .error = rgb(0xff8f98),
                                .unwritten = rgb(0x5c2432),
                                .keyword = rgb(0xdfc2ff),
                                .builtin = rgb(0x7fd4ff),
                                .number = rgb(0xffcf8f)};

const Theme contrast_light_theme{.window = rgb(0xc3c9d4),
                                 .panel = rgb(0xffffff),
                                 .canvas = rgb(0xf4f6f9),
                                 .field = rgb(0xdfe4ec),
                                 .border = rgb(0x6b7488),
                                 .text = rgb(0x000000),
                                 .muted = rgb(0x2c3442),
                                 .accent = rgb(0x0044b3),
                                 .good = rgb(0x005c3f),
                                 .warning = rgb(0x7a4700),
                                 .error = rgb(0xa80019),
                                 .unwritten = rgb(0xf3c2ca),
                                 .keyword = rgb(0x5a14a8),
                                 .builtin = rgb(0x004a8f),
                                 .number = rgb(0x7f3800)};

}  // namespace gridlens::render
