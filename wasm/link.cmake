# The module and its glue. The glue neither fetches nor evaluates anything: js/core supplies the
# compiled module, so one file serves pages, workers and Node.
file(GLOB bindings CONFIGURE_DEPENDS wasm/*.cpp)
add_executable(module ${bindings})
set_target_properties(module PROPERTIES OUTPUT_NAME callgate SUFFIX .js)
target_link_libraries(module PRIVATE callgate_api embind)

# Without run-time type information, embind names a type with sprintf, which is larger.
target_compile_options(module PRIVATE -frtti)

# Options for wasm-opt, which `wasm-opt --help` explains. Functions that are alike compress better
# side by side than merged, and the shortest compress better inlined than called.
string(JOIN , passes --one-caller-inline-max-function-size=20 --always-inline-max-function-size=6
  --skip-pass=merge-similar-functions --low-memory-unused --converge -Oz --reorder-functions-by-name)

target_link_options(module PRIVATE
  -Oz -flto -msimd128 --no-entry --emit-symbol-map
  -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web -sINCOMING_MODULE_JS_API=instantiateWasm,locateFile
  -sDYNAMIC_EXECUTION=0 -sEMBIND_AOT -sFILESYSTEM=0 -sTEXTDECODER=2
  -sEXPORTED_RUNTIME_METHODS=HEAPU8,stackSave,stackRestore
  --closure=1 --closure-args=--jscomp_off=undefinedVars
  -sALLOW_MEMORY_GROWTH -sINITIAL_MEMORY=4MB -sMALLOC=emmalloc

  # The stack comes first, so that an overflow would trap rather than overwrite data. It leaves the
  # data below 1 MiB, where addresses are a byte shorter.
  -sSTACK_SIZE=960KB -sSTACK_OVERFLOW_CHECK=0 -Wl,--stack-first

  # See strtod.cpp.
  -Wl,--wrap=strtod

  # Both optimisers inline every function that has one caller. The giants that this makes compress
  # worse and are slower to start. LLVM's threshold has to outweigh its bonus of 15,000 for them.
  -Wl,-mllvm,-inline-threshold=-16000
  -sBINARYEN_EXTRA_PASSES=${passes})

# Reading nlohmann's header would otherwise be most of the time that each file takes.
target_precompile_headers(callgate_json PRIVATE src/json/value.hpp <algorithm> <memory>)
foreach(module IN LISTS CALLGATE_MODULES)
  if(NOT module STREQUAL json)
    target_precompile_headers(callgate_${module} REUSE_FROM callgate_json)
  endif()
endforeach()
