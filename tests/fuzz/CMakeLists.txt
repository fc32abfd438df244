# Without HEADLIGHT_FUZZERS they are only compiled, which keeps them current and gives clang-tidy their flags.
if(NOT HEADLIGHT_FUZZERS)
  add_library(fuzzers OBJECT fuzz_mesh.cpp fuzz_scene.cpp)
  target_compile_definitions(fuzzers PRIVATE FUZZ_EXTENSION="obj")
  target_link_libraries(fuzzers PRIVATE headlight_core)
  return()
endif()

function(add_fuzzer name source)
  add_executable(fuzz_${name} ${source})
  target_compile_definitions(fuzz_${name} PRIVATE FUZZ_EXTENSION="${name}")
  target_link_libraries(fuzz_${name} PRIVATE headlight_core -fsanitize=fuzzer)
  set_target_properties(fuzz_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endfunction()

foreach(extension obj mtl off ply stl)
  add_fuzzer(${extension} fuzz_mesh.cpp)
endforeach()
add_fuzzer(scene fuzz_scene.cpp)
