# Everything that headlight is built on, as the one target headlight_dependencies.
# scripts/packages.txt lists the Debian packages that provide it.
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(CLI11 REQUIRED)
find_package(FastFloat REQUIRED)
find_package(fmt REQUIRED)  # std::format takes seconds more to compile in each unit, and prints 100000.0 as 1e+05
find_package(glm REQUIRED)
find_package(nlohmann_json REQUIRED)
pkg_check_modules(system REQUIRED IMPORTED_TARGET egl expat libisal libzip)
pkg_check_modules(fonts REQUIRED fontconfig raqm)  # only their headers: they are loaded on first use
find_path(stb_include stb_image_write.h PATH_SUFFIXES stb REQUIRED)
find_library(meshoptimizer_library meshoptimizer REQUIRED)
find_file(HEADLIGHT_FONT DejaVuSans.ttf PATHS /usr/share/fonts/truetype/dejavu REQUIRED)

# Each shared library adds to every run's start-up, so these are linked statically.
find_library(draco_library NAMES libdraco.a draco REQUIRED)
find_library(gif_library NAMES libgif.a gif REQUIRED)
find_library(turbojpeg_library NAMES libturbojpeg.a turbojpeg REQUIRED)
pkg_check_modules(webp REQUIRED libwebpdemux)
list(REMOVE_ITEM webp_STATIC_LIBRARIES m pthread)
list(TRANSFORM webp_STATIC_LIBRARIES REPLACE ".+" "-l:lib\\0.a")

# These are loaded on first use, by their sonames.
foreach(name assimp tiff)
  find_library(${name}_library ${name} REQUIRED)
  execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${${name}_library} OUTPUT_VARIABLE headers COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCH "lib${name}\\.so\\.[0-9]+" ${name}_soname "${headers}")
endforeach()

# --reproducible makes glad use its own copy of the specification instead of the network.
find_program(glad_python python3 HINTS /usr/bin REQUIRED)
set(glad_extensions GL_AMD_pinned_memory,GL_ARB_pipeline_statistics_query)
string(MD5 glad_version ${glad_extensions})
set(glad_folder ${PROJECT_BINARY_DIR}/glad-${glad_version})
if(NOT EXISTS ${glad_folder}/src/gl.c)
  execute_process(
    COMMAND ${glad_python} -m glad --quiet --reproducible --api gl:core=4.5
            --extensions ${glad_extensions} --out-path ${glad_folder} c
    COMMAND_ERROR_IS_FATAL ANY)
endif()
add_library(glad STATIC ${glad_folder}/src/gl.c)
target_include_directories(glad SYSTEM PUBLIC ${glad_folder}/include)

add_library(headlight_dependencies INTERFACE)
target_include_directories(headlight_dependencies SYSTEM INTERFACE ${stb_include} ${fonts_INCLUDE_DIRS})
target_compile_definitions(headlight_dependencies INTERFACE EGL_NO_X11
  HEADLIGHT_ASSIMP_LIBRARY="${assimp_soname}" HEADLIGHT_TIFF_LIBRARY="${tiff_soname}")
target_link_libraries(headlight_dependencies INTERFACE
  glad PkgConfig::system Threads::Threads FastFloat::fast_float fmt::fmt glm::glm nlohmann_json::nlohmann_json
  ${draco_library} ${gif_library} ${meshoptimizer_library} ${turbojpeg_library} ${webp_STATIC_LIBRARIES} ${CMAKE_DL_LIBS})
