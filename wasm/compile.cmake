# Compiler settings of the WebAssembly build, which is made small rather than fast except along the
# path of a valid call. The core reports errors as values, so exception catching stays off.
add_compile_options(-Oz -flto -msimd128 -ffile-prefix-map=${PROJECT_SOURCE_DIR}/=
  -fno-rtti -fvisibility=hidden -fwhole-program-vtables -fvirtual-function-elimination
  -fno-threadsafe-statics -fno-c++-static-destructors -fno-sized-deallocation
  -fno-slp-vectorize -fmerge-all-constants)
add_compile_definitions(NDEBUG JSON_NOEXCEPTION JSON_NO_IO _LIBCPP_HAS_NO_EXCEPTIONS)

# LLVM counts a call as five instructions more than it is in WebAssembly, and so copies
# std::string's accessors to a thousand places. This saves about 6 KB of Brotli.
add_compile_options("SHELL:-mllvm -inline-call-penalty=0")

set(fast -O2 -fno-vectorize -fno-unroll-loops)
set_source_files_properties(
  src/schema/scan/scanner.cpp src/schema/scan/scalars.cpp src/schema/predicates.cpp
  src/text/address.cpp
  src/rules/read.cpp src/rules/write.cpp src/rules/evaluator.cpp src/rules/value.cpp
  src/rules/comparisons.cpp
  src/gate/conformity.cpp src/gate/policy.cpp
  PROPERTIES COMPILE_OPTIONS "${fast}" SKIP_PRECOMPILE_HEADERS ON)
