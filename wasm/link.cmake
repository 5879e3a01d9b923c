# The module and its glue. The glue neither fetches nor evaluates anything: js/core supplies the
# compiled module, so one file serves pages, workers and Node.
file(GLOB bindings CONFIGURE_DEPENDS wasm/*.cpp)
add_executable(module ${bindings})
set_target_properties(module PROPERTIES OUTPUT_NAME callgate SUFFIX .js)
target_link_libraries(module PRIVATE callgate_wire embind)
target_link_options(module PRIVATE
  -Oz -flto -msimd128 --no-entry
  -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web -sINCOMING_MODULE_JS_API=instantiateWasm,locateFile
  -sDYNAMIC_EXECUTION=0 -sEMBIND_AOT -sFILESYSTEM=0
  -sALLOW_MEMORY_GROWTH -sINITIAL_MEMORY=4MB -sSTACK_SIZE=2MB -sSTACK_OVERFLOW_CHECK=0
  -Wl,--stack-first
  -sEXPORTED_RUNTIME_METHODS=HEAPU8,stackSave,stackRestore)
