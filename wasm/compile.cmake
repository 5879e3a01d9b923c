# Compiler settings of the WebAssembly build, which is made small rather than fast except along the
# path of a valid call. The core reports errors as values, so exception catching stays off.
add_compile_options(-Oz -flto -msimd128 -ffile-prefix-map=${PROJECT_SOURCE_DIR}/=
  -fno-rtti -fvisibility=hidden -fwhole-program-vtables -fvirtual-function-elimination
  -fno-threadsafe-statics -fno-c++-static-destructors -fno-sized-deallocation)
add_compile_definitions(NDEBUG JSON_NOEXCEPTION JSON_NO_IO _LIBCPP_HAS_NO_EXCEPTIONS
  EMSCRIPTEN_HAS_UNBOUND_TYPE_NAMES=0)

# Only what is shorter than its own call is inlined. LLVM's default copies std::string's accessors
# to a thousand places.
add_compile_options("SHELL:-mllvm -inline-threshold=-15")

# The exception is a std::string_view made of a literal, which then folds to one constant. As calls,
# these were 1,700 runs of strlen, each with a place on the stack. The names are those of the pinned
# Emscripten's library; with another, the module is only larger.
foreach(function IN ITEMS
    _ZNSt3__217basic_string_viewIcNS_11char_traitsIcEEEC2B8nn190106EPKc
    _ZNSt3__228__char_traits_length_checkedB8nn190106INS_11char_traitsIcEEEEmPKNT_9char_typeE
    _ZNSt3__211char_traitsIcE6lengthB8nn190106EPKc
    _ZNSt3__218__constexpr_strlenB8nn190106IcEEmPKT_)
  add_compile_options("SHELL:-mllvm -force-attribute=${function}:alwaysinline")
endforeach()

set(fast -O2 -fno-vectorize -fno-slp-vectorize -fno-unroll-loops -mllvm -inline-threshold=225)
set_source_files_properties(
  src/schema/scan/scanner.cpp src/schema/scan/scalars.cpp src/schema/predicates.cpp src/rules/read.cpp
  PROPERTIES COMPILE_OPTIONS "${fast}" SKIP_PRECOMPILE_HEADERS ON)
