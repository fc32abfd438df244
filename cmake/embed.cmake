# embed_files(OUTPUT FILE...) writes a source that defines embedded_file() of src/base/embedded.hpp.
# A FILE is a path in the repository, or NAME=PATH. The assembler reads them, which takes no time.
function(embed_files output)
  set(number 0)
  foreach(entry IN LISTS ARGN)
    if(entry MATCHES "^([^=]+)=(.+)$")
      set(name ${CMAKE_MATCH_1})
      set(path ${CMAKE_MATCH_2})
    else()
      set(name ${entry})
      set(path ${PROJECT_SOURCE_DIR}/${entry})
    endif()
    set(start embedded_start_${number})
    set(end embedded_end_${number})
    # The hash makes this source change with the file, so compiler caches stay right. A file that the build makes
    # needs OBJECT_DEPENDS instead.
    set(hash "")
    cmake_path(IS_PREFIX PROJECT_BINARY_DIR ${path} is_built)
    if(NOT is_built)
      file(MD5 ${path} hash)
      set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
    endif()
    string(APPEND data
      "asm(\".pushsection .rodata\\n${start}: .incbin \\\"${path}\\\"\\n${end}: .byte 0\\n.popsection # ${hash}\");\n"
      "extern \"C\" __attribute__((visibility(\"hidden\"))) const char ${start}[], ${end}[];\n")
    string(APPEND lookups "  if (name == \"${name}\") return {+${start}, +${end}};\n")
    math(EXPR number "${number} + 1")
  endforeach()
  file(CONFIGURE OUTPUT ${output} @ONLY CONTENT [[
#include "base/embedded.hpp"
#include "base/error.hpp"
@data@
std::string_view headlight::embedded_file(std::string_view name) {
@lookups@  throw bad_input("no file named {} is built in", name);
}
]])
endfunction()
