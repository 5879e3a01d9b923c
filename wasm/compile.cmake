# Compiler settings of the WebAssembly build, which is made small rather than fast except along the
# path of a valid call. The core reports errors as values, so exception catching stays off.
add_compile_options(-Oz -flto -msimd128 -ffile-prefix-map=${PROJECT_SOURCE_DIR}/=
  -fno-rtti -fvisibility=hidden -fwhole-program-vtables -fvirtual-function-elimination
  -fno-threadsafe-statics -fno-c++-static-destructors)
add_compile_definitions(NDEBUG JSON_NOEXCEPTION JSON_NO_IO EMSCRIPTEN_HAS_UNBOUND_TYPE_NAMES=0)

# Only what is shorter than its own call is inlined. LLVM's default copies std::string's accessors
# to a thousand places.
add_compile_options("SHELL:-mllvm -inline-threshold=-15")

set(fast -O2 -fno-vectorize -fno-slp-vectorize -fno-unroll-loops -mllvm -inline-threshold=225)
set_source_files_properties(
  src/schema/scan/scanner.cpp src/schema/scan/scalars.cpp src/schema/predicates.cpp
  PROPERTIES COMPILE_OPTIONS "${fast}" SKIP_PRECOMPILE_HEADERS ON)
