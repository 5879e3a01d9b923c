# Native test programs: test_<module> for each folder of tests/core, all of which the target `tests`
# builds. CALLGATE_STRICT adds fuzz_<name> for each file of tests/fuzz, and a `tidy` target that
# lints again only what was compiled again.

FetchContent_Declare(Catch2 SYSTEM
  GIT_REPOSITORY https://github.com/catchorg/Catch2.git GIT_TAG v3.8.1 GIT_SHALLOW ON
  FIND_PACKAGE_ARGS)
FetchContent_MakeAvailable(Catch2)
enable_testing()

set(catch2 Catch2::Catch2WithMain)
if(Catch2_FOUND AND Catch2_VERSION VERSION_LESS 3)
  include(${CMAKE_CURRENT_LIST_DIR}/catch2-v2.cmake)
  set(catch2 catch2_v2)
endif()

add_custom_target(tests)
if(CALLGATE_STRICT)
  add_custom_target(tidy)
endif()

# Adds tidy_<target>, with one stamp for each source.
function(callgate_tidy target)
  if(NOT CALLGATE_STRICT)
    return()
  endif()
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${source})
    set(object ${PROJECT_BINARY_DIR}/CMakeFiles/${target}.dir/${name}.o)
    add_custom_command(OUTPUT ${object}.tidy
      COMMAND ${CALLGATE_CLANG_TIDY} --quiet -p ${PROJECT_BINARY_DIR} ${source}
      COMMAND ${CMAKE_COMMAND} -E touch ${object}.tidy
      DEPENDS ${object} ${PROJECT_SOURCE_DIR}/.clang-tidy
      COMMENT "clang-tidy ${name}")
    list(APPEND stamps ${object}.tidy)
  endforeach()
  add_custom_target(tidy_${target} DEPENDS ${stamps})
  add_dependencies(tidy tidy_${target})
endfunction()

callgate_tidy(callgate)
add_executable(example ${PROJECT_SOURCE_DIR}/native/example/verdicts.cpp)
target_link_libraries(example PRIVATE callgate)
callgate_tidy(example)

foreach(module IN LISTS CALLGATE_MODULES)
  callgate_tidy(callgate_${module})

  file(GLOB sources CONFIGURE_DEPENDS tests/core/${module}/*.cpp)
  if(sources)
    add_executable(test_${module} ${sources})
    target_compile_options(test_${module} PRIVATE -O0)
    target_link_libraries(test_${module} PRIVATE callgate_${module} ${catch2})
    add_dependencies(tests test_${module})
    add_test(NAME ${module} COMMAND test_${module})
    callgate_tidy(test_${module})
  endif()

  if(NOT CALLGATE_STRICT)
    continue()
  endif()

  # A fuzzer's name starts with the module that it exercises.
  target_compile_options(callgate_${module} PRIVATE -fsanitize=fuzzer-no-link)
  file(GLOB fuzzers CONFIGURE_DEPENDS tests/fuzz/${module}_*.cpp)
  foreach(source IN LISTS fuzzers)
    get_filename_component(name ${source} NAME_WE)
    add_executable(fuzz_${name} ${source})
    target_link_libraries(fuzz_${name} PRIVATE callgate_${module})
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    callgate_tidy(fuzz_${name})
  endforeach()
endforeach()

# Parsing the libraries' headers is half of clang-tidy's time for a file, and much of the compiler's.
# The tests are compiled with other flags than the core, so each has its own precompiled header.
if(CALLGATE_STRICT)
  set(headers <nlohmann/json.hpp> <algorithm> <memory> <optional> <span>)
  target_precompile_headers(callgate_json PRIVATE ${headers})
  target_precompile_headers(test_json PRIVATE ${headers} <catch2/catch_test_macros.hpp>)
  foreach(module IN LISTS CALLGATE_MODULES)
    if(NOT module STREQUAL json)
      target_precompile_headers(callgate_${module} REUSE_FROM callgate_json)
      if(TARGET test_${module})
        target_precompile_headers(test_${module} REUSE_FROM test_json)
      endif()
    endif()
  endforeach()
endif()

target_link_libraries(test_api PRIVATE callgate)
target_compile_definitions(test_dispatch PRIVATE
  CALLGATE_SCENARIOS="${PROJECT_SOURCE_DIR}/tests/support/scenarios.json")
