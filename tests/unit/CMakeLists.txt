# Built by scripts/test.sh, and run by tests/test_units.py. Only the tests need doctest.
file(GLOB unit_sources CONFIGURE_DEPENDS *.cpp)
add_executable(unit_tests EXCLUDE_FROM_ALL ${unit_sources})
target_link_libraries(unit_tests PRIVATE headlight_core)
target_compile_options(unit_tests PRIVATE -O1)
set_target_properties(unit_tests PROPERTIES UNITY_BUILD ${HEADLIGHT_UNITY}
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# Debian's doctest uses __COUNTER__ and <ciso646>.
target_compile_options(unit_tests PRIVATE "$<$<CXX_COMPILER_ID:Clang>:-Wno-c2y-extensions;-Wno-cpp>")
