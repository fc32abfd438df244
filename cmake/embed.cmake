# embed_files(OUTPUT FILE...) writes a C source with the table that src/base/embedded.cpp looks files up in.
# A FILE is a path in the repository, or NAME=PATH. It is C because C23 has #embed, and C++23 does not.
function(embed_files output)
  foreach(entry IN LISTS ARGN)
    if(entry MATCHES "^([^=]+)=(.+)$")
      set(name ${CMAKE_MATCH_1})
      set(path ${CMAKE_MATCH_2})
    else()
      set(name ${entry})
      set(path ${PROJECT_SOURCE_DIR}/${entry})
    endif()
    string(MAKE_C_IDENTIFIER ${name} array)
    string(APPEND arrays "static const unsigned char ${array}[] = {\n#embed \"${path}\" suffix(,)\n0};\n")
    string(APPEND rows "  {\"${name}\", (const char*)${array}, sizeof ${array} - 1},\n")
  endforeach()
  file(CONFIGURE OUTPUT ${output} @ONLY CONTENT [[
#include <stddef.h>
@arrays@
const struct { const char *name, *bytes; size_t size; } embedded_files[] = {
@rows@  {}};
]])
endfunction()
