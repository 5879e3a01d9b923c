# The library catch2_v2 lets the tests, which are written for Catch2 3, build with Debian 12's 2.13.
# That has one header, to which each of version 3's leads.
set(folder ${PROJECT_BINARY_DIR}/catch2-v2)

foreach(header catch_test_macros generators/catch_generators matchers/catch_matchers_string)
  file(CONFIGURE OUTPUT ${folder}/catch2/${header}.hpp CONTENT [[
#include <catch2/catch.hpp>
#define ContainsSubstring Contains
]])
endforeach()

file(CONFIGURE OUTPUT ${folder}/main.cpp CONTENT [[
#define CATCH_CONFIG_MAIN
#include <catch2/catch.hpp>
]])

add_library(catch2_v2 STATIC ${folder}/main.cpp)
target_include_directories(catch2_v2 PUBLIC ${folder})
target_link_libraries(catch2_v2 PUBLIC Catch2::Catch2)
