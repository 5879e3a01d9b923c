# The module and its glue. The glue neither fetches nor evaluates anything: js/core supplies the
# compiled module, so one file serves pages, workers and Node.
file(GLOB bindings CONFIGURE_DEPENDS wasm/*.cpp)
add_executable(module ${bindings})
set_target_properties(module PROPERTIES OUTPUT_NAME callgate SUFFIX .js)
target_link_libraries(module PRIVATE callgate_api embind)

# Each pass saves bytes after Brotli. The last puts functions that are alike side by side.
string(JOIN , passes --low-memory-unused --skip-pass=merge-similar-functions
  --one-caller-inline-max-function-size=20 --always-inline-max-function-size=5
  --generate-global-effects --gufa --flatten --rereloop -Oz --flatten --rereloop -Oz -Oz
  --reorder-functions-by-name)

target_link_options(module PRIVATE
  -Oz -flto -msimd128 -fno-rtti --no-entry --emit-symbol-map
  -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web -sINCOMING_MODULE_JS_API=instantiateWasm,locateFile
  -sDYNAMIC_EXECUTION=0 -sEMBIND_AOT -sFILESYSTEM=0 -sTEXTDECODER=2
  -sEXPORTED_RUNTIME_METHODS=HEAPU8,stackSave,stackRestore
  --closure=1 --closure-args=--jscomp_off=undefinedVars
  -sALLOW_MEMORY_GROWTH -sINITIAL_MEMORY=4MB -sMALLOC=emmalloc

  # The stack comes first, so that an overflow would trap rather than overwrite data. It leaves the
  # data below 1 MiB, where addresses are a byte shorter.
  -sSTACK_SIZE=960KB -sSTACK_OVERFLOW_CHECK=0 -Wl,--stack-first

  # See strtod.cpp and unused.cpp.
  -Wl,--wrap=strtod -Wl,--allow-multiple-definition

  # Inlining every function that has one caller makes giants, which compress worse (by 4 KB) and
  # are slower to start. LLVM gives such a call a bonus of 15,000.
  -Wl,-mllvm,-inline-threshold=-16000

  # These copy code to save a branch or a load.
  -Wl,-mllvm,-jump-threading-threshold=0 -Wl,-mllvm,-enable-pre=false
  -Wl,-mllvm,-enable-load-pre=false

  -sBINARYEN_EXTRA_PASSES=${passes})

# Reading nlohmann's header would otherwise be most of the time that each file takes.
target_precompile_headers(callgate_json PRIVATE src/json/value.hpp <algorithm> <memory>)
foreach(module IN LISTS CALLGATE_MODULES)
  if(NOT module STREQUAL json)
    target_precompile_headers(callgate_${module} REUSE_FROM callgate_json)
  endif()
endforeach()
