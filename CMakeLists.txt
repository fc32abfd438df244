cmake_minimum_required(VERSION 4.4)
project(headlight VERSION 0.2.0 DESCRIPTION "Headless batch renderer for meshes and lighting studies" LANGUAGES C CXX)

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "headlight needs GCC 16, and ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_VERSION}. "
    "Remove ${PROJECT_BINARY_DIR} and run scripts/build.sh.")
endif()

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 23)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

option(HEADLIGHT_FUZZERS "Build the libFuzzer targets (needs Clang)" OFF)
option(HEADLIGHT_UNITY "Compile each folder of src/ as one unit, which is far quicker" ON)

include(cmake/dependencies.cmake)
include(cmake/embed.cmake)

# No fused multiply-add, so that geometry is the same on every processor. No errno from sqrt, so it
# inlines, and no floating-point traps, so that loops with comparisons vectorise.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -ffp-contract=off -fno-math-errno -fno-trapping-math)

# Debian's libstdc++ is older than the compiler's, so the programs hold their own. It is kept hidden from the
# libraries that they load, which use Debian's. Clang's sanitizers need the shared one.
add_link_options("$<$<CXX_COMPILER_ID:GNU>:-static-libstdc++;LINKER:--exclude-libs,libstdc++.a>")

include_directories(src)
add_compile_definitions(HEADLIGHT_VERSION="${PROJECT_VERSION}")

file(GLOB_RECURSE built_in CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} shaders/* configs/preview*.json
  configs/showcase.json configs/drawing.json configs/dataset.json)
set(studio_atlas ${PROJECT_BINARY_DIR}/studio.atlas)
embed_files(embedded_files.c ${built_in} src/report/report.html font=${HEADLIGHT_FONT} studio=${studio_atlas})
add_library(embedded_objects OBJECT ${PROJECT_BINARY_DIR}/embedded_files.c ${studio_atlas})

# What it takes to prefilter the studio, which the build does once. The program has the same objects.
set(studio_sources base/threads image/image image/mipmap render/environment/prefilter render/environment/studio)
list(TRANSFORM studio_sources REPLACE ".+" "${PROJECT_SOURCE_DIR}/src/\\0.cpp")
add_library(studio_objects OBJECT ${studio_sources})
target_link_libraries(studio_objects PUBLIC headlight_dependencies)
add_executable(bake_studio src/render/environment/bake_studio.cpp)
target_link_libraries(bake_studio PRIVATE studio_objects)
add_custom_command(OUTPUT ${studio_atlas} COMMAND bake_studio ${studio_atlas} DEPENDS bake_studio)

# Little of a run is spent in these. At -O3 they take twice as long to compile, and run no faster.
file(GLOB unhurried CONFIGURE_DEPENDS src/format/*.cpp src/report/*.cpp src/plan/*.cpp src/run/*.cpp src/gl/*.cpp
  src/render/shader/*.cpp src/render/relight/*.cpp src/mesh/readers/gltf/json_view.cpp)
add_library(unhurried_objects OBJECT ${unhurried})
target_link_libraries(unhurried_objects PRIVATE headlight_dependencies)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
list(FILTER sources EXCLUDE REGEX "/src/cli/|/bake_studio.cpp$")
list(REMOVE_ITEM sources ${studio_sources} ${unhurried})
add_library(headlight_core STATIC ${sources} $<TARGET_OBJECTS:studio_objects> $<TARGET_OBJECTS:unhurried_objects>
  $<TARGET_OBJECTS:embedded_objects>)
target_link_libraries(headlight_core PUBLIC headlight_dependencies)

# A damaged image can make stb overflow an int, or index past the end of a palette that it keeps on the stack.
# stb also passes null to memcpy with a length of 0, which does no harm.
set_source_files_properties(src/image/stb_decoder.cpp PROPERTIES
  COMPILE_OPTIONS "-fwrapv;-ftrivial-auto-var-init=pattern;-fno-sanitize=nonnull-attribute")

# UBSan's check of a virtual table needs a pipe, and the helper process may open none.
set_source_files_properties(src/mesh/decoders/draco.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=vptr)

file(GLOB commands CONFIGURE_DEPENDS src/cli/*.cpp)
add_executable(headlight ${commands})
target_link_libraries(headlight PRIVATE headlight_core CLI11::CLI11)

foreach(target unhurried_objects headlight)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
endforeach()

# The files of a folder read the same headers and instantiate the same templates, which is most of the work. Their
# private names must therefore differ. CMake leaves out a file that has options of its own.
set_target_properties(unhurried_objects headlight_core headlight PROPERTIES
  UNITY_BUILD ${HEADLIGHT_UNITY} UNITY_BUILD_MODE GROUP)
foreach(source ${unhurried} ${sources} ${commands})
  cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR}/src OUTPUT_VARIABLE folder)
  cmake_path(GET folder PARENT_PATH folder)
  string(REPLACE / _ folder ${folder})
  set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
endforeach()

# GCC takes seconds to read these, so it does that once for each level of optimisation.
if(HEADLIGHT_UNITY)
  foreach(target unhurried_objects headlight_core)
    target_precompile_headers(${target} PRIVATE <algorithm> <chrono> <filesystem> <functional> <map> <memory> <mutex>
      <set> <thread> <unordered_map> <fmt/format.h> <glm/glm.hpp> <glm/gtc/matrix_transform.hpp>)
  endforeach()
  target_precompile_headers(headlight REUSE_FROM unhurried_objects)
  set_source_files_properties(src/image/stb_decoder.cpp src/mesh/decoders/draco.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
endif()

# The benchmark's baseline, with the compiler's own defaults.
add_executable(plain EXCLUDE_FROM_ALL scripts/benchmark/plain.cpp)
set_target_properties(plain PROPERTIES COMPILE_OPTIONS "")
target_link_libraries(plain PRIVATE EGL OpenGL assimp)

add_library(fake_nvidia MODULE EXCLUDE_FROM_ALL tests/support/fake_nvidia.cpp)
target_link_libraries(fake_nvidia PRIVATE ${CMAKE_DL_LIBS})

add_subdirectory(tests/fuzz)
add_subdirectory(tests/unit)
add_custom_target(test_programs DEPENDS unit_tests fake_nvidia)
if(TARGET fuzzers)
  add_dependencies(test_programs fuzzers)
endif()
include(cmake/install.cmake)
