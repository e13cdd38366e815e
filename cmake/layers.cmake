# Makes `target` a precompiled header of the standard library, fmt and the further HEADERS, for others to use.
function(gridlens_precompiled target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "HEADERS;LINK")
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/empty.cpp CONTENT "")
    add_library(${target} OBJECT ${PROJECT_BINARY_DIR}/empty.cpp)
    target_link_libraries(${target} PRIVATE fmt::fmt Threads::Threads ${arg_LINK})
    set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    target_precompile_headers(${target} PRIVATE <algorithm> <array> <atomic> <bit> <charconv> <chrono> <cmath> <cstring>
        <deque> <filesystem> <functional> <map> <memory> <mutex> <optional> <ranges> <set> <span> <stop_token> <string>
        <thread> <variant> <vector> <fmt/format.h> <fmt/ranges.h> ${arg_HEADERS})
endfunction()
gridlens_precompiled(gridlens_headers)
gridlens_precompiled(gridlens_vector_headers)
if(NOT GRIDLENS_SANITIZE)
    set(vector_level -O3)
endif()
target_compile_options(gridlens_vector_headers PRIVATE ${vector_level})

# For a layer with loops that must be vectorised. A precompiled header holds for one level of optimisation.
function(gridlens_vectorise target)
    target_compile_options(${target} PRIVATE ${vector_level})
    set_target_properties(${target} PROPERTIES PRECOMPILE_HEADERS_REUSE_FROM gridlens_vector_headers)
    add_dependencies(${target} gridlens_vector_headers)
endfunction()

# Compiles the sources of each folder as one translation unit. Most of a file's time goes to the headers and templates
# that it shares with its neighbours, so names in anonymous namespaces must be unique within a folder.
function(gridlens_by_folder target)
    get_target_property(sources ${target} SOURCES)
    foreach(source ${sources})
        cmake_path(ABSOLUTE_PATH source NORMALIZE)
        cmake_path(GET source PARENT_PATH folder)
        cmake_path(GET folder FILENAME folder)
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
    endforeach()
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
endfunction()

# Makes the calling folder the library gridlens_NAME; the arguments are the libraries it may use.
#
# A layer's headers are reachable only through a link in its own include folder, so including a layer that is not
# among the dependencies fails to compile. What differs between platforms lies in subfolders called linux, windows, web,
# native (all but a browser) or posix (all but Windows), of which only those in `platform_folders` are compiled.
function(gridlens_layer)
    cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME name)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
    foreach(folder linux windows web native posix)
        if(NOT folder IN_LIST platform_folders)
            list(FILTER sources EXCLUDE REGEX "(^|/)${folder}/")
        endif()
    endforeach()
    add_library(gridlens_${name} STATIC ${sources})
    gridlens_by_folder(gridlens_${name})
    target_precompile_headers(gridlens_${name} REUSE_FROM gridlens_headers)
    set(headers ${PROJECT_BINARY_DIR}/layers/${name})
    file(MAKE_DIRECTORY ${headers})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${headers}/${name} SYMBOLIC)
    target_include_directories(gridlens_${name} PUBLIC ${headers})
    target_link_libraries(gridlens_${name} PUBLIC ${ARGN})
endfunction()

# The layers toolchain, gpu and runtime define functions that engine/ declares. This makes `target` stand for one
# choice of them, with absent/ in place of the rest; a program links one such target, and no layer does.
function(gridlens_parts target)
    add_library(${target} INTERFACE)
    foreach(part toolchain gpu runtime)
        if(NOT part IN_LIST ARGN)
            set(part absent_${part})
        endif()
        target_sources(${target} INTERFACE $<TARGET_OBJECTS:gridlens_${part}>)
        target_link_libraries(${target} INTERFACE gridlens_${part})
    endforeach()
endfunction()
