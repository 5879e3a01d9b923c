# Compiler settings of the WebAssembly build. The core reports errors as values, so exception
# catching stays off, which saves its tables and landing pads.
add_compile_options(-Oz -flto -msimd128 -ffile-prefix-map=${PROJECT_SOURCE_DIR}/=)
add_compile_definitions(NDEBUG JSON_NOEXCEPTION JSON_NO_IO)
