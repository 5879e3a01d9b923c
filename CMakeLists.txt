cmake_minimum_required(VERSION 3.25)

file(READ package.json package)
string(JSON version GET "${package}" version)
string(REGEX MATCH "^[0-9.]+" version "${version}")
project(callgate VERSION ${version} LANGUAGES CXX)

option(CALLGATE_TESTS "Build the Catch2 tests" OFF)
option(CALLGATE_STRICT "Add ASan, UBSan, -Werror, the fuzzers and tidy to the tests (needs Clang)" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Libraries: the installed ones, else the same releases from their makers.

include(FetchContent)
FetchContent_Declare(nlohmann_json SYSTEM
  GIT_REPOSITORY https://github.com/nlohmann/json.git GIT_TAG v3.12.0 GIT_SHALLOW ON
  FIND_PACKAGE_ARGS 3.11)
FetchContent_MakeAvailable(nlohmann_json)

find_path(VALIJSON_INCLUDE_DIR valijson/validation_visitor.hpp)
if(VALIJSON_INCLUDE_DIR)
  # The judge needs the visitor of valijson 1.0 to 1.0.2, whose headers name no version.
  include(CheckCXXSourceCompiles)
  block()
    set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
    set(CMAKE_REQUIRED_INCLUDES ${VALIJSON_INCLUDE_DIR})
    check_cxx_source_compiles([[
      #include <valijson/schema.hpp>
      #include <valijson/validation_visitor.hpp>
      using Adapter = valijson::adapters::StdStringAdapter;
      static_assert(std::is_constructible_v<valijson::ValidationVisitor<Adapter>, Adapter,
        std::vector<std::string>, bool, std::nullptr_t, std::unordered_map<std::string, std::regex>&>);
    ]] CALLGATE_VALIJSON_FITS)
  endblock()
  if(NOT CALLGATE_VALIJSON_FITS)
    message(WARNING "The valijson in ${VALIJSON_INCLUDE_DIR} is not 1.0 to 1.0.2, so 1.0 is fetched.")
  endif()
endif()
if(NOT CALLGATE_VALIJSON_FITS)
  FetchContent_Declare(valijson
    GIT_REPOSITORY https://github.com/tristanpenman/valijson.git GIT_TAG v1.0 GIT_SHALLOW ON
    GIT_SUBMODULES "" SOURCE_SUBDIR include)
  FetchContent_MakeAvailable(valijson)
  set(VALIJSON_INCLUDE_DIR ${valijson_SOURCE_DIR}/include)
endif()

if(EMSCRIPTEN)
  include(wasm/compile.cmake)
elseif(CALLGATE_STRICT)
  add_compile_options(-O1 -gline-tables-only -Wall -Wextra -Wshadow -Werror
    -Wno-missing-designated-field-initializers
    -fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

# The core: one library a folder, each using only those before it.

set(CALLGATE_MODULES json text rules schema manifest privacy gate dispatch wire api)
set(below $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
foreach(module IN LISTS CALLGATE_MODULES)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/${module}/*.cpp)
  add_library(callgate_${module} STATIC ${sources})
  target_include_directories(callgate_${module} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>)
  target_link_libraries(callgate_${module} PUBLIC ${below})
  set(below callgate_${module})
endforeach()

include(src/manifest/keys.cmake)
write_manifest_keys(${PROJECT_BINARY_DIR}/generated/manifest/keys.hpp)
target_include_directories(callgate_manifest PRIVATE ${PROJECT_BINARY_DIR}/generated)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS manifest.schema.json package.json)

target_include_directories(callgate_schema SYSTEM PRIVATE ${VALIJSON_INCLUDE_DIR})
target_compile_definitions(callgate_schema PRIVATE VALIJSON_USE_EXCEPTIONS=1)

if(EMSCRIPTEN)
  include(wasm/link.cmake)
else()
  include(native/install.cmake)
  if(CALLGATE_TESTS)
    include(tests/native.cmake)
  endif()
endif()
